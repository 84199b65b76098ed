"""Corpora known by name: pinned addresses, fetched on first use and checked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from probing.corpus.language import MANY, Language
from probing.errors import ProbingError
from probing.folders import corpora_folder
from probing.storage import file_sha256

# Called with a file's name, the bytes so far and the bytes in all (0 if unknown).
DownloadProgress = Callable[[str, int, int], None]


class RemoteFile(NamedTuple):
    split: str  # train, dev or test; `all` where the corpus has no files of splits
    name: str  # its path on disk; at the address, it stands in no folder
    sha256: str
    address: str = ""  # where it is not at the corpus's


@dataclass(frozen=True)
class NamedCorpus:
    address: str
    files: tuple[RemoteFile, ...]
    language: str = "en"
    # Where files are not splits: each split's ranges of sentences, in order.
    ranges: tuple[tuple[str, int, int], ...] = ()
    description: str = ""
    title: str = ""
    kind: str = "dependency"
    size: int = 0  # of the download, in bytes
    terms: str = ""
    part_of: str = ""  # a larger named corpus, in whose folder its files lie


_GITHUB = "https://raw.githubusercontent.com"
_AMR_WORLD = (
    f"{_GITHUB}/flipz357/AMR-World/e088f76b928661a6028632dc7b0a4a0c419ba08a/data/reference_amrs"
)

_AMR_TERMS = "Annotated at LDC, SDL, the University of Colorado and ISI. It states no licence."

PUD = "pud"
# Each language's commit, checksum and size.
_PUD_FILES = {
    "ar": ("ecbbe34ab5813d0b6651ef9d0cfd8e4b98c0c3a4", "a6d574a46815f6d6e7fa2e92944a2bbde0acaad5013010d92a99f1ef711ce17b", 2_339_267),
    "de": ("1e408181737116e59ed73f78927666cf677d1dc2", "0a53a894ef8fb28b9f34598d546a5a495ff3db54f01d7198444c22bd3fbaf958", 1_688_013),
    "en": ("37788eaa1f29dbe48d7d235d59d9c1bbbbe3f165", "8c23ea47522ca67cca7d1783e536aaa11e01a4b28465b9c40b7d222bf64863d2", 1_355_907),
    "es": ("4a5fc2b4b4cbe335870836d505cd25a16a24f6ac", "4c143cbf4ea9debebc94659a1fcee516e0de2ceba342ac943df3582f333f56de", 1_698_466),
    "fi": ("10910224b4422bd80ed34ef144e72ceaabfc75c5", "a33821b600b818be9d3b0620d33ca54057605ab68845cdee3d649220dbd62e6e", 1_405_997),
    "fr": ("d4423aab45038a69c4a49ca48b56a18936937c95", "d305b524a3f14c5f7e397ab0e2e3dca351acf5bb2f4233d721040cf4b28fc03c", 1_786_902),
    "hi": ("cddf652429412f5938c6afd7888b05f92daabb9b", "061ed942c7d40a9312d572e1751e0093a77497fc7e9b222ab159a52694e3ddc0", 3_013_589),
    "ko": ("24f761eef345f3709c36c23b6a964a2ce9a59efd", "662fcdaf236a223699b410c812ca66e3e69c380c078ae552a88f207ba240981c", 1_906_429),
    "pt": ("8e6327529565444df1a472d2b90b02bc47b6962c", "6fb673563b068c0693144aba16c9406f8672ef9d6a7703d8ccf71a44a07df937", 1_565_522),
    "ru": ("9671a1c5b5f9eec29297ba69661eeec2c97c4478", "a37e076d24f0c3cfd5d48a11bbfec36026da5dc46180b7a12dc991dc372de1ea", 1_868_376),
    "tr": ("4136bd81e86e5bfeee6a78c47fe2aa84bf7b886a", "0af8fcc0debeca30ba7ebeeb206bf225ea8a64333414297cf7a505a79d657ab1", 1_352_437),
    "zh": ("0fac7efa55abcb79e07ba1ceefe1139f9f0c58b9", "d3393dd44eb9ae71a6eaa626581c1f760db6148f0d2c6378c2200835e2ede37a", 2_169_911),
}  # fmt: skip
_PUD_SENTENCES = 1000
# Every file has the same sent_ids in the same order, and must be split alike: otherwise a test
# sentence's translation is trained on. Each genre and source language is a multiple of 25 long.
_PUD_BLOCK = (("train", 0, 17), ("dev", 17, 20), ("test", 20, 25))


def _pud(codes: Sequence[str], language: Language, title: str, part_of: str = "") -> NamedCorpus:
    files = []
    for code in codes:
        commit, sha256, _ = _PUD_FILES[code]
        address = f"{_GITHUB}/UniversalDependencies/UD_{Language(code).name}-PUD/{commit}"
        files.append(RemoteFile("all", f"{code}_pud-ud-test.conllu", sha256, address))
    blocks = range(0, _PUD_SENTENCES * len(codes), _PUD_BLOCK[-1][-1])
    where = language.name if part_of else f"each of {len(codes)} languages"
    ranges = []
    for block_start in blocks:
        for split, start, stop in _PUD_BLOCK:
            ranges.append((split, block_start + start, block_start + stop))
    return NamedCorpus(
        address="",
        files=tuple(files),
        language=language.code,
        ranges=tuple(ranges),
        description=f"Parallel UD: {_PUD_SENTENCES:,} sentences of news and Wikipedia in {where}, "
        "with dependency trees.",
        title=title,
        size=sum(_PUD_FILES[code][2] for code in codes),
        terms="Annotated by Google, DFKI and UD contributors. Its licence is CC BY-SA 3.0 "
        "(Finnish: 4.0).",
        part_of=part_of,
    )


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
        title="The Little Prince",
        kind="amr",
        size=689_852,
        terms=_AMR_TERMS,
    ),
    # The mirror's training file is cut short, so these two are pooled and split by seed.
    "bio-amr": NamedCorpus(
        _AMR_WORLD,
        (
            RemoteFile("all", "alignment-release-dev-bio.txt", "85e5430b4e662d520dab0e47b6b4502dce7acabe2c0384e122d1cd25e05411f4"),
            RemoteFile("all", "alignment-release-test-bio.txt", "5b59dfb88d84eecd7979f68d1da25f90e74f83365bb5c0c66c96c27f0763287b"),
        ),
        description="Bio AMR: 1,000 sentences of cancer research, with aligned AMR graphs.",
        title="Bio AMR",
        kind="amr",
        size=1_746_315,
        terms=_AMR_TERMS,
    ),
    # The first articles of each of the corpus's own lists.
    "craft": NamedCorpus(
        f"{_GITHUB}/UCDenver-ccp/CRAFT/2abe82b8bb8089448b84937d5f61d8c218011322/structural-annotation/treebank/penn",
        (
            RemoteFile("train", "train/11532192.tree", "ebbc619e44561768d549baf97676f0384179d3a3a574a0b2945225ef34403ccd"),
            RemoteFile("train", "train/11597317.tree", "3e2cea07f961e454ffb05944c49f7b865b13951726989a327d72b20baf34c4fb"),
            RemoteFile("train", "train/11897010.tree", "7ab4a5b4b9771491b6710a328cfec1fa05f65cb42490290c72fc942edd58138d"),
            RemoteFile("train", "train/12079497.tree", "0aae3f0b4697a22073df56f3c68987e00f481f8aeb9030579b4c0ee423420bfd"),
            RemoteFile("train", "train/12546709.tree", "f3193b8e061099e1b53ecd72f5c6e6072ee3e4210395800f84c9690ce3530d56"),
            RemoteFile("train", "train/12585968.tree", "fd051eba4167efdfac53264d61d512bdd213104490cb052e00d5591f8fd055ad"),
            RemoteFile("train", "train/12925238.tree", "60a71940a9ee3d8c90442a255ac6920fce73a3ace816be952007b32c4f470a0e"),
            RemoteFile("train", "train/14609438.tree", "5c807e84e836cafbddcf061a804d17ee3b2eb68c58425d46de12e0a7d265a0a9"),
            RemoteFile("train", "train/14611657.tree", "292ef2ce9e25ed71c4a2bbe3fc996689650b4524479fd5dfdd8e98fe5227d5eb"),
            RemoteFile("train", "train/14723793.tree", "3c62a0fda4cddfb83c9ef8d505dd37a4a4f27dda61f68e363f394ac8c9594734"),
            RemoteFile("train", "train/14737183.tree", "87e51518c40d5d926a4b740bc82863632d3cd0989df8f36573f236d64f793959"),
            RemoteFile("train", "train/15005800.tree", "80ac48887c13f5714d31b920cd2ac776172883da7c683710b111bace535c81bf"),
            RemoteFile("train", "train/15040800.tree", "1074b366b5c5e3f8eb56ed5fb72a684bcd7914467a16280495203c6c71754e9b"),
            RemoteFile("train", "train/15061865.tree", "e583e75b7527131bbb86143cb89caaec6283833ead6b64666c53f7e32c3b104b"),
            RemoteFile("dev", "dev/17194222.tree", "16478eebc27153cb7cf87a4cb00b074851a2a2e198d0a9d62d944c09f01c62b4"),
            RemoteFile("dev", "dev/17244351.tree", "7bf0e8e4a825be51226f66671fdf3a644e0e3a57000922821897e1a0252dd9b1"),
            RemoteFile("dev", "dev/17425782.tree", "52f3216be10335bb3224ffca42cf9c67ea07f6d40083d34ce04975100940292e"),
            RemoteFile("test", "test/11319941.tree", "51e068fe455fd812eeeb273c303f749f40bdfcf5f1612bd67a2748aa1ac6cc60"),
            RemoteFile("test", "test/11604102.tree", "85c4206bd32984c956e6054b24e3ab0dfcf019b57e9d661bf479028356b54718"),
            RemoteFile("test", "test/14624252.tree", "bd076124a0721ee651bb94b43693ec7bb42bd284295e15b403ccdbdc8ce62efe"),
            RemoteFile("test", "test/14675480.tree", "6376a295c00c2c95caa802a4907ad023f87dbc3464e5032a1b009ab82896ed3e"),
        ),
        description="CRAFT: 6,043 sentences of biomedical articles, with phrase trees.",
        title="CRAFT",
        kind="constituency",
        size=2_523_198,
        terms="Annotated at the University of Colorado. Its licence is CC BY 3.0.",
    ),
    PUD: _pud(tuple(_PUD_FILES), MANY, "Parallel UD"),
    **{
        f"{PUD}-{code}": _pud([code], Language(code), f"{Language(code).name} PUD", part_of=PUD)
        for code in _PUD_FILES
    },
}  # fmt: skip
# What a menu offers. A part is still known by its name.
LISTED_CORPORA = {name: corpus for name, corpus in NAMED_CORPORA.items() if not corpus.part_of}

# The garden paths of the Syntactic Ambiguity Processing benchmark (MIT licence). They are a table
# of stimuli with no trees, so no study can take them as its corpus.
SAP = "sap"
_SAP_FILE = RemoteFile(
    "all",
    "items_ClassicGP.pivot.csv",
    "fb743af2ea93c4eb0552984724977681ee9727022c1eb1c5ba7046ef586f40d5",
    f"{_GITHUB}/caplabnyu/sapbenchmark/15e61066d510b5349e17740e6488c976abc3e1ac/Surprisals/data",
)


def parts_of(name: str) -> dict[Language, str]:
    """Return the names of a corpus's parts by their language, in the order that it holds them."""
    return {
        Language(part.language): part_name
        for part_name, part in NAMED_CORPORA.items()
        if part.part_of == name
    }


