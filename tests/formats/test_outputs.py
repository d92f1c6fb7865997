import csv
import gzip
import json

import openpyxl
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_relclust.errors import RelclustError
from spacy_relclust.formats import workbook
from spacy_relclust.formats.excerpts import excerpts
from spacy_relclust.formats.outputs import check_output, write_records
from tests.markup import marked_json

TABLES = ["a.csv", "a.tsv", "a.csv.gz", "a.xlsx", "a.parquet"]
RECORD = marked_json(
    "It rained. Mr. Berg says [Norvik:ORG] was\r\nfounded by [Zoë Park:PERSON]. It grew.",
    [(1, 0, "founder_of")],
    id=7,
)
RECORD["relations"][0] |= {"score": 0.5, "cluster": None, "rule": "founder_of-1"}


def rows_of(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    if path.suffix == ".xlsx":
        sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(path)]
        return [dict(zip(rows[0], row, strict=True)) for rows in sheets for row in rows[1:]]
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8", newline="") as file:
        assert file.read(1) == "\ufeff", "Excel needs the mark"
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


@pytest.mark.parametrize("name", ["a.jsonl", "new/a.jsonl.gz"])
def test_json_lines_keep_everything(tmp_path, name):
    records = [RECORD, {"id": "b", "text": "a\u2028b", "note": "\ud83d"}]
    counts = write_records(iter(records), tmp_path / name)
    data = (tmp_path / name).read_bytes()
    lines = (gzip.decompress(data) if name.endswith(".gz") else data).decode().splitlines()
    assert [json.loads(line) for line in lines] == records
    assert (counts.documents, counts.relations) == (2, 1)


def test_standard_output(capsys):
    write_records([RECORD], "-")
    assert json.loads(capsys.readouterr().out) == RECORD


@pytest.mark.parametrize("name", TABLES)
def test_a_table_has_one_row_a_relation(tmp_path, name):
    write_records([RECORD, {"id": "b", "text": "Nothing."}], tmp_path / name)
    (row,) = rows_of(tmp_path / name)
    assert {key: str(value) for key, value in row.items() if value not in (None, "")} == {
        **{"head": "Zoë Park", "label": "founder_of", "tail": "Norvik", "document": "7"},
        **{"head_type": "PERSON", "tail_type": "ORG", "context": "was founded by"},
        **{"head_start": "48", "head_end": "56", "tail_start": "25", "tail_end": "31"},
        **{"score": "0.5", "rule": "founder_of-1"},
        "evidence": "Mr. Berg says Norvik was founded by Zoë Park.",
    }
    write_records([], tmp_path / name)
    assert rows_of(tmp_path / name) == []


def test_no_cell_runs_as_a_formula(tmp_path):
    markup = "[=1+1:SUM] \t-2+3;=4\x01 [+1 713 555 0100:PHONE]"
    record = marked_json(markup, [(0, 1, "\t@label()")], id="=id()")
    for name in "a.csv", "a.tsv", "a.xlsx":
        write_records([record], tmp_path / name)
    for name in "a.csv", "a.tsv":
        (row,) = rows_of(tmp_path / name)
        assert not any(
            part.startswith(tuple("=+-@")) for c in row.values() for part in c.split(";")
        )
        assert row["tail"] == "'+1 713 555 0100"
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active[2]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert (cells[0].value, cells[2].value) == ("=1+1", "+1 713 555 0100")


def test_a_full_sheet_continues_on_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 2)
    write_records([RECORD] * 5, tmp_path / "a.xlsx")
    assert [sheet.max_row for sheet in openpyxl.load_workbook(tmp_path / "a.xlsx")] == [3, 3, 2]


@pytest.mark.parametrize("name", [*TABLES, "a.jsonl", "a.graphml"])
def test_a_failure_leaves_the_old_file(tmp_path, name):
    def failing():
        yield RECORD
        raise KeyboardInterrupt

    (tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_records(failing(), tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "format", "message"),
    [
        ("a.xml", None, r"unknown output format.*\.graphml"),
        ("a.xlsx.gz", None, "unknown output format"),
        ("a.jsonl", "brat", "prodigy or label-studio"),
        ("a.csv", "label-studio", r"expects \.json"),
        (".", None, "is a folder"),
        ("file/a.csv", None, "cannot write"),
    ],
)
def test_a_bad_output_fails_early(tmp_path, name, format, message):
    (tmp_path / "file").touch()
    with pytest.raises(RelclustError, match=message):
        check_output(tmp_path / name, format)


PROSE = st.lists(st.sampled_from(["word", "Mr.", ". It", " ", "\n\n", "x" * 150])).map("".join)


@given(PROSE, PROSE, PROSE)
def test_evidence_holds_both_mentions_and_little_else(before, between, after):
    core = f"[Ada:A]{between}[Norvik:B]"
    (excerpt,) = excerpts([marked_json(before + core + after, [(1, 0, "r")])])
    assert excerpt.context == between
    assert 0 <= excerpt.tail["start"] - excerpt.start <= 200
    assert 0 <= excerpt.end - excerpt.head["end"] <= 200
    assert excerpt.text == excerpt.text.strip()
