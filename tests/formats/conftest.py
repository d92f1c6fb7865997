import json

import pytest

from spacy_relclust.formats.inputs import ReadReport, read_records


@pytest.fixture
def report():
    return ReadReport()


@pytest.fixture
def read(tmp_path, report):
    """Write a file, from bytes, text or a list of JSON objects, and read its records."""

    def write_and_read(name, content, **options):
        if isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_records(path, report=report, **options))

    return write_and_read
