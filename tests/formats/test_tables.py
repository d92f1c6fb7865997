import csv
import io
import json
from datetime import datetime
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from spacy_relclust.errors import RelclustError
from spacy_relclust.record import Entity

TEXTS = ['Zoë Park said "no", twice; then left.', "Tom Berg joined Norvik.\r\nHe stayed, too."]


def table(header=("id", "text", "year"), above=(), separator=","):
    file = io.StringIO()
    rows = [*above, header, ("a", TEXTS[0], 2020), (), ("b", TEXTS[1], "")]
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("column", ["text", " Text ", "body", "story"])
@pytest.mark.parametrize("above", [[], [["Press clippings, 2020"], []], [["Details", "", "When"]]])
def test_separator_header_and_text_column_are_found(read, separator, column, above):
    records = read("a.csv", table(("ID", column, "year"), above, separator).encode("utf-8-sig"))
    assert [(r.id, r.text, r.given["year"]) for r in records] == [
        ("a", TEXTS[0], "2020"),
        ("b", TEXTS[1], None),
    ]


@pytest.mark.parametrize("separator", ";\t|")
@pytest.mark.parametrize("last", ["Bo Lind, of Oslo, runs it.", '"""No,"" said Bo Lind."'])
def test_commas_in_the_prose_are_not_the_separator(read, separator, last):
    first = "Ada Park founded Norvik, a firm, in Oslo."
    records = read("a.csv", f"ID;Story\n1;{first}\n2;{last}\n".replace(";", separator))
    assert [r.id for r in records] == ["1", "2"]
    assert records[0].text == first


def test_excels_unicode_text_and_separator_line(read):
    for name in "a.tsv", "a.txt":
        assert [r.text for r in read(name, table(separator="\t").encode("utf-16"))] == TEXTS
    records = read("a.csv", "sep=;\r\n" + table(separator=";"))
    assert [r.origin.rpartition(":")[2] for r in records] == ["3", "5"]


def test_tsv_from_a_program_has_no_quoting(read):
    records = read("a.tsv", 'id\ttext\n1\t"No," said Ada.\n2\t"Never\n')
    assert [r.text for r in records] == ['"No," said Ada.', '"Never']


@pytest.mark.parametrize("column", ["text", "Story"])
def test_one_column_needs_no_quotes(read, column):
    texts = ["Ada paid 1,200 for all of it.", "Ada Park, of Norvik, left.", "Tom left; Bo stayed."]
    records = read("a.csv", '{}\n{}\n{}\n"{}"\n'.format(column, *texts))
    assert [r.text for r in records] == texts


def test_the_value_text_is_not_a_header(read, report):
    (record,) = read(
        "a.csv", "id,type,story\n1,text,Ada Park left Norvik today.\n2,image,\n3,image,\n"
    )
    assert record.text == "Ada Park left Norvik today."
    assert 'read "story"' in report.lines()[0]


def test_a_large_cell_and_columns_named_like_record_fields(read):
    (record,) = read("a.csv", f"text,tokens,entities\n{'a ' * 100_000},5,Ada\n")
    assert (len(record.text), record.tokens, record.entities) == (200_000, None, None)
    assert (record.given["input_tokens"], record.given["input_entities"]) == ("5", "Ada")


def test_rows_that_are_not_read_are_counted(read, report):
    records = read("a.csv", "Title\nid,text\n1,a\n,\n2,\nid,text\n3,b\n")
    assert [r.text for r in records] == ["a", "b"]
    assert sorted(names[0][-1] for names in report.names.values()) == ["1", "4", "5", "6"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("claim,reply\nAda left the firm,No she did not\n", {}, "cannot tell.*--text-column"),
        ("1,Ada Park left Norvik.\n2,Tom Berg joined it.\n", {}, "looks like data"),
        ("id,text\n1,a\n2,Ada, of Norvik\n", {}, r"a\.csv:3: the row has 3 cells"),
        ('id,text\n1,a\n2,"Ada\n3,b\n', {}, r"a\.csv:3: a quote is not closed"),
        ("id,text\n1,a\n", {"text_column": "body"}, r"no column \"body\" among \['id', 'text'\]"),
        ("id,text\n1,a\n", {"id_column": "key"}, "--id-column"),
        ("", {}, "empty"),
    ],
)
def test_an_unclear_table_is_refused(read, content, options, message):
    with pytest.raises(RelclustError, match=message):
        read("a.csv", content, **options)


def test_sheets_with_the_text_column_are_read(read, report):
    data = workbook(
        About=[["Notes"], ["Exported by the press office on Monday"]],
        May=[
            ["Title"],
            ["id", "text", "day"],
            [1.0, "A_x000D_\nB", datetime(2020, 5, 1)],
            [2, 1984],
        ],
        June=[["text"], ["C"]],
        Blank=[],
        hidden=[["text"], ["no"]],
    )
    records = read("a.xlsx", data)
    assert [(r.id, r.text) for r in records] == [(1, "A\r\nB"), (2, "1984"), ("a.xlsx#June:2", "C")]
    assert records[0].given["day"] == "2020-05-01T00:00:00"
    assert report.counts["sheets skipped"] == 3


def test_parquet_keeps_entities_and_gives_json_values(read):
    columns = {
        "text": ["Ada left.", "Tom left."],
        "entities": [[{"start": 0, "end": 3, "label": "PERSON"}], None],
        "exhaustive": [True, None],
        "seen": pa.array([1, None], pa.timestamp("ns")),
        "price": [Decimal("1.50"), None],
        "score": [float("nan"), 0.5],
    }
    pq.write_table(pa.table(columns), file := io.BytesIO())
    first, second = read("a.parquet", file.getvalue())
    assert (first.id, first.entities) == ("a.parquet:1", (Entity(0, 3, "PERSON"),))
    assert second.entities is None
    given = json.loads(json.dumps(first.given, allow_nan=False))
    assert (given["seen"], given["price"], given["score"]) == ("1970-01-01T00:00:00", "1.50", None)
