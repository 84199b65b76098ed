"""What the probes read from one sentence. Every layer is there, so a view runs no model.

Arrays and edges count anchors (see `probing.corpus.graph`). In a dependency tree these are the
words; `Analysis.places` leads from an anchor to its word.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from probing.corpus.graph import Graph, Origin
from probing.corpus.properties import labels_of
from probing.corpus.reading import is_punctuation
from probing.encoders.inputs import VECTORS, Input
from probing.encoders.protocol import Encoder
from probing.formalisms import Formalism
from probing.measures import Measure
from probing.sentence.carriers import words_having
from probing.sentence.models import input_from, remembered_input
from probing.sentence.notes import language_of
from probing.sentence.probes import ProbeSet
from probing.sentence.sentences import Sentence
from probing.sentence.word_labels import LabelView
from probing.sentence.word_probes import LabelsByLayer
from probing.structural.decode import (
    Pair,
    directed_from,
    edges_beyond_a_tree,
    reference_edges,
    shallowest,
)
from probing.structural.gold import LengthGroup, copies_of
from probing.structural.labelled import LAS, UAS
from probing.structural.readers import DEPTH, READERS, baselines_of, tree_measure
from probing.structural.structures import LabelledTree, Links, Parse, Structure, chain

Verdict = Literal["right", "mislabelled", "wrong"]
# A corrected tree is among these, since its other words are still as the parser left them.
_UNVERIFIED: dict[Origin | None, str] = {
    "parser": "the parser",
    "corrected": "the corrected tree",
    "probe": "the saved probe tree",
}


class Counts(NamedTuple):
    found: int
    whole: int

    @property
    def share(self) -> float | None:
        return self.found / self.whole if self.whole else None


@dataclass(frozen=True, eq=False)
class Analysis:
    UNIT: ClassVar[str] = "edge"  # what a tree's score counts
    sentence: Sentence
    probes: ProbeSet
    reference: Graph | None  # None where the parser's tree would be no fair judge
    # For each reader of vectors, its readings by layer: distances, depths or points.
    readings: dict[str, np.ndarray]
    raw: np.ndarray  # squared distances with no probe, at each of the model's layers
    notes: tuple[str, ...] = ()
    reattached: frozenset[int] = frozenset()  # the words whose head or label the user changed
    retagged: frozenset[int] = frozenset()  # the words whose tag the user changed
    encoder: Encoder | None = None  # the caller's own model, in place of the shared one
    # For each property that the probes were asked for. These count words, and not anchors.
    word_labels: dict[str, LabelsByLayer] = field(default_factory=dict)

    @property
    def words(self) -> tuple[str, ...]:
        return self.sentence.words

    @property
    def formalism(self) -> Formalism:
        """The formalism that the probes learned."""
        return self.probes.corpus.formalism

    @property
    def measure(self) -> Measure:
        return tree_measure(self.formalism)

    @property
    def baseline(self) -> str:
        """The tree that word order alone gives."""
        return baselines_of(self.measure.name)[0]

    @property
    def corrected(self) -> frozenset[int]:
        """The words at which the user changed the reference."""
        return self.reattached | self.retagged

    @property
    def origin(self) -> Origin | None:
        """Where the reference tree came from, or None if there is none."""
        if self.corrected:
            return "corrected"
        if self.sentence.graph:
            return self.sentence.graph.origin
        return "parser" if self.reference else None

    @property
    def unverified_reference(self) -> str | None:
        """What to call the reference, if it is not gold. A match is then only agreement."""
        return _UNVERIFIED.get(self.origin)

    @cached_property
    def places(self) -> list[int]:
        """For each anchor, the word at which it stands."""
        if self.reference:
            return [anchor.word for anchor in self.reference.anchors]
        return list(range(len(self.words)))

    @cached_property
    def labels(self) -> list[str]:
        return [self.words[place] for place in self.places]

    @cached_property
    def scored(self) -> np.ndarray:
        """For each anchor, true unless it is punctuation."""
        if self.reference:
            return ~self.reference.punctuation()
        return np.array([not is_punctuation(word) for word in self.words])

    @cached_property
    def reference_edges(self) -> list[Pair]:
        return reference_edges(self.reference) if self.reference else []

    @cached_property
    def unrecoverable(self) -> int:
        """How many of the scored edges no tree could hold along with the rest."""
        return edges_beyond_a_tree(self.reference_edges)

    @cached_property
    def unscored(self) -> int:
        """How many edges of an AMR are not scored: they lack a word of their own at each end."""
        return len(self.reference.edges) - len(self.reference_edges) if self.reference else 0

    @cached_property
    def baseline_counts(self) -> Counts:
        return self.counts(chain(self.scored[None]))[0]

    def judged_like(self, other: "Analysis") -> "Analysis":
        """Return this analysis with the corrections made to `other`, of the same sentence."""
        if not other.corrected:
            return self
        return replace(
            self, reference=other.reference, reattached=other.reattached, retagged=other.retagged
        )

    @cached_property
    def gold(self) -> LengthGroup | None:
        """The reference as a group of one sentence, which structures are compared with."""
        return copies_of(self.reference) if self.reference else None

    def counts(self, structure: Structure, size: int = 1) -> list[Counts]:
        """Score a batch of `size` structures of this sentence, as a study would."""
        if not self.reference or not self.gold:
            return [Counts(0, 0)] * size
        scores = structure.compare(self.gold if size == 1 else copies_of(self.reference, size))
        pairs = zip(scores["found"], scores["edges"], strict=True)
        return [Counts(int(found), int(whole)) for found, whole in pairs]

    def scores_by_layer(self, variant: str) -> dict[int, float]:
        """Return the score at each layer. The result is empty if there is nothing to find."""
        counts = self.counts_by_layer(variant)
        return {layer: each.found / each.whole for layer, each in counts.items() if each.whole}

    def counts_by_layer(self, variant: str) -> dict[int, Counts]:
        layers = self.probes.stacks[variant].layers
        counts = self.counts(self.trees(variant, layers), len(layers))
        return dict(zip(layers, counts, strict=True))

    def input(self, needs: Input) -> np.ndarray:
        """Return an input of this sentence, for all its words. The model may have to run."""
        if self.encoder:
            return input_from(self.encoder, self.words, needs)
        return remembered_input(self.probes.model, self.words, needs)

    def reading(self, reader_name: str, layer: int) -> np.ndarray | None:
        """Return a reader's reading at a layer, or None if the study has no such probe.

        A reader that needs more than vectors has the model run for it here.
        """
        stack = self.probes.stacks.get(reader_name)
        if not stack or layer not in stack.layers:
            return None
        place = stack.layers.index(layer)
        reader = READERS[reader_name]
        if reader.by_layer:
            return self.readings[reader_name][place]
        inputs = self.input(reader.needs)
        if self.reference:
            inputs = reader.needs.at_anchors(inputs, self.reference)
        return reader.apply(stack.fitted[place], inputs[None])[0]

    def tree(self, reader_name: str, layer: int) -> Links:
        """Return the tree that a reader reads at one of its layers, as a batch of one."""
        if (reader_name, layer) not in self._trees:
            stack = self.probes.stacks[reader_name]
            probe = stack.fitted[stack.layers.index(layer)]
            reading = self.reading(reader_name, layer)
            assert reading is not None
            tree = READERS[reader_name].read(probe, reading[None], self.scored[None])
            assert isinstance(tree, Links)
            self._trees[reader_name, layer] = tree
        return self._trees[reader_name, layer]

    def trees(self, reader_name: str, layers: Sequence[int]) -> Links:
        """Return a reader's trees at these layers as one batch, which is decoded all at once."""
        trees = [self.tree(reader_name, layer) for layer in layers]
        return trees[0] if len(trees) == 1 else type(trees[0]).join(trees)

    @cached_property
    def _trees(self) -> dict[tuple[str, int], Links]:
        return {}

    def view(self, layer: int | None = None, variant: str | None = None) -> "LayerView":
        layer, reader_name = self.probes.choose(layer, variant)
        depth_layer = layer
        if not READERS[reader_name].by_layer and DEPTH.name in self.probes.stacks:
            depth_layer = self.probes.stacks[DEPTH.name].best_layer
        depths = self.reading(DEPTH.name, depth_layer)
        return LayerView(self, layer, reader_name, self.tree(reader_name, layer), depths)


