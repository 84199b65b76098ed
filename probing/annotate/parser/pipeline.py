"""The spaCy pipeline behind the reference parser. Importing this module imports spaCy.

    an encoder's layers, side by side                       doc.user_data
      -> dropout -> projection -> layer norm -> window      tok2vec
           -> morphologizer: UPOS                           a listener
           -> transition-based parser: heads, relations     a listener

The components read vectors and never words, so every token of a Doc is the same placeholder. No
text enters the vocabulary, which therefore neither grows in a server nor keeps a corpus.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.ml.models.tok2vec import MaxoutWindowEncoder
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import LayerNorm, Linear, Model, NumpyOps, chain, with_array

from probing.annotate.parser.wiring import Wiring
from probing.corpus.graph import Graph

_VECTORS = "probing.vectors"
_ARCHITECTURE = "probing.FrozenVectors.v1"
_PLACEHOLDER = "w"


@spacy.registry.architectures(_ARCHITECTURE)
def frozen_vectors(inputs: int, width: int, dropout: float) -> Model:
    """Build the layer that turns the (word, inputs) vectors of each Doc into (word, width)."""
    reader: Model = Model("read_vectors", _read_vectors, attrs={"rate": dropout})
    project: Model = chain(Linear(width, inputs), LayerNorm(width))
    window = MaxoutWindowEncoder(width=width, window_size=1, maxout_pieces=3, depth=1)
    model: Model = chain(reader, with_array(project), window)
    model.set_dim("nO", width, force=True)
    return model


def _read_vectors(
    model: Model, docs: Sequence[Doc], is_train: bool
) -> tuple[list[np.ndarray], Callable[[Any], list[Doc]]]:
    rows = [doc.user_data[_VECTORS].astype(np.float32) for doc in docs]
    if is_train:
        # Not thinc's Dropout, whose rate spaCy overwrites with the one for the other layers.
        rate = model.attrs["rate"]
        rng = np.random.default_rng(np.random.randint(2**31))
        for vectors in rows:
            vectors *= rng.random(vectors.shape, dtype=np.float32) >= rate
            vectors /= 1 - rate
    return rows, lambda gradient: []


def build_pipeline(wiring: Wiring) -> Language:
    """Build the components, with no labels and no weights yet."""
    # The language-neutral class: the English one spends 0.3 s on a tokenizer that is not used.
    nlp = spacy.blank("xx")
    encoder = {"inputs": wiring.inputs, "width": wiring.width, "dropout": wiring.dropout}
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": wiring.width}
    tagger = {"@architectures": "spacy.Tagger.v2", "tok2vec": listener}
    transitions = {
        "@architectures": "spacy.TransitionBasedParser.v2",
        "state_type": "parser",
        "extra_state_tokens": False,
        "hidden_width": wiring.state_width,
        "maxout_pieces": 2,
        "use_upper": True,
        "tok2vec": listener,
    }
    nlp.add_pipe("tok2vec", config={"model": {"@architectures": _ARCHITECTURE, **encoder}})
    nlp.add_pipe("morphologizer", config={"model": tagger})
    # A higher min_action_freq would teach the parser to call every rare relation `dep`.
    nlp.add_pipe("parser", config={"model": transitions, "min_action_freq": 1})
    # NumPy's BLAS uses wider instructions than thinc's BLIS.
    ops = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        for node in component.model.walk():  # type: ignore[attr-defined]
            node.ops = ops
    return nlp


def make_doc(nlp: Language, vectors: np.ndarray) -> Doc:
    """Make a Doc from one sentence's (word, inputs) vectors. The parser cannot cut it in two."""
    starts: list[bool | int | None] = [index == 0 for index in range(len(vectors))]
    doc = Doc(nlp.vocab, words=[_PLACEHOLDER] * len(vectors), sent_starts=starts)
    doc.user_data[_VECTORS] = vectors
    return doc


def make_example(nlp: Language, graph: Graph, vectors: np.ndarray) -> Example:
    heads = list(range(len(graph.words)))
    labels = ["ROOT"] * len(heads)
    for head, dependent, label in graph.edges:
        heads[dependent], labels[dependent] = head, label
    words = [_PLACEHOLDER] * len(heads)
    gold = Doc(nlp.vocab, words=words, heads=heads, deps=labels, pos=list(graph.upos))
    return Example(make_doc(nlp, vectors), gold)


def label_data(nlp: Language) -> dict[str, Any]:
    """The classes that each component chooses between, as JSON."""
    tags: Any = nlp.get_pipe("morphologizer")
    parser: Any = nlp.get_pipe("parser")
    return {
        "morphologizer": tags.label_data,
        "parser": {str(move): dict(counts) for move, counts in parser.label_data.items()},
    }


def weights_of(nlp: Language) -> dict[str, np.ndarray]:
    """A copy of every parameter, at the precision that is stored."""
    return {key: node.get_param(name).astype(np.float16) for key, node, name in _parameters(nlp)}


def restore_pipeline(
    wiring: Wiring, labels: dict[str, Any], weights: dict[str, np.ndarray]
) -> Language:
    nlp = build_pipeline(wiring)
    sample = Graph.from_heads([_PLACEHOLDER], [0], upos=["X"])
    examples = [make_example(nlp, sample, np.zeros((1, wiring.inputs), np.float32))]
    components: dict[str, Any] = dict(nlp.pipeline)
    moves = {int(move): dict(counts) for move, counts in labels["parser"].items()}
    components["tok2vec"].initialize(lambda: examples)
    components["morphologizer"].initialize(lambda: examples, labels=labels["morphologizer"])
    components["parser"].initialize(lambda: examples, labels=moves)
    for key, node, name in _parameters(nlp):
        # spaCy's C code trusts these shapes.
        if weights[key].shape != node.get_param(name).shape:
            raise ValueError(f"{key} has the shape {weights[key].shape}")
        node.set_param(name, weights[key].astype(np.float32))
    return nlp


def _parameters(nlp: Language) -> Iterator[tuple[str, Any, str]]:
    components: dict[str, Any] = dict(nlp.pipeline)
    for owner, component in components.items():
        nodes = [node for node in component.model.walk() if node.param_names]
        for index, node in enumerate(nodes):
            for name in node.param_names:
                yield f"{owner}.{index}.{node.name}.{name}", node, name
