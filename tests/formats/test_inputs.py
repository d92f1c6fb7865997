import gzip
import io
import json
import subprocess
import sys
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_relclust.errors import RelclustError
from spacy_relclust.formats import source
from spacy_relclust.formats.inputs import read_records

LINES = '{"id": "a", "text": "Zoë met Ada.", "year": 2020}\n{"text": "Two\\r\\nlines\u2028"}\n'


def from_stdin(data, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return list(read_records("-", **options))


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", ["a.jsonl", "a.JSONL.gz"])
def test_json_lines_as_any_system_saves_them(read, encoding, ending, name):
    data = LINES.replace("\n", ending).encode(encoding)
    first, second = read(name, gzip.compress(data) if name.endswith(".gz") else data)
    assert (first.id, first.text, first.given["year"]) == ("a", "Zoë met Ada.", 2020)
    assert (second.id, second.text) == (f"{name}:2", "Two\r\nlines\u2028")
    assert second.origin.endswith(f"{name}:2")


def test_a_text_file_is_handed_over_unchanged(read):
    (record,) = read("a.txt", " Ada Park\r\nNorvik â€™\r\n\r\n")
    assert (record.id, record.text) == ("a.txt", " Ada Park\r\nNorvik â€™\r\n\r\n")


def test_another_encoding_is_named_and_never_guessed(read):
    data = "Ada\n“Zoë”".encode("cp1252")
    with pytest.raises(RelclustError, match=r"a\.txt:2: not UTF-8.*--encoding cp1252"):
        read("a.txt", data)
    assert read("a.txt", data, encoding="cp1252")[0].text == "Ada\n“Zoë”"
    with pytest.raises(RelclustError, match="unknown encoding"):
        read("a.txt", data, encoding="klingon")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": "b"\n', r"a\.jsonl:2: not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n\n{"body": "b"}', r"a\.jsonl:3: no \"text\".*--text-column"),
        ("a.jsonl", '{"text": "a"}\n[1]', r"a\.jsonl:2: expected an object"),
        ("a.jsonl", '{"text": "a"}'.encode("utf-16-le"), "UTF-16 with no byte order mark"),
        ("a.jsonl.gz", gzip.compress(LINES.encode())[:-12], r"a\.jsonl\.gz: cannot be read"),
        ("a.json", '[\n{"text": "a"},\n{"text" "b"}\n]', r"a\.json:3: not valid JSON"),
        ("a.json", '[{"text": "a"},', "never closed"),
        ("a.txt", bytes(range(256)), "binary"),
        ("a.png", b"", r"unknown file type.*\.jsonl"),
        *[
            (f"a.{x}", b"junk", "cannot be read")
            for x in ("xlsx", "pdf", "docx", "parquet", "spacy")
        ],
    ],
)
def test_bad_input_is_one_line_with_the_cause(read, name, content, message):
    with pytest.raises(RelclustError, match=message) as caught:
        read(name, content)
    assert "\n" not in str(caught.value)


def test_a_missing_input_fails_before_any_is_read(tmp_path):
    with pytest.raises(RelclustError, match="no such file"):
        read_records([tmp_path, tmp_path / "gone.txt"])


def test_gaps_and_duplicates_are_counted(read, report):
    lines = [
        '{"id": 1, "text": "a"}',
        "",
        '{"text": NaN}',
        '{"text": ""}',
        '{"id": 1, "text": "b"}',
    ]
    records = read("a.jsonl", "\n".join(lines))
    assert [(r.id, r.text) for r in records] == [(1, "a"), ("a.jsonl:4", ""), (1, "b")]
    assert list(report.counts.values()) == [1, 1, 1, 1]
    assert all(f"a.jsonl:{n})" in line for n, line in enumerate(report.lines(), 2))


@pytest.mark.parametrize(("name", "content"), [("a.jsonl", ""), ("a.json", "[]"), ("a.txt", " ")])
def test_an_empty_file_is_counted(read, report, name, content):
    assert read(name, content) == []
    assert report.counts == {"files with no text skipped": 1}


def test_named_fields_displace_nothing(read):
    row = {"key": 7, "id": "old", "body": "Ada", "text": "plain"}
    (record,) = read("a.jsonl", [row], text_column="body", id_column="key")
    assert (record.id, record.text) == (7, "Ada")
    assert (record.given["input_id"], record.given["input_text"]) == ("old", "plain")


