"""What the user docs let a script depend on, read off whichever `probing` is imported.

`surface.json` is this file's output in a checkout of commit 4ce2290, with this folder copied in:

    python -m tests.release.surface > surface.json
"""

import inspect
import json
import os
import re
import shutil
import tempfile
from itertools import count
from operator import attrgetter
from pathlib import Path

import probing
from tests.release import make_fixtures_4ce2290
from tests.release.support import command, command_group, furnish

# The calls in the API reference, by their names under `probing`.
CALLS = (
    "Graph.from_brackets",
    "Graph.from_edges",
    "Graph.from_heads",
    "Graph.from_networkx",
    "ProbedSentence.at",
    "ProbedSentence.depth_figure",
    "ProbedSentence.distance_figures",
    "ProbedSentence.graph_svg",
    "ProbedSentence.save",
    "ProbedSentence.to_dict",
    "ProbedSentence.tree_svg",
    "Report",
    "Report.figure",
    "Report.table",
    "compare_studies",
    "evaluate",
    "open_study",
    "probe_sentence",
    "probe_sentences",
    "read_corpus",
    "rewire_sentence",
    "run_study",
)
REQUIRED = " (required)"
BLANKED = "The owls ___ here."


def furnish_both(folder):
    """Return the files of commit 67cdb6f, with those of 4ce2290 in the folder `later`."""
    home = furnish(folder)
    furnish(home / "later", make_fixtures_4ce2290.FIXTURES)
    return home


def signature_of(name):
    return inspect.signature(attrgetter(name)(probing))


def signatures():
    """Each call's parameters: `name`, or `name=` if optional; `*name` is keyword-only."""
    return {
        name: [_parameter(each) for each in signature_of(name).parameters.values()]
        for name in CALLS
    }


def _parameter(parameter):
    prefix = {parameter.KEYWORD_ONLY: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
    suffix = "" if parameter.default is parameter.empty else "="
    return prefix + parameter.name + suffix


def options():
    """As `--flag`, `--option VALUE` or a numbered argument; each may be marked as required."""
    found = {}
    for name, each in command_group().commands.items():
        found[name], places = [], count(1)
        for parameter in each.params:
            if parameter.param_type_name == "argument":
                forms = [f"argument {next(places)}"]
            elif parameter.is_flag:
                forms = parameter.opts
            else:
                forms = [f"{option} VALUE" for option in parameter.opts]
            found[name] += [form + REQUIRED if parameter.required else form for form in forms]
    return found


def outputs(home):
    """The fields of each JSON output with their types, and the names of exported files."""
    later, out = home / "later", home / "out"
    (home / "faulty.conllu").write_text((home / "trees.conllu").read_text() + "1\tOwls\n")
    checked = json.loads(command("check", home / "faulty.conllu", "--json"))
    found = {"check": _fields(checked), "check: skipped": _fields(checked["skipped"][0])}

    for study, corpus, separator, variant in (
        (home / "trees", home / "trees.conllu", "\n\n", "paper"),
        (home / "graphs", home / "graphs.amr", "\n\n", "paper"),
        (later / "newer", later / "trees.conllu", "\n\n", "labelled"),
        (later / "phrases", later / "phrases.mrg", "\n", "near"),
    ):
        text, name = corpus.read_text().split(separator)[0], study.name
        asked = ("sentence", text, "--study", study, "--variant", variant)
        found[f"sentence: {name}"] = _fields(
            json.loads(command(*asked, "--json", "--out", out / name))
        )
        found[f"sentence --out: {name}"] = _file_names(out / name)
        result = probing.probe_sentence(text, study=study, variant=variant)
        found[f"to_dict: {name}"] = _fields(result.to_dict())

    edit = ("--heads", "2,4,4,0,4", "--candidates", "was,were", "--study", later / "newer")
    found["rewire"] = _fields(json.loads(command("rewire", BLANKED, *edit, "--json")))
    command("report", later / "newer", "--out", out / "report", "--only", "scores")
    found["report"] = [name for name in _file_names(out / "report") if "scores" not in name]
    return found


def headers(home):
    """The columns of each table that a command prints."""
    study, corpus = home / "trees", home / "later" / "trees.conllu"
    tables = {
        "results": command("results", study, "--csv"),
        "results --intervals": command("results", study, "--csv", "--intervals"),
        "compare": command("compare", study, shutil.copytree(study, home / "copy"), "--csv"),
        "evaluate": command("evaluate", study, corpus, "--csv", "--probes", "near", "--layers", 1),
    }
    return {name: text.splitlines()[0].split(",") for name, text in tables.items()}


def _file_names(folder):
    return sorted(path.name for path in folder.glob("[!.]*"))


def _fields(record):
    return [f"{name}: {type(value).__name__}" for name, value in record.items()]


def surface(home):
    return {
        "signatures": signatures(),
        "options": options(),
        "outputs": outputs(home),
        "headers": headers(home),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PROBING_CACHE"] = os.environ["PROBING_STUDIES"] = scratch
        text = json.dumps(surface(furnish_both(Path(scratch, "home"))), indent=1)
    print(re.sub(r"\n {3}|\n {2}(?=\])", " ", text))  # a list on one line
