"""Tables give every row, or name the one that they cannot."""

import openpyxl
import pytest
import xlwt
from reading.writers import ods, ods_cell
from support import stylo

from stylotools import api


def labelled(path):
    return [(each.get("author"), each["text"]) for each in api.read(path)]


def test_a_merged_author_labels_each_of_its_rows(tmp_path):
    book, old = openpyxl.Workbook(), xlwt.Workbook()
    sheet = old.add_sheet("A")
    for number, row in enumerate([["author", "text"], ["Ann", "One."], [None, "Two."], [None, "Three."]]):
        book.active.append(row)
        sheet.write(number, 1, row[1])
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "a.xlsx")
    sheet.write(0, 0, "author")
    sheet.write_merge(1, 2, 0, 0, "Ann")
    old.save(tmp_path / "a.xls")
    firsts = [
        ods_cell("author"),
        ods_cell("Ann", "table:number-rows-spanned='2'"),
        "<table:covered-table-cell/>",
        ods_cell(""),
    ]
    (tmp_path / "a.ods").write_bytes(ods(*map(str.__add__, firsts, map(ods_cell, ["text", "One.", "Two.", "Three."]))))
    assert labelled(tmp_path) == [("Ann", "One."), ("Ann", "Two."), (None, "Three.")] * 3


def test_bad_rows_and_unread_sheets_are_named(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.active.append(["Hi _xD83D__xDE00_"])
    book.active["XFD2"].font = openpyxl.styles.Font(bold=True)
    for name, rows in {"May": [["text"], ["#NAME?"], ["=A1"]], "June": [["essay"], ["Lost?"]], "Blank": []}.items():
        for row in rows:
            (book[name] if name in book else book.create_sheet(name)).append(row)
    book.save(tmp_path / "a.xlsx")
    result = stylo("read", tmp_path / "a.xlsx", status=3)
    assert result.record["text"] == "Hi 😀"
    for words in ("sheet 'May', row 2: a cell holds the error #NAME?", "no saved value", "'text' on sheet 'June'"):
        assert words in result.stderr


@pytest.mark.parametrize(
    ("rows", "meant"),
    [
        ('A\t"Go, he said.\nB\tNo.\nC\tYes."\n', [("A", '"Go, he said.'), ("B", "No."), ("C", 'Yes."')]),
        ('A\t"One.\n\tTwo ""a""."\nB\tNo.\n', [("A", 'One.\n\tTwo "a".'), ("B", "No.")]),
    ],
)
def test_a_quotation_mark_in_a_tsv_swallows_no_row(tmp_path, rows, meant):
    (tmp_path / "a.tsv").write_text("author\ttext\n" + rows)
    assert labelled(tmp_path / "a.tsv") == meant


def test_a_very_wide_table_is_read(tmp_path):
    columns = ",".join(map(str, range(100_000)))
    (tmp_path / "a.csv").write_text(f"text,{columns}\nWords.,{columns}\n")
    assert next(api.read(tmp_path / "a.csv"))["99999"] == "99999"