def test_nothing_in_a_folder_ends_the_job(tmp_path, report):
    folder = fill(
        tmp_path / "docs",
        {
            "b.txt": b"B",
            "a/deep.md": b"A",
            "c.jsonl": b'{"text": "C"}\nbroken\n{"text": "D"}',
            "junk.txt": bytes(range(256)),
            "logo.png": b"\x89PNG",
            "torn.pdf": b"%PDF-1.4",
            ".hidden.txt": b"no",
            ".git/notes.txt": b"no",
            "~$lock.docx": b"no",
            "run/run.sqlite": b"",
            "run/rules.jsonl": b'{"text": "no"}',
        },
    )
    (folder / "a" / "loop").symlink_to(folder)
    (folder / "gone.txt").symlink_to(folder / "nowhere")
    assert [(r.id, r.text) for r in read_records(folder, report=report)] == [
        ("docs/a/deep.md", "A"),
        ("docs/b.txt", "B"),
        ("docs/c.jsonl:1", "C"),
        ("docs/c.jsonl:3", "D"),
    ]
    assert report.counts == {"files skipped": 4, "bad rows skipped": 1}
    assert all(name in str(report.names) for name in ("junk", "logo", "torn", "gone", "c.jsonl:2"))
    with pytest.raises(RelclustError, match="is a run"):
        list(read_records(folder / "run"))


def test_a_jobs_own_output_in_the_folder_is_not_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "a.jsonl", "out.jsonl":
        (tmp_path / name).write_text('{"text": "Ada left."}')
    assert [r.id for r in read_records(tmp_path, exclude=["out.jsonl"])] == [
        f"{tmp_path.name}/a.jsonl:1"
    ]


def test_one_bad_document_among_several_named_is_skipped(tmp_path, report):
    fill(tmp_path, {"a.txt": b"A", "b.txt": b"\0\1\2"})
    assert [r.text for r in read_records(sorted(tmp_path.iterdir()), report=report)] == ["A"]
    assert report.counts == {"files skipped": 1}


def test_files_of_one_name_get_different_ids(tmp_path):
    fill(tmp_path, {"x/a.txt": b"A", "y/a.txt": b"B"})
    assert len({r.id for r in read_records([tmp_path / "x/a.txt", tmp_path / "y/a.txt"])}) == 2


@pytest.mark.parametrize(
    "data",
    [
        b'{"text": "Ada left."}\n',
        gzip.compress(b'{"text": "Ada left."}'),
        b'[\n {"text": "Ada left."}\n]',
        b"id;text\r\n1;Ada left.\r\n",
        b"Message-ID: <1@example.com>\n\nAda left.",
        "Ada left.".encode("utf-16"),
    ],
)
def test_standard_input_is_recognised(data):
    assert [record.text for record in from_stdin(data)] == ["Ada left."]


@pytest.mark.parametrize(
    "content",
    [
        '{"count": 2, "tags": ["x"], "articles": [{"text": "a"}, {"text": "b"}]}',
        '{\n"text": "a"\n}\n{\n"text": "b"\n}',
        '{"text": "a"}\n{"text": "b"}',
        '["a", "b"]',
    ],
)
def test_shapes_of_json(read, content):
    assert [record.text for record in read("a.json", content)] == ["a", "b"]


@given(
    st.lists(
        st.fixed_dictionaries({"text": st.text(), "n": st.none() | st.integers()}), min_size=1
    ),
    st.sampled_from([None, 1, "lines"]),
    st.sampled_from(["utf-8", "utf-16"]),
    st.booleans(),
    st.integers(1, 9),
)
def test_json_does_not_depend_on_where_chunks_end(rows, indent, encoding, escaped, size):
    if indent == "lines":
        text = "\r\n".join(json.dumps(row, ensure_ascii=escaped) for row in rows)
    else:
        text = json.dumps(rows, indent=indent, ensure_ascii=escaped)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source, "_CHUNK_BYTES", size)
        assert [record.given for record in from_stdin(text.encode(encoding))] == rows


@pytest.mark.parametrize(
    ("name", "opening", "row"),
    [
        ("a.jsonl", "", '{"text": "a"}\n'),
        ("a.json", "[", '{"text": "a"},'),
        ("a.csv", "text\n", "a\n"),
    ],
)
def test_records_come_before_the_end_is_read(tmp_path, name, opening, row):
    (tmp_path / name).write_bytes((opening + row * 50_000).encode() + b"\xff")
    assert len(list(islice(read_records(tmp_path / name), 3))) == 3


def test_a_missing_library_gives_the_install_command(read, monkeypatch):
    monkeypatch.delitem(sys.modules, "spacy_relclust.formats.pdf", raising=False)
    monkeypatch.setitem(sys.modules, "pypdf", None)
    with pytest.raises(RelclustError, match=r'pypdf.*pip install "\.\[documents\]"'):
        read("a.pdf", b"")


def test_text_and_json_lines_need_no_heavy_import(tmp_path):
    fill(tmp_path, {"a.txt": b"A", "b.jsonl": b'{"text": "B"}'})
    code = (
        "import sys; from spacy_relclust.formats import inputs, outputs;"
        "outputs.write_records((r.to_json() for r in inputs.read_records(sys.argv[1])), '-');"
        "print({'spacy', 'numpy', 'openpyxl', 'pyarrow', 'bs4', 'pypdf'} & set(sys.modules))"
    )
    lines = subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).splitlines()
    assert [json.loads(line)["text"] for line in lines[:2]] == ["A", "B"]
    assert lines[2] == "set()"
