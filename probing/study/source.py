"""A study's corpus: read from a name, a file or a folder, aligned, and split."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from probing.corpus.copies import sentence_key
from probing.corpus.formats import NOTATIONS
from probing.corpus.graph import Graph
from probing.corpus.language import language_of_corpus
from probing.corpus.named import NAMED_CORPORA, DownloadProgress, fetch_files
from probing.corpus.reading import read_text
from probing.corpus.split_names import split_named_in
from probing.errors import ProbingError, shorten
from probing.formalisms import Formalism, check_graph, formalism_named, read_for_study
from probing.storage import absolute, digest, file_sha256
from probing.study.manifest import CorpusCard
from probing.study.splitting import Split, SplitUnit, split_sentences

CorpusSource = str | Path | Iterable[Graph]

_PLAIN_SUFFIXES = (".txt", ".tsv", ".csv", ".iob", ".iob2", ".bio")


@dataclass(frozen=True)
class Corpus:
    name: str
    graphs: tuple[Graph, ...]
    splits: tuple[str, ...]  # for each graph, the split that its source gives it, or `all`
    files: tuple[str, ...]  # for each graph, the name of its file
    language: str  # an ISO 639 code, or `und`
    checksums: dict[str, str] = field(default_factory=dict)
    skipped: tuple[dict[str, object], ...] = ()  # file, line and reason
    aligned_here: int = 0
    parsed: bool = False
    notices: tuple[str, ...] = ()

    @property
    def kind(self) -> str:
        return self.graphs[0].kind

    @property
    def formalism(self) -> Formalism:
        formalism = formalism_named(self.kind)
        # The parser's trees are seen through an AMR's anchors, and so have gaps.
        return replace(formalism, is_tree=False) if self.parsed else formalism

    @property
    def scheme(self) -> str:
        return self.formalism.scheme_of(self.graphs)

    @cached_property
    def fingerprint(self) -> str:
        """Return a digest that is equal for equal content, however the files were saved."""
        return digest([list(map(_fingerprint, self.graphs)), self.splits])

    @cached_property
    def keys(self) -> tuple[int, ...]:
        """Return, for each graph, a number that the copies of its sentence share."""
        return tuple(sentence_key(graph.words) for graph in self.graphs)

    def coverage(self) -> float:
        """Return the share of nodes that are aligned to a word."""
        nodes = [bool(node.words) for graph in self.graphs for node in graph.nodes]
        return sum(nodes) / len(nodes)

    def card(self) -> CorpusCard:
        return CorpusCard(
            self.name,
            self.kind,
            self.language,
            self.scheme,
            self.fingerprint,
            self.checksums,
            len(self.graphs),
            round(self.coverage(), 4),
            self.aligned_here,
            self.parsed,
            dict(Counter("parser" if self.parsed else graph.origin for graph in self.graphs)),
        )

    def split(self, seed: int, together: SplitUnit | None = None) -> Split:
        """Divide the corpus into train, dev and test.

        A file is a document, unless it marks documents of its own.

        A named corpus is divided as in the shipped studies, so that a new one compares with them.
        """
        if together is None:
            together = SplitUnit.NOTHING if self.card().is_named else SplitUnit.DOCUMENTS
        documents = list(zip(self.files, (graph.document for graph in self.graphs), strict=True))
        return split_sentences(self.splits, self.keys, documents, seed, together)

    def check_is_no_probes_output(self) -> None:
        """A probe that is scored against a probe's own trees would only agree with itself."""
        written = [place for place, graph in enumerate(self.graphs) if graph.origin == "probe"]
        if written:
            line = self.graphs[written[0]].line
            where = f", line {line}" if line else ""
            raise ProbingError(
                f"A probe wrote {len(written):,} of the {len(self.graphs):,} trees of {self.name} "
                f"(the first is in {self.files[written[0]]}{where}), so they are no reference for "
                "a probe. Give trees that people made, or a parser's from `probing parse`."
            )


def load_corpus(
    source: CorpusSource,
    language: str | None = None,
    progress: DownloadProgress | None = None,
    name: str = "sentences",
    kind: str | None = None,
) -> Corpus:
    """Return the corpus that a name, a path or a list of graphs gives.

    `name` names graphs that are already read. `kind` chooses the kind of graph in files that hold
    several.
    """
    if not isinstance(source, str | Path):
        graphs = tuple(source)
        count = len(graphs)
        if not all(isinstance(each, Graph) and kind in (None, each.kind) for each in graphs):
            raise ProbingError(f"Give a corpus's name, a path, or {kind or 'a list of'} graphs.")
        corpus = _checked(
            Corpus(name, graphs, ("all",) * count, (name,) * count, _language(name, graphs))
        )
    elif isinstance(source, str) and source in NAMED_CORPORA:
        named = NAMED_CORPORA[source]
        corpus = _read(source, fetch_files(source, progress), kind, named.language)
        if named.ranges:
            splits = tuple(name for name, start, stop in named.ranges for _ in range(start, stop))
            corpus = replace(corpus, splits=splits)
    else:
        path = absolute(source)
        if not path.exists():
            raise ProbingError(
                f"There is no corpus {shorten(str(source), 200)}. Give a file, a folder of splits, "
                f"or one of: {', '.join(NAMED_CORPORA)}."
            )
        if path.is_dir():
            corpus = _read_folder(path, kind)
        else:
            corpus = _read(path.stem, [("all", path)], kind)
    return replace(corpus, language=language) if language else corpus


def split_of_file(path: Path) -> str | None:
    """Return the split that a corpus file's name, or else its folder's, says it is."""
    return split_named_in(path) if path.suffix.lower() in _suffixes() else None


