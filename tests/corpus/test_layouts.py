"""CoNLL files as other tools write them."""

import bz2
import gzip

import pytest

from probing.corpus.formats import read_file, read_graphs
from probing.corpus.reading import decode
from probing.errors import ProbingError

WORDS, EDGES = ("Owls", "hunted"), ((1, 0, "nsubj"),)


def tabbed(*rows):
    return "".join((row if row[:1] in "#<" else "\t".join(row.split())) + "\n" for row in rows)


PLAIN = tabbed("1 Owls owl NOUN NNS _ 2 nsubj _ _", "2 hunted hunt VERB VBD _ 0 root _ _", "")
LAYOUTS = {
    "ten in another order": tabbed(
        "# global.columns = ID LEMMA FORM UPOS XPOS FEATS DEPREL HEAD MISC NE",
        "1 owl Owls NOUN _ _ nsubj 2 _ O",
        "2 hunt hunted VERB _ _ root 0 _ O",
    ),
    "eleven": tabbed(
        "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC MY:TAG",
        "1 Owls owl NOUN _ _ 2 nsubj _ _ *",
        "2 hunted hunt VERB _ _ 0 root _ _ *",
    ),
    "four, declared in a header": tabbed(
        "# global.columns = FORM ID HEAD DEPREL", "", "Owls 1 2 nsubj", "hunted 2 0 root"
    ),
    "CoNLL-X cut short": tabbed("1 Owls owl N NNS _ 2 nsubj", "2 hunted hunt V VBD _ 0 root"),
    "CoNLL-2009": tabbed(
        "1 Owls owl owl NNS NNS _ _ 2 0 nsubj root _ _ A0",
        "2 hunted hunt hunt VBD VBD _ _ 0 1 root dep Y hunt.01 _",
    ),
    "CoreNLP": tabbed("1 Owls owl NNS O 2 nsubj", "2 hunted hunt VBD O 0 ROOT"),
    "in tags": f'<text>\n<p>\n<s id="a">\n{PLAIN.strip()}\n</s>\n',
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_gives_the_same_tree_in_every_sentence(name):
    text = LAYOUTS[name]
    rows = text.partition("\n")[2] if text.startswith("#") else text
    reading = read_graphs(f"{text}\n{rows}")
    assert reading.skipped == []
    assert [(graph.words, graph.edges) for graph in reading.graphs] == [(WORDS, EDGES)] * 2
    assert reading.graphs[0].origin == ("parser" if name == "CoreNLP" else "gold")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (PLAIN.replace("\t_\n", "\t_\t*\n"), "global.columns"),
        (tabbed("1 Owls 2 nsubj", "2 hunted 0 root"), "global.columns"),
        (tabbed("1 Owls owl N NNS _ 2 nsubj", "2 hunted hunt V VBD _ 0 root _ _"), "8 columns"),
        (tabbed("# global.columns = ID LEMMA HEAD", "1 owl 0"), "no FORM column"),
        (tabbed("# global.columns = ID FORM HEAD", "1 Owls 7"), "Column 3 takes"),
        (PLAIN.replace("Owls", "_").replace("hunted", "_"), "every word is _"),
        (tabbed("1 Owls _ NOUN _ _ 0 _ _ _", "2 hunt _ VERB _ _ 1 _ _ _"), "has no tree"),
        (PLAIN.replace("Owls\towl\tNOUN", " \t \tSPACE"), "SPACE token"),
        (tabbed("1 Go _ VB VB _ 0 ROOT _ _", "2 now _ RB RB _ 0 ROOT _ _"), "both roots"),
    ],
)
def test_what_holds_no_usable_tree_is_skipped_with_its_cause(text, reason):
    reading = read_graphs(text)
    assert (reading.graphs, len(reading.skipped)) == ([], 1)
    assert reason in reading.skipped[0].reason
    assert "with tabs" not in reading.skipped[0].reason


def test_an_unlabelled_tree_and_a_labelled_chain_are_trees():
    unlabelled = PLAIN.replace("nsubj", "_").replace("root", "_")
    chain = tabbed("1 Go _ VERB _ _ 0 root _ _", "2 home _ ADV _ _ 1 advmod _ _")
    assert len(read_graphs(unlabelled + chain).graphs) == 2


def test_loose_punctuation_in_conllx_hangs_from_the_root_and_is_not_scored():
    text = tabbed(
        "1 „ _ $( $( _ 0 -- _ _",
        "2 Eulen _ NN NN _ 3 SB _ _",
        "3 jagen _ VVFIN VVFIN _ 0 ROOT _ _",
        "4 , _ $, $, _ 3 -- _ _",
        "5 ! _ IP IP _ 0 ROOT _ _",
    )
    (graph,) = read_graphs(text).graphs
    assert (graph.root, {edge.head for edge in graph.edges}) == (2, {2})
    assert graph.punctuation().tolist() == [True, False, False, True, True]


def test_a_generator_speaks_for_the_rest_of_its_file_unless_a_sentence_says_otherwise():
    text = f"{PLAIN}# generator = a parser\n\n{PLAIN}{PLAIN}# tree_origin = gold\n{PLAIN}"
    origins = [graph.origin for graph in read_graphs(text).graphs]
    assert origins == ["gold", "parser", "parser", "gold"]


def test_gzip_is_read_from_disk_and_other_archives_are_named(tmp_path):
    packed = gzip.compress(PLAIN.encode())
    (path := tmp_path / "trees").write_bytes(packed)
    assert read_file(path).graphs[0].words == WORDS
    with pytest.raises(ProbingError, match="is a gzip archive"):
        decode(packed, "an upload")
    for content, message in [(packed[:-9], "damaged gzip"), (bz2.compress(b"1"), "bzip2")]:
        path.write_bytes(content)
        with pytest.raises(ProbingError, match=message):
            read_file(path)
