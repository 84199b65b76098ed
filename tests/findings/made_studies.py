"""Studies whose numbers are made by rule, so that every finding has a known answer."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from safetensors.numpy import save_file

from probing.study.store import FORMAT, FORMAT_VERSION, Study, scores_file
from probing.study.table import Row

BERT = "google-bert/bert-base-uncased"
UPPER = 2.0  # the upper bound in nats; the lower one is 0, so MIG is half the estimate
TEST_SENTENCES, EDGES = 200, 10


def make_study(folder, rows, model=BERT, layers=4, seed=0, revision="", rank=64, **corpus):
    folder, rows = Path(folder), list(rows)
    folder.mkdir(parents=True, exist_ok=True)
    card = {
        "name": "made", "graph": "dependency", "language": "en", "scheme": "ud",
        "fingerprint": "made", "checksums": {"made.txt": "1"}, "sentences": 5000, "coverage": 1.0,
        "aligned_here": 0,
    }  # fmt: skip
    manifest = {
        "format": FORMAT, "version": FORMAT_VERSION, "seed": seed, "finished": True,
        "model": {"name": model, "revision": revision, "layers": layers, "width": 768},
        "corpus": card | corpus, "skipped": [], "runs": [], "rank": rank,
        "dev": [ample_dev(size) for size in sorted({row.sentences for row in rows})],
    }  # fmt: skip
    (folder / "manifest.json").write_text(json.dumps(manifest))
    splits = splits_of(manifest["corpus"]["sentences"])
    (folder / "splits.json").write_text(json.dumps(splits))
    table = pd.DataFrame(rows, columns=Row._fields).astype({"layer": "Int64"})
    table.assign(task="madev2").to_csv(folder / "results.csv", index=False)
    return Study(folder)


def splits_of(sentences):
    places = list(range(sentences))
    return {"train": places[20:], "dev": places[10:20], "test": places[:10]}


def ample_dev(size):
    """A manifest's record of a dev split that is large enough to choose a layer."""
    return {"sample": size, "edges": 1000, "words": 1000}


def wobble(repeat, phase):
    """Small, and different for each curve, so that paired differences have some spread."""
    return 0.002 * np.sin(2.0 * repeat + 1.3 * phase) * bool(repeat)


def mig_rows(
    curve, recipe="relative", size=1000, repeats=5, position=0.0, wrong=0.0, tags=None,
    upper=UPPER, setting="", flag="",
):  # fmt: skip
    """Estimates from which `curve` comes out as MIG by layer."""
    for repeat in range(repeats):
        row = Row(size, "mi", 0.0, recipe, setting, repeat=repeat)
        yield row._replace(control="lower-bound")
        yield row._replace(control="upper-bound", value=upper)
        yield row._replace(control="position", value=position * upper)
        if tags is not None:
            yield row._replace(control="tag-window", value=tags * upper)
        for layer, mig in enumerate(curve):
            yield row._replace(layer=layer, value=(mig + wobble(repeat, layer)) * upper, flag=flag)
            yield row._replace(layer=layer, control="wrong-graph", value=wrong * upper)


def mil_rows(mig, losses, random=0.1, family="tags", rare=(), setting="", flag=""):
    """To go with the rows `mig`, at their last layer. A loss is one MIL, or one for each repeat."""
    last = max(row.layer or 0 for row in mig)
    clean = [row for row in mig if row.layer == last and not row.control]
    note = Row(clean[0].sentences, f"nodes_in_{family}", 500, clean[0].variant, setting)
    yield note._replace(measure="budget", group=family)
    yield from (note._replace(group=group) for group in losses)
    yield from (note._replace(group=group, value=7, flag="too rare") for group in rare)
    for row in clean if losses else ():
        for phase, (group, loss) in enumerate([*losses.items(), (family, random)]):
            mil = loss[row.repeat] if isinstance(loss, list) else loss + wobble(row.repeat, phase)
            yield row._replace(
                group=group, setting=setting, value=row.value * (1 - mil), flag=flag,
                control="random-words" * (phase == len(losses)),
            )  # fmt: skip


def share_rows(curve, repeats=5, tag="DT"):
    """`curve` is the share of all words. Each group lies a little off it, under its own bound."""
    groups = {"": (0, 2.0), tag: (0.1, 1.5), "nsubj": (0, 2.5), "arc_length=6+": (-0.1, 1.0)}
    for repeat in range(repeats):
        for phase, (group, (offset, upper)) in enumerate(groups.items()):
            row = Row(1000, "word_mi", upper, "relative", group=group, repeat=repeat)
            yield row._replace(control="upper-bound")
            yield row._replace(control="tag-window", value=(0.6 + offset) * upper)
            for layer, share in enumerate(curve):
                yield row._replace(
                    layer=layer, value=(share + offset + wobble(repeat, phase)) * upper
                )


def structural_rows(folder, test, dev=None, size=1000, variant="paper", linear=0.4):
    """UUAS by layer, with the sentence scores behind it. The other three scores equal it."""
    rows = [Row(size, "test_sentences", TEST_SENTENCES)]
    kinds = {variant: ("uuas", "dspr")} | (
        {"depth": ("root", "nspr")} if variant == "paper" else {}
    )
    for kind, measures in kinds.items():
        for layer, (score, on_dev) in enumerate(zip(test, dev or test, strict=True)):
            _save_scores(Path(folder) / scores_file(size, kind, layer), score, layer)
            for measure in measures:
                row = Row(size, measure, score, variant, layer=layer)
                rows += [row, row._replace(value=on_dev, setting="split=dev")]
    if variant != "paper":
        return rows[1:]
    _save_scores(Path(folder) / scores_file(size, "linear", 0), linear, 99)
    measures = ("uuas", "dspr", "root", "nspr")
    return rows + [Row(size, measure, linear, "paper", baseline="linear") for measure in measures]