@dataclass(frozen=True, eq=False)
class LayerView:
    """One layer, under one probe that draws a tree."""

    analysis: Analysis
    layer: int
    variant: str
    links: Links  # a batch of one
    # None if the study has no depth probe at this layer. A reader of all layers at once is shown
    # with the depths of the depth probe's best layer.
    depths: np.ndarray | None

    @property
    def by_layer(self) -> bool:
        """Whether the probe reads this layer's vectors. If not, `layer` is not to be shown."""
        return READERS[self.variant].by_layer

    @property
    def place(self) -> str:
        """What the probe reads in the model, such as "layer 7" or "attention"."""
        return f"layer {self.layer}" if self.by_layer else READERS[self.variant].needs.title

    @property
    def title(self) -> str:
        """What to call the probe's tree in a picture."""
        return f"Probe, {self.place}"

    @property
    def distances(self) -> np.ndarray:
        return self.links.distances[0]

    @cached_property
    def parse(self) -> Parse | None:
        """The heads and relations, from a probe that reads them itself."""
        if not isinstance(self.links, LabelledTree):
            return None
        return Parse(self.links.parse.heads[0], self.links.parse.labels[0])

    @property
    def structure(self) -> Structure:
        """What is scored against the reference."""
        return self.links

    @cached_property
    def counts(self) -> Counts:
        return self.analysis.counts(self.structure)[0]

    @cached_property
    def edges(self) -> list[Pair]:
        return self.links.edges()

    @property
    def parts(self) -> list[Any]:
        """What the score counts, each as its anchors."""
        return self.edges

    @property
    def root(self) -> int | None:
        if self.parse and self.analysis.scored.any():
            return int(shallowest(self.parse.heads, self.analysis.scored))
        return self.shallowest

    @property
    def shallowest(self) -> int | None:
        if self.depths is None or not self.analysis.scored.any():
            return None
        return int(shallowest(self.depths, self.analysis.scored))

    @property
    def root_is_right(self) -> bool | None:
        return self.is_top(self.root)

    def is_top(self, anchor: int | None) -> bool | None:
        """Whether no scored word is shallower in the reference, as in a study's Root score."""
        gold = self.analysis.gold
        if anchor is None or not gold:
            return None
        return bool(gold.is_top(np.array([anchor]))[0])

    @property
    def arcs(self) -> list[Pair]:
        """The edges as (head, dependent), away from the root. With no root they stay undirected."""
        if self.parse:
            return [
                (head, word) for word, head in enumerate(self.parse.heads.tolist()) if head >= 0
            ]
        return self.edges if self.root is None else directed_from(self.root, self.edges)

    def label(self, dependent: int) -> str:
        return str(self.parse.labels[dependent]) if self.parse else ""

    def labels_for(self, name: str) -> LabelView:
        """Return a property's labels. Unless they were asked for, the model may have to run."""
        analysis, reference = self.analysis, self.analysis.reference
        probes = analysis.probes.property_probes(name)
        layer = analysis.probes.label_layer(probes, self.layer, self.variant)
        by_layer = analysis.word_labels.get(probes.name) or probes.read(analysis.input(VECTORS))
        length = len(analysis.words)
        language = language_of(analysis.sentence, analysis.probes.corpus)
        having = words_having(probes.name, reference, length, language, analysis.retagged)
        given = labels_of(reference, probes.name) if reference else (None,) * length
        is_unverified = bool(analysis.unverified_reference)
        return LabelView(probes.name, layer, by_layer, having, given, is_unverified)

    @cached_property
    def asked_labels(self) -> list[LabelView]:
        return [self.labels_for(probes.name) for probes in self.analysis.probes.asked]

    @cached_property
    def verdicts(self) -> dict[int, Verdict]:
        """The verdict on each dependent, and in a parse the root. Only a parse has directions."""
        gold = self.analysis.gold
        if not gold:
            return {}
        if not isinstance(self.links, LabelledTree):
            wanted = set(self.analysis.reference_edges)
            return {
                b: "right" if (min(a, b), max(a, b)) in wanted else "wrong" for a, b in self.arcs
            }
        headed = self.links.headed(gold)[0]
        named = self.links.named(gold)[0]
        verdicts: dict[int, Verdict] = {}
        for word in np.flatnonzero(self.analysis.scored).tolist():
            if named[word]:
                verdicts[word] = "right"
            elif headed[word]:
                verdicts[word] = "mislabelled"
            else:
                verdicts[word] = "wrong"
        return verdicts

    @property
    def attachment(self) -> tuple[float, float] | None:
        """The UAS and LAS of a parse, or None if there is no parse or nothing to judge."""
        gold = self.analysis.gold
        if not self.parse or not gold or not self.analysis.scored.any():
            return None
        scores = self.links.compare(gold)
        once = np.ones(1)
        return float(UAS.of(scores, once)), float(LAS.of(scores, once))

    @property
    def found(self) -> int:
        return self.counts.found

    @property
    def tally(self) -> str:
        return f"{self.found} of {len(self.analysis.reference_edges)} edges"

    @property
    def outcome(self) -> str:
        """What to say after "the probe". Only a gold tree is found; another is agreed with."""
        other = self.analysis.unverified_reference
        return f"agrees with {other} on {self.tally}" if other else f"finds {self.tally}"

    @property
    def score(self) -> float | None:
        """The score by the analysis's measure, or None if there is nothing to score."""
        return self.counts.share

    @property
    def uuas(self) -> float | None:
        return self.score if self.analysis.reference_edges else None

    @property
    def notes(self) -> tuple[str, ...]:
        notes = self.analysis.notes
        stack = self.analysis.probes.stacks[self.variant]
        if stack.no_best and self.layer == stack.best_layer:
            notes = (*notes, stack.no_best)
        if self.depths is not None:
            return notes
        where = f" at {self.place}" if self.by_layer else ""
        lack = (
            f"The study {self.analysis.probes.study} has no depth probe{where}, so "
            f"{'there is no depth plot' if self.parse else 'the tree below has no root'}. Choose "
            "a study that has one, or add one to this study (--probes depth in a command)."
        )
        return (*notes, lack)

    def as_dict(self) -> dict[str, object]:
        """Return the fields for JSON. Indices count words, and only an anchor has a depth."""
        analysis = self.analysis
        places = analysis.places
        reference = analysis.reference

        def by_word(values: np.ndarray) -> list[object]:
            at_place = dict(zip(places, values.tolist(), strict=True))
            return [at_place.get(word) for word in range(len(analysis.words))]

        optional: dict[str, object] = {}
        if self.asked_labels:
            optional["probe_properties"] = {
                each.name: list(each.labels) for each in self.asked_labels
            }
        if self.parse:
            kept = analysis.scored
            uas, las = self.attachment or (None, None)
            optional |= {
                "probe_heads": np.where(kept, self.parse.heads + 1, np.array(None)).tolist(),
                "probe_labels": [label or None for label in self.parse.labels.tolist()],
                "uas": uas,
                "las": las,
            }
        return {
            "words": list(analysis.words),
            "contractions": [
                {"typed": contraction.typed, "words": list(contraction.places)}
                for contraction in analysis.sentence.contractions
            ],
            "reference_edges": [[places[a], places[b]] for a, b in analysis.reference_edges],
            "probe_edges": [[places[a], places[b]] for a, b in self.edges],
            "reference_tags": list(labels_of(reference, "upos")) if reference else None,
            "reference_depths": by_word(reference.depths()) if reference else None,
            "probe_depths": None if self.depths is None else by_word(_rounded(self.depths)),
            "uuas": self.uuas,
            "probe_root": None if self.root is None else places[self.root],
            "anchors": places,
            "reference": analysis.origin,
            "pipeline": analysis.sentence.pipeline and analysis.sentence.pipeline.name,
            "graph": analysis.sentence.kind,
            "line": analysis.sentence.line,
            "study": analysis.probes.study,
            "model": analysis.probes.model.name,
            "layer": self.layer,
            "variant": self.variant,
            "notes": list(self.notes),
        } | optional


def _rounded(values: np.ndarray) -> np.ndarray:
    return values.astype(np.float64).round(4)
