"""What fewer layers and a lower precision save, each beside a study that asks for it all."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Line, speed_up, timed
from benchmarks.studies import corpus_file, scratch
from probing import read_corpus, run_study
from probing.encoders.cache import VectorCache
from probing.encoders.checkpoint import DEFAULT_MODEL
from probing.encoders.loading import encode_up_to, load_encoder
from probing.encoders.reading import PRECISIONS, ReadingOptions

_DECODER = "HuggingFaceTB/SmolLM2-135M"


def _encoded(
    layers: Sequence[int] = (), model: str = DEFAULT_MODEL, precision: str = "float32"
) -> tuple[float, int]:
    """Return the seconds and bytes that caching 1,000 sentences takes, at these layers or all."""
    encoder = load_encoder(model, reading=ReadingOptions(precision=precision))
    layers = layers or range(encoder.card.layers)
    with scratch(cold_cache=False) as folder, TemporaryDirectory() as root:
        sentences = [graph.words for graph in read_corpus(corpus_file(folder, 1000))]
        encoder.encode(sentences[:20])
        store = VectorCache(encoder.card, Path(root))

        def fill() -> None:
            for shard in store.missing_shards(sentences, layers):
                store.store(shard, encode_up_to(encoder, shard, max(layers)), layers)

        return timed(fill)[1], sum(file.stat().st_size for file in store.folder.iterdir())


def _disk(work: str, whole: int, ours: int, most: float) -> Line:
    measured = f"{ours / whole:.2f} ({ours / 1e6:.0f} MB against {whole / 1e6:.0f} MB)"
    return Line(work, measured, f"at most {most}", ours / whole <= most)


def fewer_layers() -> Iterator[Line]:
    plain, whole = _encoded()
    ours, part = _encoded(range(7))
    yield speed_up("Encoding --layers 0-6", plain, ours, 1.7)
    yield _disk("  its disk", whole, part, 0.55)


def decoder_disk() -> Iterator[Line]:
    whole, part = (_encoded(layers, _DECODER)[1] for layers in ((), (8, 16, 24)))
    yield _disk("Disk for 3 layers of a decoder", whole, part, 0.2)


def bfloat16() -> Iterator[Line]:
    plain, ours = (_encoded(precision=precision)[0] for precision in PRECISIONS)
    yield speed_up("Encoding in bfloat16", plain, ours, 1.5)
    with scratch(cold_cache=True) as folder:
        full, half = (
            run_study(
                "ud-ewt",
                folder / precision,
                precision=precision,
                probes=["paper", "mig"],
                layers=[2, 7, 12],
                progress=False,
            )
            for precision in PRECISIONS
        )
        for measure, title, scale, most in (("uuas", "UUAS", 100, 0.3), ("mig", "MIG", 1, 0.01)):
            first, second = (each.select(measure)["value"].to_numpy() for each in (full, half))
            gap = scale * abs(first - second).max()
            yield Line(
                f"  its largest change of {title}", f"{gap:.3f}", f"at most {most}", gap <= most
            )
