"""Corpora known by name: pinned addresses, fetched on first use and checked."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from probing.errors import ProbingError
from probing.folders import corpora_folder
from probing.storage import file_sha256

# Called with a file's name, the bytes so far and the bytes in all (0 if unknown).
DownloadProgress = Callable[[str, int, int], None]


class RemoteFile(NamedTuple):
    split: str  # train, dev or test; `all` where the corpus has no files of splits
    name: str
    sha256: str


@dataclass(frozen=True)
class NamedCorpus:
    address: str
    files: tuple[RemoteFile, ...]
    language: str = "en"
    # For a single file with customary splits: each split's range of sentences.
    ranges: tuple[tuple[str, int, int], ...] = ()
    description: str = ""
    title: str = ""
    kind: str = "dependency"
    size: int = 0  # of the download, in bytes
    terms: str = ""


_GITHUB = "https://raw.githubusercontent.com"
_AMR_WORLD = (
    f"{_GITHUB}/flipz357/AMR-World/e088f76b928661a6028632dc7b0a4a0c419ba08a/data/reference_amrs"
)

_AMR_TERMS = "Annotated at LDC, SDL, the University of Colorado and ISI. It states no licence."

NAMED_CORPORA = {
    "ud-ewt": NamedCorpus(
        f"{_GITHUB}/UniversalDependencies/UD_English-EWT/4c89b5833a70aa5ed3a00bad2f23f57992cc7df8",
        (
            RemoteFile("train", "en_ewt-ud-train.conllu", "3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b"),
            RemoteFile("dev", "en_ewt-ud-dev.conllu", "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6"),
            RemoteFile("test", "en_ewt-ud-test.conllu", "e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd"),
        ),
        description="UD English EWT: 16,622 sentences of web text, with dependency trees.",
        title="UD English EWT",
        size=17_813_085,
        terms="Annotated by the Stanford UD team and its contributors. Its licence is CC BY-SA 4.0.",
    ),
    "little-prince": NamedCorpus(
        _AMR_WORLD,
        (RemoteFile("all", "amr-bank-struct-v3.0.txt", "e01d58ff8b5bf086056d14bcac47bca83de8f2cd3b8f47532864e6a64138fdc9"),),
        ranges=(("dev", 0, 145), ("test", 145, 288), ("train", 288, 1562)),
        description="The Little Prince: 1,562 sentences with AMR graphs, which Parsescope aligns.",
        title="The Little Prince", kind="amr", size=689_852, terms=_AMR_TERMS,
    ),
    # The mirror's training file is cut short, so these two are pooled and split by seed.
    "bio-amr": NamedCorpus(
        _AMR_WORLD,
        (
            RemoteFile("all", "alignment-release-dev-bio.txt", "85e5430b4e662d520dab0e47b6b4502dce7acabe2c0384e122d1cd25e05411f4"),
            RemoteFile("all", "alignment-release-test-bio.txt", "5b59dfb88d84eecd7979f68d1da25f90e74f83365bb5c0c66c96c27f0763287b"),
        ),
        description="Bio AMR: 1,000 sentences of cancer research, with aligned AMR graphs.",
        title="Bio AMR", kind="amr", size=1_746_315, terms=_AMR_TERMS,
    ),
}  # fmt: skip


def is_on_disk(name: str) -> bool:
    return all((corpora_folder() / name / file.name).exists() for file in NAMED_CORPORA[name].files)


def fetch_corpus(name: str, progress: DownloadProgress | None = None) -> dict[str, Path]:
    """The file of each split, for a corpus that comes as one file a split."""
    return dict(fetch_files(name, progress))


def fetch_files(name: str, progress: DownloadProgress | None = None) -> list[tuple[str, Path]]:
    """(split, path) for each file, downloaded unless it is already there."""
    corpus = NAMED_CORPORA[name]
    files = []
    for remote in corpus.files:
        path = corpora_folder() / name / remote.name
        address = f"{corpus.address}/{remote.name}"
        if not path.exists():
            _download(address, remote.sha256, path, progress)
        elif file_sha256(path) != remote.sha256:
            raise ProbingError(
                f"{path} is not the pinned release of {name}: its checksum differs. Remove it to "
                f"download {address} afresh, or give its path to study it as your own corpus."
            )
        files.append((remote.split, path))
    return files


def _download(address: str, sha256: str, path: Path, progress: DownloadProgress | None) -> None:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    new_folder = not path.parent.exists()
    bar = _Bar(path.name, progress) if progress else False
    try:
        pooch.retrieve(
            address,
            f"sha256:{sha256}",
            fname=path.name,
            path=path.parent,
            downloader=pooch.HTTPDownloader(progressbar=bar, chunk_size=1 << 16, timeout=30),
        )
    except (OSError, ValueError) as error:
        if new_folder and path.parent.is_dir() and not any(path.parent.iterdir()):
            path.parent.rmdir()
        raise ProbingError(
            f"Could not download {address} ({_cause(error)}). Try again, or fetch it by hand and "
            f"save it as {path}."
        ) from error


def _cause(error: OSError | ValueError) -> str:
    if not isinstance(error, OSError):
        return "its checksum is wrong"
    if (response := getattr(error, "response", None)) is not None and not response.ok:
        return f"the server answered {response.status_code}"
    return error.strerror if isinstance(error.strerror, str) else "the connection failed"


class _Bar:
    """The part of tqdm's interface that pooch calls."""

    def __init__(self, name: str, progress: DownloadProgress) -> None:
        self.name, self.progress = name, progress
        self.total = self.done = 0

    def update(self, count: int) -> None:
        self.done += count
        self.progress(self.name, min(self.done, self.total or self.done), self.total)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        pass