def folder_of(name: str) -> Path:
    return corpora_folder() / (NAMED_CORPORA[name].part_of or name)


def is_on_disk(name: str) -> bool:
    return all((folder_of(name) / file.name).exists() for file in NAMED_CORPORA[name].files)


def fetch_corpus(name: str, progress: DownloadProgress | None = None) -> dict[str, Path]:
    """Return the file of each split, for a corpus that comes as one file a split."""
    return dict(fetch_files(name, progress))


def fetch_files(name: str, progress: DownloadProgress | None = None) -> list[tuple[str, Path]]:
    """Return (split, path) for each file, which is downloaded unless it is already there."""
    corpus = NAMED_CORPORA[name]
    files = []
    for remote in corpus.files:
        path = folder_of(name) / remote.name
        address = f"{remote.address or corpus.address}/{path.name}"
        _fetch(name, address, remote.sha256, path, progress)
        files.append((remote.split, path))
    return files


def fetch_sap() -> Path:
    """Return the file of SAP's garden paths, which is downloaded unless it is already there."""
    path = corpora_folder() / SAP / _SAP_FILE.name
    _fetch(SAP, f"{_SAP_FILE.address}/{path.name}", _SAP_FILE.sha256, path, None)
    return path


def _fetch(
    name: str, address: str, sha256: str, path: Path, progress: DownloadProgress | None
) -> None:
    if not path.exists():
        _download(address, sha256, path, progress)
    elif file_sha256(path) != sha256:
        raise ProbingError(
            f"{path} is not the pinned release of {name}: its checksum differs. Remove it to "
            f"download {address} afresh, or give its path to study it as your own corpus."
        )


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
    response = getattr(error, "response", None)
    if response is not None and not response.ok:
        return f"the server answered {response.status_code}"
    return error.strerror if isinstance(error.strerror, str) else "the connection failed"


class _Bar:
    """The part of tqdm's interface that pooch calls."""

    def __init__(self, name: str, progress: DownloadProgress) -> None:
        self.name = name
        self.progress = progress
        self.total = self.done = 0

    def update(self, count: int) -> None:
        self.done += count
        self.progress(self.name, min(self.done, self.total or self.done), self.total)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        pass
