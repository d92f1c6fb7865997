import gzip

import openpyxl
import pytest

from spacy_relclust import RelclustError
from spacy_relclust.entities.term_lists import read_term_list

TERMS = ["café extract", "Norvik, Inc.", "2,4-D"]
PLAIN = "\r\n".join(TERMS)
QUOTED = 'café extract{0}\r\n"Norvik, Inc."{0}\r\n\r\n"2,4-D"{0}\r\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", PLAIN.encode("utf-16")),
        ("a.txt.gz", gzip.compress(PLAIN.encode())),
        ("a.txt", PLAIN.replace("\n", "").encode("utf-8-sig")),
        ("a.csv", PLAIN.encode()),
        *(("a.CSV", QUOTED.format(end).encode("utf-8-sig")) for end in ("", ",", ";;", "\t")),
    ],
)
def test_a_list_as_editors_and_spreadsheets_save_it(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_term_list(tmp_path / name) == TERMS


def test_a_workbook_with_one_column(tmp_path):
    book = openpyxl.Workbook()
    book.create_sheet()
    for term in TERMS:
        book.active.append([None, term])
    book.save(path := tmp_path / "a.xlsx")
    assert read_term_list(path) == TERMS
    book.worksheets[1].append(["a note"])
    book.save(path)
    with pytest.raises(RelclustError, match="2 sheets"):
        read_term_list(path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"drug,dose\naspirin,5\n", "line 1: several columns"),
        ("a.csv", b"Norvik, Inc.;\nTessel;Oslo\n", "line 2: several columns"),
        ("a.txt", b"aspirin\t5\n", "line 1: several columns"),
        ("a.txt", "aspirin\ncafé".encode("cp1252"), "line 2: not UTF-8"),
        ("a.txt", "aspirin".encode("utf-16-le"), "not UTF-8"),
        ("a.txt.gz", gzip.compress(b"aspirin")[:-9], "a.txt.gz: Compressed file ended"),
        ("a.xlsx", b"aspirin", "cannot be read"),
    ],
)
def test_an_unclear_list_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(RelclustError, match=message):
        read_term_list(tmp_path / name)
