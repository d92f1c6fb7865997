import json

import pytest
from spacy.tokens import DocBin

from spacy_relclust.errors import RelclustError
from spacy_relclust.formats.inputs import read_records
from spacy_relclust.formats.outputs import write_records
from tests.markup import BLANK, marked_doc, marked_json

TEXT = "Ada Park founded Norvik."
FOUNDED = [("Ada Park", "founder_of", "Norvik")]
TOKENS = [
    {"text": t.text, "start": t.idx, "end": t.idx + len(t), "id": t.i, "ws": bool(t.whitespace_)}
    for t in BLANK(TEXT)
]
ADA = {"start": 0, "end": 8, "token_start": 0, "token_end": 1, "label": "PERSON"}
NORVIK = {"start": 17, "end": 23, "token_start": 3, "token_end": 3, "label": "ORG"}


def triples(record):
    names = [record.text[entity.start : entity.end] for entity in record.entities]
    return [(names[pair.head], pair.label, names[pair.tail]) for pair in record.relations]


def prodigy_task(**changes):
    relation = {
        "head": 1,
        "child": 3,
        "head_span": ADA,
        "child_span": NORVIK,
        "label": "founder_of",
    }
    task = {"text": TEXT, "tokens": TOKENS, "spans": [ADA, NORVIK], "relations": [relation]}
    return task | {"answer": "accept"} | changes


def studio_task(text=TEXT, shift=0, **relation):
    result = [
        {"id": name, "type": "labels", "from_name": "label", "to_name": "text"}
        | {"value": {"start": a + shift, "end": b + shift, "text": TEXT[a:b], "labels": [name]}}
        for name, a, b in (("PERSON", 0, 8), ("ORG", 17, 23))
    ]
    link = {"type": "relation", "from_id": "PERSON", "to_id": "ORG", "labels": ["founder_of"]}
    return {
        "id": 5,
        "data": {"text": text},
        "annotations": [{"result": [link | relation, *result]}],
    }


def doccano_fields(shift=0):
    return {
        "entities": [
            {"id": 9, "label": "ORG", "start_offset": 17 + shift, "end_offset": 23 + shift},
            {"id": 4, "label": "PERSON", "start_offset": shift, "end_offset": 8 + shift},
        ],
        "relations": [{"id": 1, "from_id": 4, "to_id": 9, "type": "founder_of"}],
    }


BY_TOKEN = [{"head": 1, "child": 3, "label": "founder_of"}]


@pytest.mark.parametrize(
    "row",
    [
        prodigy_task(),
        prodigy_task(relations=BY_TOKEN),
        # Prodigy's token_end is inclusive.
        prodigy_task(
            relations=BY_TOKEN,
            spans=[{k: s[k] for k in ("token_start", "token_end", "label")} for s in (ADA, NORVIK)],
        ),
        studio_task(),
        studio_task(direction="left", from_id="ORG", to_id="PERSON"),
        studio_task(f"🚢🚢 {TEXT}", shift=3),
        studio_task(f"🚢🚢 {TEXT}", shift=5),
        studio_task() | {"data": {"url": "a", "story": TEXT}},
        {"text": TEXT, **doccano_fields(), "Comments": []},
        {"data": TEXT, "label": doccano_fields()},
        {"text": f"🚢 {TEXT}", **doccano_fields(shift=3)},
        {"text": f"Hi\r\n\r\n{TEXT}", **doccano_fields(shift=4)},
    ],
)
@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_each_tool_gives_the_same_labels(read, row, name):
    (record,) = read(name, json.dumps([row] if name == "a.json" else row))
    assert triples(record) == FOUNDED
    assert [entity.label for entity in record.entities] == ["PERSON", "ORG"]
    assert record.exhaustive


@pytest.mark.parametrize(
    "row", [{"text": TEXT, "label": [[0, 8, "PERSON"]]}, {"text": TEXT, "spans": [ADA]}]
)
def test_entities_alone_say_nothing_of_relations(read, row):
    (record,) = read("a.jsonl", [row])
    assert (len(record.entities), record.exhaustive) == (1, False)


def test_ordinary_fields_are_not_taken_for_a_tool(read):
    row = {"text": TEXT, "label": "news", "labels": [1, 2], "answer": "reject", "data": {"a": 1}}
    (record,) = read("a.jsonl", [row])
    assert (record.given, record.entities) == (row, None)