def _suffixes(plain: bool = True) -> tuple[str, ...]:
    own = (f".{suffix}" for notation in NOTATIONS.values() for suffix in notation.suffixes)
    return (*own, *_PLAIN_SUFFIXES) if plain else tuple(own)


def corpus_files(folder: Path) -> tuple[list[tuple[str, Path]], int]:
    """Return each file with its split, and how many files are passed over as copies."""
    paths = sorted(folder.rglob("*"))
    copies = {path for path in paths if _is_release_copy(path.relative_to(folder), folder)}
    return _split_files(folder, [path for path in paths if path not in copies]), len(copies)


def _read_folder(folder: Path, kind: str | None) -> Corpus:
    files, copies = corpus_files(folder)
    corpus = _read(folder.name, files, kind)
    notice = (
        "Files passed over, since an AMR release has their graphs again under alignments/ or "
        f"split/: {copies:,}."
    )
    return replace(corpus, notices=(notice,) if copies else ())


def _is_release_copy(path: Path, folder: Path) -> bool:
    """The LDC gives every graph four times: in amrs/ and alignments/, each split/ and unsplit/."""
    if path.suffix.lower() not in _suffixes():
        return False
    if any(
        up.name == "unsplit" and (folder / up.with_name("split")).is_dir() for up in path.parents
    ):
        return True
    aligned = Path(*("alignments" if part == "amrs" else part for part in path.parts))
    names = (path.name, path.name.replace("amrs", "alignments"))
    return aligned != path and any((folder / aligned.with_name(name)).is_file() for name in names)


def _split_files(folder: Path, paths: Sequence[Path]) -> list[tuple[str, Path]]:
    files = []
    for path in paths:
        relative = path.relative_to(folder)
        if path.is_dir() or any(part.startswith(".") for part in relative.parts):
            continue
        split = split_of_file(relative)
        if split:
            files.append((split, path))
        elif path.suffix.lower() in _suffixes(plain=False):
            files.append(("all", path))
    # Beside a treebank, a table with a split in its name holds results or stimuli.
    files = [(split, path) for split, path in files if path.suffix.lower() != ".csv"] or files
    # A UD release keeps each split's plain text beside it.
    annotated = {path.with_suffix("") for _, path in files if path.suffix != ".txt"}
    files = [
        (split, path)
        for split, path in files
        if path.suffix != ".txt" or path.with_suffix("") not in annotated
    ]
    if len(files) == 1:
        return [("all", files[0][1])]
    unplaced = [path.name for split, path in files if split == "all"]
    if files and len(unplaced) == len(files):
        return files  # such as a file for each article; the seed splits their sentences
    if unplaced or not any(split == "train" for split, _ in files):
        fault = f"does not say which split {unplaced[0]} is" if unplaced else "has no training file"
        raise ProbingError(
            f"{folder} {fault}. Put train, dev and test in the names of the files "
            f"({', '.join(_suffixes())}), or in none, to have them split by seed."
        )
    return files


def _read(name: str, files: list[tuple[str, Path]], kind: str | None, language: str = "") -> Corpus:
    graphs: list[Graph] = []
    splits: list[str] = []
    names: list[str] = []
    skipped: list[dict[str, object]] = []
    # Splits kept in folders may have files of one name.
    unique = len({path.name for _, path in files}) == len(files)
    top = os.path.commonpath([path.parent for _, path in files])
    labels = {path: path.name if unique else path.relative_to(top).as_posix() for _, path in files}
    for split, path in files:
        reading = read_for_study(read_text(path), kind)
        reading.require_graphs(path)
        graphs += reading.graphs
        splits += [split] * len(reading.graphs)
        names += [labels[path]] * len(reading.graphs)
        skipped += [{"file": labels[path], **entry._asdict()} for entry in reading.skipped]
    checksums = {label: file_sha256(path) for path, label in labels.items()}
    language = language or _language(files[0][1].name, graphs)
    return _checked(
        Corpus(
            name, tuple(graphs), tuple(splits), tuple(names), language, checksums, tuple(skipped)
        )
    )


def _fingerprint(graph: Graph) -> str:
    """Return a graph's digest. Stored studies are known by it, so its parts must not change."""
    nodes = [(node.label, node.words, node.variable) for node in graph.nodes]
    edges = [(edge.head, edge.dependent, edge.label) for edge in graph.edges]
    parts = [graph.words, nodes, edges, graph.root, graph.upos, graph.xpos]
    # A stored study that scored these marks as words must not be resumed without them.
    marks = graph.undeclared_punctuation()
    return digest([*parts, marks] if marks else parts)


def _checked(corpus: Corpus) -> Corpus:
    """Check that the graphs are whole and of one known kind, and return the corpus aligned."""
    if not corpus.graphs:
        raise ProbingError("The corpus has no sentences. Give at least 10.")
    kinds = dict.fromkeys(graph.kind for graph in corpus.graphs)
    titles = [formalism_named(kind).title for kind in kinds]
    if len(titles) > 1:
        raise ProbingError(f"{corpus.name} must hold either {' or '.join(titles)}, and not both.")
    for graph in corpus.graphs:
        check_graph(graph)
    graphs = tuple(map(corpus.formalism.aligned, corpus.graphs))
    changed = sum(graph.alignment == "aligner" for graph in graphs)
    return replace(corpus, graphs=graphs, aligned_here=changed)


def _language(file_name: str, graphs: Sequence[Graph]) -> str:
    return language_of_corpus(file_name, [graph.words for graph in graphs]).code
