"""Small studies and inputs for the tests of sentence analysis."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import probing
from probing.corpus.graph import Graph
from probing.encoders.protocol import ModelCard
from probing.sentence.probes import ProbeSet, ProbeStack
from probing.sentence.run import read_vectors
from probing.sentence.sentences import Sentence
from probing.structural.probe import Probe
from probing.study.store import CorpusCard
from tests.support import TINY_BERT, exact_embedding, toy_graphs

MARKUP = "AT&T says 3 < 5, <b>ok</b>, <s>, $2 and $4, 50% a_b, ![x](y), [SEP]"
CONLLU = (
    "1\tOwls\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n"
    "2\thunt\t_\tVERB\t_\t_\t0\troot\t_\t_\n"
    "3\tmice\t_\tNOUN\t_\t_\t2\tobj\t_\t_\n"
    "4\t.\t_\tPUNCT\t_\t_\t2\tpunct\t_\t_\n\n"
)
BARE_AMR = "(w / want-01 :ARG0 (b / boy) :ARG1 (s / sleep-01 :ARG0 b))"
AMR = f"# ::snt The boy wants to sleep.\n{BARE_AMR}\n"
WIDTH = 64
NUMBERED = (
    "1\tthe\tthe\tDET\tDT\t_\t3\tdet\t_\t_\n"
    "2\told\told\tADJ\tJJ\t_\t3\tamod\t_\t_\n"
    "3\towls\towl\tNOUN\tNNS\tNumber=Plur\t4\tnsubj\t_\t_\n"
    "4\tsaw\tsaw\tVERB\tVBD\t_\t0\troot\t_\t_\n"
    "5\tMaria\tMaria\tPROPN\tNNP\tNumber=Sing\t4\tobj\t_\t_\n"
    "6\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_\n\n"
)
MISTAGGED = NUMBERED.replace("VERB\tVBD", "NOUN\tNN")
_NUMBERS = {"NN": "Number=Sing", "NNP": "Number=Sing", "NNS": "Number=Plur"}


@pytest.fixture(scope="module")
def own_studies(tmp_path_factory):
    """A studies folder with `tiny`, and copies of it that differ in one thing each."""
    home = tmp_path_factory.getbasetemp() / "own-studies"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROBING_STUDIES", str(home))
        if not home.exists():
            _fill(home)
        yield home


def _fill(home):
    graphs, options = toy_graphs(40), {"workers": 1, "model": TINY_BERT}
    probing.run_study(graphs, home / "tiny", probes=["paper", "near", "depth"], **options)
    probing.run_study(graphs, home / "partial", probes="near", layers=[0, 2], **options)
    _copy(home, "german", "corpus", language="de")
    _copy(home, "parsed", "corpus", parsed=True)
    _copy(home, "remote", "model", name="nobody/not-downloaded")
    _copy(home, "arrays", "model", name="vectors:mine")
    _copy(home, "uninstalled", "model", name="spacy:xx_gone")
    _copy(home, "no-probes", "model")
    shutil.rmtree(home / "no-probes" / "probes")
    options["model"] = f"untrained:{TINY_BERT}"
    probing.run_study(graphs, home / "untrained", probes=["paper", "depth"], **options)


@pytest.fixture(scope="module")
def labelled_studies(tmp_path_factory):
    """A studies folder with `tagged`, which labels layers 0 and 1, and its two halves."""
    home = tmp_path_factory.getbasetemp() / "labelled-studies"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROBING_STUDIES", str(home))
        if not home.exists():
            _fill_labelled(home)
        yield home


def _fill_labelled(home):
    graphs = [
        replace(graph, feats=tuple(_NUMBERS.get(tag, "_") for tag in graph.xpos))
        for graph in toy_graphs(60)
    ]
    options = {"workers": 1, "model": TINY_BERT}
    probing.run_study(graphs, home / "untagged", probes=["paper", "depth"], **options)
    shutil.copytree(home / "untagged", home / "tagged")
    options |= {"probes": "words", "properties": ["upos", "Number"]}
    probing.run_study(graphs, home / "tagged", layers=[0, 1], **options)
    probing.run_study(graphs, home / "tags-alone", layers=[1], **options)


def _copy(home, study, part, **changes):
    manifest = shutil.copytree(home / "tiny", home / study) / "manifest.json"
    content = json.loads(manifest.read_text())
    content[part] |= changes
    manifest.write_text(json.dumps(content))


def exact_analysis(reference, embedded=None, language="en"):
    """With no model: layer 0 embeds a left-to-right chain, and layer 1 the tree `embedded`."""
    words = reference.words
    identity = Probe.linear(np.eye(WIDTH), np.ones(WIDTH))
    weights = np.stack([identity.matrix] * 2)
    stack = ProbeStack((0, 1), weights, best_layer=1, test_uuas={}, fitted=(identity, identity))
    corpus = CorpusCard("toy", reference.kind, language, "ud", "", {}, 1, 1.0, 0)
    probes = ProbeSet(
        "exact", ModelCard("exact", "0", 2, WIDTH), corpus, {"paper": stack, "depth": stack}, ""
    )
    chain = Graph.from_heads(words, range(len(words)))
    vectors = np.stack([exact_embedding(tree, WIDTH) for tree in (chain, embedded or reference)])
    return read_vectors(Sentence.of(reference), probes, reference, vectors)
