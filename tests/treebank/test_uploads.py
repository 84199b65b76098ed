import gc

import pytest

from probing.corpus.formats import read_graphs
from probing.errors import ProbingError
from probing.figures.across import picture_svg
from probing.figures.treebank import gold_pictures
from probing.hosting import Permissions
from probing.sentence.sentences import read_sentences
from probing.server import pacing, uploads
from probing.server.uploads import Upload, inspect_uploads
from probing.treebank.uploads import uploaded_bank, uploaded_sentences
from tests.sentence_support import AMR, BARE_AMR, CONLLU
from tests.support import toy_conllu
from tests.treebank.support import bank_of

ALIGNED = "# ::tok Owls hunt\n(h / hunt-01~e.1 :ARG0 (o / owl))\n"


@pytest.mark.parametrize("text", [toy_conllu(5), ALIGNED])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.strip().replace("\n", "\r").replace("\t", " ").encode(),
    ],
)
def test_a_file_saved_in_any_way_gives_the_readers_graphs(text, saved):
    bank = uploaded_bank("mine", saved(text))
    assert [bank.graph(place) for place in range(len(bank))] == read_graphs(text).graphs


def test_a_bad_sentence_is_counted_with_its_line():
    bank = bank_of(CONLLU + CONLLU.replace("\t0\t", "\t1\t") + CONLLU)
    assert len(bank) == 2
    assert [(one["line"], "cycle" in one["reason"]) for one in bank.skipped] == [(6, True)]
    assert bank.source(1) == "mine.conllu, line 11"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "no sentence"),
        (b"Owls hunt.", "Line 1.*none of CoNLL-U"),
        (b"Zo\xeb", "line 1.*UTF-8"),
    ],
)
def test_a_file_with_nothing_to_read_is_refused(content, reason):
    with pytest.raises(ProbingError, match=f"mine.*{reason}"):
        uploaded_bank("mine", content)


def test_our_alignment_never_passes_for_the_banks_own():
    bank = bank_of(f"{AMR}\n{ALIGNED}\n{BARE_AMR}\n")
    assert [bank.sentence(place).alignment for place in range(3)] == ["aligner", "given", "given"]
    for place in range(3):
        [reopened] = read_sentences(bank.notation(place)).sentences
        assert reopened.aligned().alignment == bank.sentence(place).alignment
        assert reopened.aligned().graph.nodes == bank.graph(place).nodes


def test_a_files_name_gives_its_language():
    assert bank_of(CONLLU, "de_gsd-ud-dev.conllu").language == "de"


def as_sentences(text):
    file = uploaded_sentences("mine", text.encode())
    if isinstance(file.content, ProbingError):
        raise file.content
    return file


def as_corpus(text):
    return inspect_uploads([Upload("mine", text.encode())])


def share(monkeypatch):
    monkeypatch.setattr(uploads, "current_permissions", lambda: Permissions(shared=True))


@pytest.mark.parametrize("read", [bank_of, as_sentences, as_corpus])
def test_a_shared_server_takes_less_on_every_page_and_rests_after_each(monkeypatch, read):
    monkeypatch.setattr(uploads, "SHARED_UPLOAD_SENTENCES", 3)
    monkeypatch.setattr(uploads, "SHARED_UPLOAD_BYTES", 5000)
    monkeypatch.setattr(pacing.time, "sleep", (rests := []).append)
    texts = toy_conllu(4), CONLLU + "#" * 5000
    assert all(map(read, texts))
    assert not rests
    share(monkeypatch)
    for text in texts:
        with pytest.raises(ProbingError, match="server's limit"):
            read(text)
    assert read(CONLLU)
    assert len(rests) == 2  # a file that is too large is not read at all


@pytest.mark.parametrize("first", [bank_of, as_sentences])
@pytest.mark.parametrize("second", [bank_of, as_sentences])
def test_uploads_share_a_bounded_room_and_give_it_back(monkeypatch, first, second):
    share(monkeypatch)
    monkeypatch.setattr(uploads, "_held", type(uploads._held)())
    kept = first(toy_conllu(3))
    monkeypatch.setattr(uploads, "SHARED_ROOM_BYTES", uploads._held[kept])
    with pytest.raises(ProbingError, match="no room"):
        second(CONLLU)
    del kept
    gc.collect()
    assert second(CONLLU)


def test_prose_that_is_too_long_to_show_is_not_kept():
    assert as_sentences("Owls hunt.").content == "Owls hunt."
    with pytest.raises(ProbingError, match="over the limit of 20,000"):
        as_sentences("owl " * 6000)


def test_an_exported_parser_tree_does_not_pass_for_gold():
    bank = bank_of(f"# tree_origin = parser\n{CONLLU}")
    assert "Parser&#x27;s tree" in picture_svg(gold_pictures(bank.graph(0))[0])
    assert bank.notation(0).startswith("# tree_origin = parser")
