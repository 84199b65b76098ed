"""An option that is given twice adds up, or is refused."""

import pytest
from typer.main import get_command

from probing import cli
from probing.errors import ProbingError


def parsed(name, *words):
    return get_command(cli.commands).commands[name].make_context(name, list(words)).params


@pytest.mark.parametrize(
    ("command", "option"),
    [
        *(
            ("study corpus --out o", option)
            for option in (
                *("models", "revisions", "probes", "layers", "mil-layers"),
                *("recipes", "tags", "relations", "pairs", "properties", "control-layers"),
            )
        ),
        ("evaluate study corpus", "probes"),
        ("evaluate study corpus", "layers"),
        ("report study --out o", "only"),
        ("report study --out o", "formats"),
        ("sentence text", "formats"),
        ("rewire text --heads 0", "candidates"),
    ],
)
def test_a_list_adds_up(command, option):
    given = parsed(*command.split(), f"--{option}", "a,b", f"--{option}=c")
    assert given[option.replace("-", "_")] == "a,b,c"


@pytest.mark.parametrize(
    "command",
    [
        "study corpus --out a --out b",
        "study corpus --out o --seed 1 --seed=2",
        "evaluate study corpus --model a --model b",
        "sentence --file a --file b",
        "rewire text --heads 0,1 --heads 2,0",
    ],
)
def test_two_values_for_one_are_refused(command):
    with pytest.raises(ProbingError, match="takes one value"):
        parsed(*command.split())


def test_the_same_value_twice_and_text_that_looks_like_an_option_are_kept():
    given = parsed("sentence", "--study", "a", "--study", "a", "--", "--study=b")
    assert (given["study"], given["text"]) == ("a", "--study=b")
