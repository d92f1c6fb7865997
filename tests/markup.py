"""Test cases written as one marked-up sentence: "[Ada Park:PERSON] founded [Norvik:ORG]."."""

import re

import spacy
from spacy.pipeline import Sentencizer

from spacy_relclust.record import Record

MENTION = re.compile(r"\[([^\[\]]+):(\w*)\]")
BLANK = spacy.blank("en")


def marked_json(markup, relations=(), **fields):
    """A record as JSON. Each relation is (head, tail, label)."""
    text, entities, position = "", [], 0
    for match in MENTION.finditer(markup):
        text += markup[position : match.start()]
        entities.append({"start": len(text), "end": len(text) + len(match[1]), "label": match[2]})
        text += match[1]
        position = match.end()
    listed = [{"head": head, "tail": tail, "label": label} for head, tail, label in relations]
    return {"text": text + markup[position:], "entities": entities, "relations": listed, **fields}


def marked_record(markup, relations=(), **fields):
    return Record.from_json(marked_json(markup, relations, **fields))


def marked_doc(markup, nlp=None):
    """A Doc with these entities and with sentences, tagged and parsed if `nlp` is given."""
    data = marked_json(markup)
    doc = nlp(data["text"], disable=["ner"]) if nlp else Sentencizer()(BLANK(data["text"]))
    doc.ents = [doc.char_span(e["start"], e["end"], e["label"]) for e in data["entities"]]
    return doc
