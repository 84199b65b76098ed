import json

import pytest

from probing.errors import ProbingError
from probing.interventions import blimp
from probing.interventions.pairs import Pair, read_suites

PAIR = {"sentence_good": "Owls  hunt.", "sentence_bad": "Owls hunts."}


def test_a_suite_is_named_by_its_uid_or_else_its_file(tmp_path):
    lines = [PAIR, PAIR | {"UID": "other", "one_prefix_method": False}]
    (tmp_path / "mine.jsonl").write_text("\r\n\r\n".join(map(json.dumps, lines)), "utf-16")
    assert read_suites([tmp_path]) == {
        "mine": [Pair("Owls hunt.", "Owls hunts.", by_prefix=None)],
        "other": [Pair("Owls hunt.", "Owls hunts.", by_prefix=False)],
    }


@pytest.mark.parametrize(
    "line",
    ["good,bad", "[1]", '{"sentence_good": "Hi"}', json.dumps(PAIR | {"sentence_bad": 1}),
     json.dumps(PAIR | {"sentence_bad": " "}), json.dumps(PAIR | {"sentence_bad": "\ud800"})],
)  # fmt: skip
def test_a_bad_line_is_refused_by_its_number(tmp_path, line):
    (file := tmp_path / "mine.jsonl").write_text(f"{json.dumps(PAIR)}\n{line}\n")
    with pytest.raises(ProbingError, match=r"mine\.jsonl, line 2"):
        read_suites([file])


def test_nothing_to_read_is_refused(tmp_path):
    (tmp_path / "empty.txt").touch()
    for place in (tmp_path, tmp_path / "empty.txt", tmp_path / "absent.jsonl"):
        with pytest.raises(ProbingError, match=place.name):
            read_suites([place])


def test_blimp_is_the_pinned_release(corpora, tmp_path, monkeypatch):
    suites = read_suites(blimp.fetch_blimp())
    assert {name: len(pairs) for name, pairs in suites.items()} == dict.fromkeys(blimp.SUITES, 1000)
    monkeypatch.setenv("PROBING_DATA", str(tmp_path))
    (tmp_path / "blimp").mkdir()
    (tmp_path / "blimp" / f"{next(iter(blimp.SUITES))}.jsonl").write_text(json.dumps(PAIR))
    with pytest.raises(ProbingError, match="checksum differs"):
        blimp.fetch_blimp()
