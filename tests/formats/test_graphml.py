from xml.etree import ElementTree

import pytest

from spacy_relclust.formats.outputs import write_records
from tests.markup import marked_json


def document(*mentions, label="in"):
    """Each mention is related to Oslo."""
    markup = "[Oslo:GPE]: " + ", ".join(f"[{mention}]" for mention in mentions)
    return marked_json(markup, [(n, 0, label) for n in range(1, len(mentions) + 1)], id="d")


def graph(records, path):
    write_records(records, path)
    root = ElementTree.parse(path).getroot()
    names = {key.get("id"): key.get("attr.name") for key in root.findall("{*}key")}

    def values(element):
        return element.attrib | {names[data.get("key")]: data.text for data in element}

    nodes = {node.get("id"): values(node) for node in root.findall(".//{*}node")}
    return [values(e) | {"head": nodes[e.get("source")]} for e in root.findall(".//{*}edge")]


@pytest.mark.parametrize(
    ("documents", "expected"),
    [
        ([["Ada Park:PERSON", "Ms. Park's:PERSON"]], {"Ada Park": 2}),
        ([["Ada M. Park:PERSON", "Ada Park:PERSON", "Park:PERSON"]], {"Ada M. Park": 3}),
        ([["Ada Park:PERSON"], ["Park:PERSON"]], {"Ada Park": 2}),
        ([["Norvik Shipping Inc.:ORG", "Norvik:ORG"]], {"Norvik Shipping Inc.": 2}),
        ([["Norvik Corp.:ORG"], ["NORVIK CORPORATION:ORG"], ["Norvik:ORG"]], {"Norvik Corp.": 3}),
        ([["the Bureau of Sea Trade:ORG"], ["B.S.T.:ORG"]], {"the Bureau of Sea Trade": 2}),
        ([["713-555-0100:PHONE"], ["(713) 555 0100:PHONE"]], {"713-555-0100": 2}),
        # The same document comes first; where it does not say, nothing is guessed.
        (
            [["Ada Park:PERSON", "Park:PERSON"], ["Ben Park:PERSON"], ["Park:PERSON"]],
            {"Ada Park": 2, "Ben Park": 1, "Park": 1},
        ),
        (
            [["Ada Park:PERSON", "Park:PERSON"]] * 3
            + [["Ada Park:PERSON", "Ben Park:PERSON", "Park:PERSON"]],
            {"Ada Park": 7, "Ben Park": 1, "Park": 1},
        ),
        (
            [["Sea Union:ORG", "SU:ORG"]] * 3 + [["Steel Union:ORG"], ["SU:ORG"]],
            {"Sea Union": 7, "Steel Union": 1},
        ),
        ([["Ada Park:PERSON"]] + [["Park:PERSON"]] * 3, {"Ada Park": 1, "Park": 3}),
        ([["Ada Norvik:PERSON", "Norvik:ORG"]], {"Ada Norvik": 1, "Norvik": 1}),
        (
            [["Senate Trade Committee:ORG", "Senate:ORG"]],
            {"Senate Trade Committee": 1, "Senate": 1},
        ),
        ([["Arctic Trade Company:ORG", "Atc:ORG"]], {"Arctic Trade Company": 1, "Atc": 1}),
        ([["Norvik Inc:ORG", "Norvik Ltd:ORG"]], {"Norvik Inc": 1, "Norvik Ltd": 1}),
    ],
)
def test_mentions_merge_only_where_unambiguous(tmp_path, documents, expected):
    records = [document(*mentions) for mentions in documents]
    edges = graph(records, tmp_path / "a.graphml")
    assert {edge["head"]["label"]: int(edge["count"]) for edge in edges} == expected
    write_records(reversed(records), tmp_path / "b.graphml")
    assert (tmp_path / "a.graphml").read_bytes() == (tmp_path / "b.graphml").read_bytes()


def test_a_unit_does_not_join_its_parent(tmp_path):
    record = marked_json("[Norvik Bank:ORG], a unit of [Norvik:ORG]", [(0, 1, "unit_of")])
    (edge,) = graph([record], tmp_path / "a.graphml")
    assert edge["source"] != edge["target"]


def test_evidence_is_counted_and_text_stays_text(tmp_path):
    name = "<b>A&B\x01:ORG"
    planned = document(name)
    planned["relations"][0]["status"] = "planned"
    records = [document(name, name), document(name), planned, document(name, label=None)]
    plain, later = graph(records, tmp_path / "a.graphml")
    assert (plain["count"], plain["documents"]) == ("3", "2")
    assert plain["evidence"] == "Oslo: <b>A&B\ufffd"
    assert (later["count"], later["status"]) == ("1", "planned")
    notes = write_records(records, tmp_path / "a.graphml").notes
    assert "rejected candidates left out of the graph: 1" in notes
