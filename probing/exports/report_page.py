"""A report's index.html. It holds its pictures and its style, and asks for no other file."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from probing.birdseye.recipes import RECIPES
from probing.exports.results import Result, ResultFigure, ResultTable
from probing.figures.results import alt_text
from probing.figures.svg import FONT, INK
from probing.findings.exhibit import Finding
from probing.glossary import TERMS
from probing.structural.readers import READERS
from probing.study.public import public_manifest
from probing.study.store import Study

_STYLE = f"""
body {{ max-width: 48rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.5 {FONT};
  color: {INK}; background: white; overflow-wrap: anywhere }}
h2 {{ margin-top: 3rem; border-bottom: 1px solid #ccc }}
h3 {{ margin: 2.5rem 0 0.5rem }}
h3 code, .small {{ font-size: 0.85rem; font-weight: normal; color: #555 }}
img {{ width: 100% }}
.wide {{ overflow-x: auto }}
table {{ border-collapse: collapse; border-block: 2px solid; font-size: 0.9rem }}
thead {{ border-bottom: 1px solid }}
th, td {{ padding: 0.15rem 0.6rem; text-align: right; white-space: nowrap }}
tr > :first-child {{ text-align: left }}
pre {{ padding: 0.6rem; background: #f4f5f6; white-space: pre-wrap }}
.warning {{ padding-left: 0.6rem; border-left: 4px solid #D55E00 }}
dt {{ font-weight: 600 }}
"""
_METHOD = (
    "A structural probe (Hewitt and Manning 2019) is fitted to each layer's frozen vectors on the "
    "training sentences. The best layer is chosen on the development sentences (dev), and scored "
    "on the test sentences. Its interval comes from resampling those, and leaves out the chance "
    "in the probe's fit.",
    "MIG and MIL (Hou and Sachan 2021) are ratios of lower bounds on mutual information, and grow "
    "with the sample. Each repeat fits the critics anew, and the interval is Student's t over the "
    "repeats; one repeat gives none.",
    "Studies that differ only by seed are pooled: a point is the mean of the seeds' values, with "
    "Student's t interval over them. Each figure and table says which interval it has.",
)


def report_page(
    studies: Sequence[Study], files: Mapping[Result, Sequence[Path]], svgs: Mapping[Result, bytes]
) -> str:
    sections = [_section(result, paths, svgs.get(result)) for result, paths in files.items()]
    models = dict.fromkeys(model for result in files for model in result.source.models)
    corpora = dict.fromkeys(corpus for result in files for corpus in result.source.corpora)
    title = escape(f"{', '.join(models)} on {', '.join(corpora)}")
    contents = " · ".join(
        f'<a href="#{quote(each.name)}">{escape(each.name)}</a>' for each in files
    )
    unfinished = (
        f"The study {study.name} is unfinished." for study in studies if not study.finished
    )
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<link rel="icon" href="data:,"><title>{title}</title><style>{_STYLE}</style>',
        f"<h1>{title}</h1>",
        f'<p>By Parsescope {version("parsescope")}. See the <a href="#method">method</a> and the '
        '<a href="#commands">commands</a>.</p>',
        *_paragraphs(Finding(text, "warning") for text in unfinished),
        f'<details><summary>Contents</summary><p class="small">{contents}</p></details>',
        *sections,
        '<h2 id="method">Method</h2>',
        *_paragraphs(map(Finding, _METHOD)),
        "<dl>",
        *(f"<dt>{escape(name)}</dt><dd>{escape(text)}</dd>" for name, text in _meanings(files)),
        '</dl><h2 id="commands">Commands</h2>',
        *map(_commands, studies),
    ]
    return "\n".join(parts) + "\n</html>\n"


def _section(result: Result, paths: Sequence[Path], svg: bytes | None) -> str:
    links = (f'<a href="{quote(path.name)}">{path.suffix[1:]}</a>' for path in paths)
    if isinstance(result, ResultFigure):
        source = f"data:image/svg+xml;base64,{b64encode(svg or b'').decode()}"
        shown = [
            f'<img alt="{escape(alt_text(result.exhibit))}" src="{source}">',
            *_paragraphs(result.exhibit.findings),
            f"<details><summary>Its values</summary>{_table(result.table)}</details>",
        ]
    else:
        shown = [_table(result)]
    heading = (
        f'<h3 id="{escape(result.name)}">{escape(result.title)} '
        f"<code>{escape(result.name)}</code></h3>"
    )
    file_links = f'<p class="small">Files: {" · ".join(links)}</p>' if paths else ""
    return "\n".join([heading, *shown, file_links])


def _table(table: ResultTable) -> str:
    cells = table.cells.to_html(index=False, border=0)
    return f'<div class="wide">{cells}</div><p class="small">{escape(table.caption)}</p>'


def _paragraphs(findings: Iterable[Finding]) -> list[str]:
    return [f'<p class="{tone}">{escape(text)}</p>' for text, tone in findings]


def _meanings(results: Iterable[Result]) -> Iterator[tuple[str, str]]:
    """Yield the name and meaning of each probe, recipe and term that the results name."""
    used = {recipe for result in results for recipe in result.source.recipes}
    for name, family in READERS.items():
        if f"probe {name}" in used:
            yield f"Probe {name}", family.description
    for name, recipe in RECIPES.items():
        if f"recipe {name}" in used:
            yield f"Recipe {name}", recipe.description
    said = " ".join(f"{result.title} {result.caption}" for result in results)
    yield from ((name, term.meaning) for name, term in TERMS.items() if term.pattern.search(said))


def _commands(study: Study) -> str:
    manifest = public_manifest(study)
    runs = manifest["runs"]
    model = manifest["model"]
    corpus = study.corpus
    versions = (pair for run in runs for pair in run.get("libraries", {}).items())
    facts = f"{model['name']}, revision {model['revision']}"
    if study.step is not None:
        facts += f", step {study.step}"
    facts += (
        f", on {corpus.name} ({corpus.sentences:,} sentences, fingerprint {corpus.fingerprint})"
    )
    libraries = ", ".join(dict.fromkeys(map(" ".join, versions)))
    facts += f", seed {study.seed}. {libraries}"
    if corpus.origin_note():
        facts += f". {corpus.origin_note()}"
    commands = "\n".join(dict.fromkeys(run["command"] for run in runs))
    return (
        f'<h3>{escape(study.name)}</h3><p class="small">{escape(facts)}</p>'
        f"<pre>{escape(commands)}</pre>"
    )