def diagnostic_rows(layer, layers, size=1000):
    for rank in (1, 2, 4, 8, 16, 32, 64, 128, 256):
        for measure in ("uuas", "dspr"):
            yield Row(size, measure, 0.8 - 0.256 / rank, "paper", f"rank={rank}", layer=layer)
    for each in range(layers):
        for measure in ("uuas", "dspr"):
            yield Row(size, measure, 0.25, "paper", control="arbitrary-trees", layer=each)
    yield Row(size, "uuas", 0.2, "paper", control="arbitrary-trees", baseline="linear")
    slices = {
        "relation=det": (0.9, 0.5, 400), "relation=nsubj": (0.8, 0.3, 300),
        "relation=flat": (0.6, 0.7, 50), "relation=orphan": (0.0, 0.0, 2),
        "arc_length=1": (0.9, 1.0, 900), "arc_length=2": (0.8, 0.0, 400),
        "arc_length=10+": (0.3, 0.0, 60), "sentence_length=11-20": (0.8, 0.4, 900),
        "sentence_length=2-10": (0.85, 0.5, 400),
    }  # fmt: skip
    for group, (probe, linear, edges) in slices.items():
        row = Row(size, "recall", probe, "paper", group=group, layer=layer)
        near = row._replace(variant="near", value=probe + 0.04)
        for each in (row, near, row._replace(value=linear, layer=None, baseline="linear")):
            yield from (each, each._replace(measure="edges", value=edges))


def reliability_rows(recipe="relative", size=1000, noise=None, overshoot=0.0, last=3):
    for repeat in range(2):
        row = Row(size, "mi", 0, recipe, repeat=repeat)
        for share, left in (noise or {0.5: 0.4, 1.0: 0.0}).items():
            yield row._replace(
                setting=f"noise={share:g}", control="noisy-graph", value=left * UPPER
            )
        for nats in (0, 1, 6):
            value = min(0.8 * nats, 2.7) + overshoot
            yield row._replace(measure="gaussian_mi", setting=f"true_mi={nats}", value=value)
        for depth, auc in enumerate((0.55, 0.6, 0.95)):
            link = row._replace(measure="auc", setting=f"hidden_layers={depth}", value=auc)
            yield link
            if recipe == "relative":
                yield from _word_links(link._replace(variant=""), depth, last)


def _word_links(link, depth, last):
    yield link._replace(control="position", value=0.85 if depth == 2 else 0.5)
    yield link._replace(layer=0, value=link.value - 0.05)
    yield link._replace(layer=last)
    scores = {"det": link.value + (0.02 if depth < 2 else -0.02), "nsubj": link.value}
    for group, value in scores.items():
        scored = link._replace(layer=last, group=group, value=value)
        yield scored
        for corrupted in scores if depth == 2 else ():
            drop = 0.1 if group == "det" else 0.03  # whichever is corrupted
            setting = f"{link.setting};corrupted={corrupted}"
            yield scored._replace(setting=setting, value=value - drop)


def full_study(folder, curve=(0.2, 0.5, 0.4, 0.3), tags=("JJ", "NNS"), **cards):
    """Every kind of row. Recipe `relative` passes its controls and `paper` fails them."""
    last, uuas = len(curve) - 1, [round(mig + 0.3, 2) for mig in curve]
    relative = list(mig_rows(curve, tags=0.56))
    paper = list(
        mig_rows([0.8] * len(curve), "paper", position=0.9, wrong=0.6, flag="still rising")
    )
    rows = [*relative, *paper, *share_rows(curve, tag=tags[0])]
    for mig in (relative, paper):
        rows += mil_rows(mig, dict(zip(tags, (0.2, 0.1), strict=True)), rare=["UH"])
        rows += mil_rows(mig, {"det": 0.1, "nsubj": 0.1}, family="relations")
        rows += reliability_rows(mig[0].variant, last=last)
    rows += structural_rows(folder, uuas)
    rows += structural_rows(folder, [score + 0.05 for score in uuas], variant="near")
    rows += diagnostic_rows(int(np.argmax(curve)), len(curve))
    return make_study(folder, rows, layers=len(curve), **cards)


def small_study(folder, curve, size=1000, **cards):
    rows = [*mig_rows(curve, size=size, repeats=3)]
    rows += structural_rows(folder, [round(mig + 0.3, 2) for mig in curve], size=size)
    return make_study(folder, rows, layers=len(curve), **cards)


def _save_scores(path, score, seed):
    rng, total = np.random.default_rng(seed), TEST_SENTENCES * EDGES
    found = rng.permutation(np.arange(total) < round(score * total)).reshape(-1, EDGES)
    share = found.mean(axis=1)
    path.parent.mkdir(parents=True, exist_ok=True)
    arrays = {
        "sentence": np.arange(TEST_SENTENCES), "length": np.full(TEST_SENTENCES, EDGES + 1),
        "edges": np.full(TEST_SENTENCES, EDGES), "found": found.sum(axis=1), "dspr": share,
        "root": share, "nspr": share,
    }  # fmt: skip
    save_file(arrays, path)
