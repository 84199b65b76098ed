"""The rows of CSV and TSV files, with their line numbers."""

from probing.corpus.table_rows import read_table


def table_of(text):
    return read_table(text, lambda names: "item" in names and "the_text" in names)


def test_a_row_keeps_the_line_on_which_it_starts():
    table = table_of('sep=;\nItem;The text\n1;"two\nlines"\n\n;\nItem;The text\n2\n3;a, b;\n')

    assert [(line, list(cells.values())) for line, cells in table.rows] == [
        (3, ["1", "two\nlines"]),
        (8, ["2", ""]),
        (9, ["3", "a, b"]),
    ]
    assert table.skipped == []


def test_a_faulty_row_takes_no_other_with_it():
    table = table_of('item,the_text\n1,"open\n2,fine\n3,a,b\n4,"a, b"\n')

    assert [line for line, _ in table.rows] == [3, 5]
    assert [line for line, _ in table.skipped] == [2, 4]


def test_a_tsv_without_quoting_keeps_its_quotes():
    table = table_of('item\tthe_text\n1\t"Hi," she said.\n2\t"Open\n3\tShut\n')

    assert [cells["the_text"] for _, cells in table.rows] == ['"Hi," she said.', '"Open', "Shut"]


def test_text_without_the_header_is_no_table():
    assert table_of("Owls hunt, and mice hide.\n") is None
