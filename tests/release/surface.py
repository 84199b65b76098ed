"""The names that scripts depend on, read off whichever `probing` is imported.

`surface.json` is this file's output in a checkout of commit 67cdb6f, with this folder copied in:

    python -m tests.release.surface > surface.json
"""

import inspect
import io
import json
import os
import re
import runpy
import shutil
import sys
import tempfile
from contextlib import redirect_stdout, suppress
from itertools import count
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import patch

import probing
from tests.release.support import command, command_group, furnish

# What the README and the docs import, and the types that they hand out.
NAMES = (
    "probing:ProbedSentence",
    "probing:ProbingError",
    "probing:compare_studies",
    "probing:open_study",
    "probing:probe_sentence",
    "probing:probe_sentences",
    "probing:read_corpus",
    "probing:run_study",
    "probing.annotate.aligner:align",
    "probing.annotate.parser.reference:ReferenceParser.load",
    "probing.annotate.parser.reference:ReferenceParser.parse",
    "probing.annotate.parser.text:split_text",
    "probing.corpus.amr:with_node_words",
    "probing.corpus.amr:write_penman",
    "probing.corpus.formats:read_file",
    "probing.corpus.graph:Edge",
    "probing.corpus.graph:Graph",
    "probing.corpus.graph:Node",
    "probing.encoders.loading:load_encoder",
    "probing.encoders.protocol:Encoder",
    "probing.encoders.protocol:ModelCard",
    "probing.errors:ProbingError",
    "probing.figures.amr_graph:amr_svg",
    "probing.figures.results:result_figure",
    "probing.findings.mig:View",
    "probing.findings.mig:mig_by_layer",
    "probing.structural.probe:Probe",
    "probing.study.catalog:find_study",
    "probing.study.store:Study",
)
REQUIRED = " (required)"
# Users are handed these or derive from them, and never build one.
_NOT_CALLED = ("ProbedSentence", "ProbingError", "Encoder")
# The targets of `python -m` that have options.
_MODULES = (
    "probing",
    "benchmarks.load",
    "probing.annotate.aligner",
    "probing.annotate.parser.train",
)


def members(kind):
    """A class's public attributes, less those that every tuple or exception has."""
    declared = {name for base in kind.__mro__ for name in getattr(base, "__annotations__", ())}
    names = {*dir(kind), *declared} - {*dir(tuple), *dir(Exception)}
    return sorted(name for name in names if not name.startswith("_") or name.startswith("_repr_"))


def signatures():
    """Each callable's parameters: `name`, or `name=` if optional; `*name` is keyword-only."""
    callables = {name: resolve_name(name) for name in NAMES}
    for name, kind in list(callables.items()):
        if inspect.isclass(kind):
            methods = [m for m in members(kind) if callable(getattr(kind, m, None))]
            callables |= {f"{name}.{m}": getattr(kind, m) for m in methods}
    return {
        name: [_parameter(each) for each in inspect.signature(value).parameters.values()]
        for name, value in callables.items()
        if name.split(":")[1] not in _NOT_CALLED
    }


def _parameter(parameter):
    prefix = {parameter.KEYWORD_ONLY: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
    return prefix + parameter.name + "=" * (parameter.default is not parameter.empty)


def attributes(home):
    classes = {name: kind for name in NAMES if inspect.isclass(kind := resolve_name(name))}
    study = probing.open_study(home / "trees")
    return {name: members(kind) for name, kind in classes.items()} | {
        "probing.__all__": list(probing.__all__),
        "a study": sorted(name for name in vars(study) if not name.startswith("_")),
    }


def options():
    """As `--flag`, `--option VALUE` or a numbered argument; each may be marked as required."""
    found = {}
    for name, each in command_group().commands.items():
        found[name], places = [], count(1)
        for parameter in each.params:
            if parameter.param_type_name == "argument":
                forms = [f"argument {next(places)}"]
            else:
                forms = [option + " VALUE" * (not parameter.is_flag) for option in parameter.opts]
            found[name] += [form + REQUIRED * parameter.required for form in forms]
    return found


def modules():
    found = {}
    for name in _MODULES:
        with (
            patch.object(sys, "argv", [name, "--help"]),
            redirect_stdout(io.StringIO()) as output,
            suppress(SystemExit),
        ):
            runpy.run_module(name, run_name="__main__")
        found[name] = sorted(set(re.findall(r"(?<!\S)--[a-z]+", output.getvalue())))
    return found


def outputs(home):
    """The fields of each JSON output with their types, and the names of exported files."""
    (home / "faulty.conllu").write_text((home / "trees.conllu").read_text() + "1\tOwls\n")
    checked = json.loads(command("check", home / "faulty.conllu", "--json"))
    found = {"check": _fields(checked), "check: skipped": _fields(checked["skipped"][0])}
    for name, corpus in (("trees", "trees.conllu"), ("graphs", "graphs.amr")):
        text, out = (home / corpus).read_text().split("\n\n")[0], home / "out" / name
        printed = command("sentence", text, "--study", home / name, "--json", "--out", out)
        found[f"sentence: {name}"] = _fields(json.loads(printed))
        found[f"sentence --out: {name}"] = sorted(path.name for path in out.iterdir())
        found[f"to_dict: {name}"] = _fields(
            probing.probe_sentence(text, study=home / name).to_dict()
        )
    return found


def headers(home):
    """After `outputs`, whose files it reads."""
    tables = {path.name: path.read_text() for path in sorted(home.glob("out/trees/*.csv"))}
    tables["results"] = command("results", home / "trees", "--csv")
    copy = shutil.copytree(home / "trees", home / "copy")
    tables["compare"] = command("compare", home / "trees", copy, "--csv")
    return {name: text.splitlines()[0].split(",") for name, text in tables.items()}


def _fields(record):
    return [f"{name}: {type(value).__name__}" for name, value in record.items()]


def surface(home):
    return {
        "signatures": signatures(),
        "attributes": attributes(home),
        "options": options(),
        "modules": modules(),
        "outputs": outputs(home),
        "headers": headers(home),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PROBING_CACHE"] = os.environ["PROBING_STUDIES"] = scratch
        text = json.dumps(surface(furnish(Path(scratch, "home"))), indent=1)
    print(re.sub(r"\n {3}|\n {2}(?=\])", " ", text))  # a list on one line
