"""A report's index.html. It holds its pictures and its style, and asks for no other file."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from probing.birdseye.recipes import RECIPES, recipe_in_prose
from probing.exports.provenance import Provenance
from probing.exports.results import Result, ResultFigure
from probing.figures.results import alt_text
from probing.figures.svg import FONT, INK
from probing.findings.wording import counted, listed
from probing.glossary import TERMS
from probing.structural.readers import READERS
from probing.study.public import public_manifest
from probing.study.store import Study

_TEMPLATE = Path(__file__).with_name("report_page.html")


def report_page(
    studies: Sequence[Study], files: Mapping[Result, Sequence[Path]], svgs: Mapping[Result, bytes]
) -> str:
    templates = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.tests["figure"] = lambda result: isinstance(result, ResultFigure)
    return templates.from_string(_TEMPLATE.read_text(encoding="utf-8")).render(
        title=_title([result.source for result in files]),
        headings=_headings(list(files)),
        version=version("parsescope"),
        font=FONT,
        ink=INK,
        studies=studies,
        files=files,
        pictures={result: b64encode(svg).decode() for result, svg in svgs.items()},
        meanings=_meanings(files),
        alt_text=alt_text,
        facts_of=_facts,
        commands_of=_commands,
    )


def _title(sources: Sequence[Provenance]) -> str:
    models = dict.fromkeys(model for source in sources for model in source.models)
    corpora = dict.fromkeys(corpus for source in sources for corpus in source.corpora)
    titles = dict.fromkeys(title for source in sources for title in source.titles)
    whole = Provenance(tuple(models), tuple(corpora), (), titles=tuple(titles))
    return f"{whole.models_in_prose} on {whole.corpora_in_prose}"


def _headings(results: Sequence[Result]) -> dict[Result, str]:
    """Head each result with its title, and with its methods and models if others share that."""
    headings = {result: result.source.titled(result.title) for result in results}
    methods = {result: ", ".join(result.source.methods) for result in results}
    models = {result: result.source.models_in_prose for result in results}
    for details in (methods, models):
        found = defaultdict(set)
        for result, heading in headings.items():
            found[heading].add(details[result])
        for result, heading in headings.items():
            if len(found[heading]) > 1 and details[result]:
                headings[result] = f"{heading} ({details[result]})"
    return headings


def _meanings(results: Iterable[Result]) -> Iterator[tuple[str, str]]:
    """Yield the name and meaning of each probe, recipe and term that the results name."""
    used = {recipe for result in results for recipe in result.source.recipes}
    for name, reader in READERS.items():
        if f"probe {name}" in used:
            yield reader.title, f"It {reader.description}"
    for name, recipe in RECIPES.items():
        if f"recipe {name}" in used:
            yield f"Recipe {recipe_in_prose(name)}", recipe.description
    said = " ".join(f"{result.title} {result.caption}" for result in results)
    yield from ((name, term.meaning) for name, term in TERMS.items() if term.pattern.search(said))


def _facts(study: Study) -> str:
    """Say which model, corpus, seed and libraries gave the study's numbers."""
    manifest = public_manifest(study)
    runs = manifest["runs"]
    model = manifest["model"]
    corpus = study.corpus
    versions = (pair for run in runs for pair in run.get("libraries", {}).items())
    step = "" if study.step is None else f", at step {study.step}"
    facts = [
        f"The model is {model['name']} (revision {model['revision']}){step}.",
        f"The corpus is {corpus.name}, with {counted(corpus.sentences, 'sentence')} and the "
        f"fingerprint {corpus.fingerprint}.",
        corpus.origin_note(),
        f"The seed is {study.seed}.",
    ]
    libraries = dict.fromkeys(map(" ".join, versions))
    if libraries:
        facts.append(f"The study ran with {listed(libraries)}.")
    return " ".join(filter(None, facts))


def _commands(study: Study) -> str:
    runs = public_manifest(study)["runs"]
    return "\n".join(dict.fromkeys(run["command"] for run in runs))