def test_tasks_that_hold_no_verdict_give_no_labels(read, report):
    cancelled = studio_task()
    cancelled["annotations"][0]["was_cancelled"] = True
    rows = [prodigy_task(answer="reject"), prodigy_task(answer="ignore"), cancelled]
    (record,) = read("a.jsonl", rows)
    assert (record.relations, record.exhaustive) == ((), False)
    assert list(report.counts.values()) == [2, 1]


def test_label_studio_links_both_ways_and_without_a_name(read):
    (record,) = read("a.jsonl", [studio_task(direction="bi", labels=[])])
    assert triples(record) == [("Ada Park", "related", "Norvik"), ("Norvik", "related", "Ada Park")]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (studio_task(f"So {TEXT}"), "should be 'Ada Park' but is 'So Ada P'"),
        (prodigy_task(relations=[{"child": 1}]), "Prodigy's format.*head"),
    ],
)
def test_damaged_tasks_name_their_line(read, row, message):
    with pytest.raises(RelclustError, match=rf"a\.jsonl:2: .*{message}"):
        read("a.jsonl", [prodigy_task(), row])


def test_brat_is_read_once_however_it_is_named(tmp_path, report):
    (tmp_path / "a.txt").write_bytes(b"Hi\r\nAda M. Park founded Norvik.")
    (tmp_path / "a.ann").write_bytes(
        b"R1\tfounder_of Arg1:T1 Arg2:T2\t\r\nT1\tPERSON 4 7;11 15\tAda Park\r\n"
        b"T2\tORG 24 30\tNorvik\r\nE1\tStart:T2\r\nR2\tcause Arg1:E1 Arg2:T1\r\n#1\tNote T1\thm\r\n"
    )
    for inputs in tmp_path, tmp_path / "a.txt", sorted(tmp_path.iterdir()):
        (record,) = read_records(inputs, report=report)
        assert triples(record) == [("Ada M. Park", "founder_of", "Norvik")]
    assert list(report.counts.values()) == [3, 3, 3], "a split span, an event and its relation"


def test_rel_component(read):
    doc = marked_doc("[Ada Park:PERSON] founded [Norvik:ORG].")
    scores = {(0, 3): {"founder_of": 1.0, "owns": 0.0}, (3, 0): {"founder_of": 0.0}, (0, 0): {}}
    doc.user_data["._.", "rel", None, None] = scores
    (record,) = read("a.spacy", DocBin(docs=[doc], store_user_data=True).to_bytes())
    assert (triples(record), record.exhaustive) == (FOUNDED, True)


OUTPUT = marked_json(
    "It rained. Then [Ada Park:PERSON] founded [Norvik:ORG]Line in [Oslo:GPE]. It grew.",
    [(0, 1, "founder_of"), (2, 0, "related"), (1, 2, None)],
    id="d1",
)
REVIEWED = [FOUNDED, [("Oslo", None, "Ada Park")], [("Norvik", None, "Oslo")]]


def test_candidates_come_back_from_prodigy(tmp_path, read):
    write_records([OUTPUT], tmp_path / "out.jsonl", format="prodigy")
    tasks = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert len({task["_task_hash"] for task in tasks}) == 3
    for task in tasks:
        assert task["text"] == "Then Ada Park founded NorvikLine in Oslo."
        assert "".join(t["text"] + " " * t["ws"] for t in task["tokens"]) == task["text"]
        for span in task["spans"]:
            first, last = (task["tokens"][span[key]] for key in ("token_start", "token_end"))
            assert (first["start"], last["end"]) == (span["start"], span["end"])
    answers = [{"answer": "accept"}, {"answer": "reject"}, {"answer": "accept", "relations": []}]
    records = read("back.jsonl", [t | a for t, a in zip(tasks, answers, strict=True)])
    assert [triples(record) for record in records] == REVIEWED
    assert not any(record.exhaustive for record in records)
    assert len({record.id for record in records}) == 3


def test_candidates_come_back_from_label_studio(tmp_path, read):
    write_records([OUTPUT], tmp_path / "out.json", format="label-studio")
    tasks = json.loads((tmp_path / "out.json").read_text())
    # The reviewer keeps the first link, deletes the second, and deletes all of the third task.
    for task, kept in zip(tasks, [4, 3, 0], strict=True):
        task["annotations"] = [{"result": task["predictions"][0]["result"][:kept]}]
    assert [triples(record) for record in read("back.json", json.dumps(tasks))] == REVIEWED
    tasks[0]["data"]["relclust"]["version"] = 2
    with pytest.raises(RelclustError, match="newer"):
        read("back.json", json.dumps(tasks))
