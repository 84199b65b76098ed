import json

import pytest

from probing.errors import ProbingError
from probing.interventions import blimp
from probing.interventions.pairs import Pair, read_suites

PAIR = {"sentence_good": "Owls  hunt.", "sentence_bad": "Owls hunts."}


def test_a_suite_is_named_by_its_uid_or_else_its_file(tmp_path):
    lines = [PAIR, PAIR | {"UID": "other", "one_prefix_method": False}]
    (tmp_path / "mine.jsonl").write_text("\r\n\r\n".join(map(json.dumps, lines)), "utf-16")
    assert read_suites([tmp_path]) == {
        "mine": [Pair("Owls hunt.", "Owls hunts.", by_prefix=None)],
        "other": [Pair("Owls hunt.", "Owls hunts.", by_prefix=False)],
    }


GOOD, BAD = 'Today, "the" fox is here.', 'Today, "the" fox are here.'
QUOTED = '"Today, ""the"" fox is here."', '"Today, ""the"" fox are here."'


@pytest.mark.parametrize(
    "text",
    [
        f"sentence_good,sentence_bad\n{QUOTED[0]},{QUOTED[1]}",
        f"\ufeffMy pairs;;\r\n;;\r\nid;Bad sentence;Good sentence\r\n1;{QUOTED[1]};{QUOTED[0]}\r\n",
        f"sen\twrong_sen\n{GOOD}\t{BAD}\n",
        f"id,source_sentence,target_sentence\n7,{QUOTED[0]},{QUOTED[1]}\n",
        json.dumps([{"good_sentence": GOOD, "bad_sentence": BAD}], indent=2),
        json.dumps({"good": GOOD, "bad": BAD, "UID": None, "uid": "not the suite"}),
        f"{GOOD}@@@{BAD}\n",
    ],
)
def test_every_layout_gives_the_same_pair(tmp_path, text):
    (tmp_path / "mine.txt").write_bytes(text.encode())
    notices = []
    assert read_suites([tmp_path / "mine.txt"], notices.append) == {"mine": [Pair(GOOD, BAD)]}
    assert notices == []


def test_a_table_gives_the_suite_and_the_method(tmp_path):
    (tmp_path / "mine.csv").write_text("good,bad,UID,one_prefix_method\na,b,x,TRUE\nc,d,,False\n")
    assert read_suites([tmp_path]) == {"x": [Pair("a", "b", True)], "mine": [Pair("c", "d", False)]}


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("good,bad", "not one JSON object"),
        ("[1]", "not one JSON object"),
        ('{"sentence_good": "Hi"}', "no `sentence_bad`"),
        ('{"first": "Hi"}', "it has 'first'"),
        (json.dumps(PAIR | {"sentence_bad": 1}), "`sentence_bad` holds no sentence"),
        (json.dumps(PAIR | {"sentence_bad": " "}), "`sentence_bad` holds no sentence"),
        (json.dumps(PAIR | {"sentence_bad": "\ud800"}), "broken character"),
        (json.dumps(PAIR | {"sentence_good": "a " * 201}), "201 words"),
    ],
)
def test_a_bad_line_is_skipped_with_its_number(tmp_path, line, named):
    file, notices = tmp_path / "mine.jsonl", []
    file.write_text(f"{json.dumps(PAIR)}\n{line}\n{json.dumps(PAIR)}\n")
    assert len(read_suites([file], notices.append)["mine"]) == 2
    [notice] = notices
    assert "mine.jsonl, line 2" in notice
    assert named in notice


def test_a_bad_item_of_an_array_is_located(tmp_path):
    file, notices = tmp_path / "mine.json", []
    file.write_text(json.dumps([PAIR, {"good": "Hi"}, PAIR], indent=2))
    assert len(read_suites([file], notices.append)["mine"]) == 2
    [notice] = notices
    assert "line 6: in item 2, there is a key `good` and no `bad`" in notice


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("sentence_good,other\na,b\n", "no `sentence_bad`"),
        ("Owls hunts.\nOwls hunt.\n", "which sentence is the good one"),
        ("good,bad,bad\na,b,c\n", "two columns"),
        ('[\n{"good": "a", "bad": "b"},\n{"good": "a" "bad"}]', "Line 3"),
    ],
)
def test_a_file_with_no_pair_is_refused_with_the_cause(tmp_path, text, named):
    (tmp_path / "mine.csv").write_text(text)
    with pytest.raises(ProbingError, match=named):
        read_suites([tmp_path / "mine.csv"])


def test_a_folder_reads_each_suite_once_and_names_what_it_skips(tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps(PAIR))
    (tmp_path / "a.csv").write_text("good,bad\nOwls hunt.,Owls hunts.\n")
    (tmp_path / "b.tsv").write_text("good\tbad\nx\ty\n")
    (tmp_path / "notes.txt").write_text("Made in May.")
    notices = []
    suites = read_suites([tmp_path], notices.append)
    assert suites == {"a": [Pair("Owls hunt.", "Owls hunts.")], "b": [Pair("x", "y")]}
    copy, other = notices
    assert "a.csv" in copy
    assert "notes.txt" in other


def test_files_of_one_name_in_inner_folders_are_different_suites(tmp_path):
    for language in ("deu", "eng"):
        (tmp_path / language).mkdir()
        (tmp_path / language / "data.tsv").write_text("sen\twrong_sen\nx\ty\n")
    assert list(read_suites([tmp_path])) == ["deu/data", "eng/data"]


def test_nothing_to_read_is_refused(tmp_path):
    (tmp_path / "empty.txt").touch()
    for place in (tmp_path, tmp_path / "empty.txt", tmp_path / "absent.jsonl"):
        with pytest.raises(ProbingError, match=place.name):
            read_suites([place])


def test_blimp_is_the_pinned_release(corpora, tmp_path, monkeypatch):
    suites = read_suites(blimp.fetch_blimp())
    assert {name: len(pairs) for name, pairs in suites.items()} == dict.fromkeys(blimp.SUITES, 1000)
    monkeypatch.setenv("PROBING_DATA", str(tmp_path))
    (tmp_path / "blimp").mkdir()
    (tmp_path / "blimp" / f"{next(iter(blimp.SUITES))}.jsonl").write_text(json.dumps(PAIR))
    with pytest.raises(ProbingError, match="checksum differs"):
        blimp.fetch_blimp()
