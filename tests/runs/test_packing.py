import spacy
from spacy.tokens import Span

from spacy_relclust.pairing import Pairing
from spacy_relclust.relation import entities_of
from spacy_relclust.runs.packing import pack_docs, unpack_docs


def described(doc):
    entities = [(span.start, span.end, span.label_) for span in entities_of(doc)]
    tokens = [(t.norm_, t.is_sent_start, t.ent_iob_, t.ent_type_) for t in doc]
    return doc.to_json()["tokens"], doc.text, tokens, entities, repr(doc._.rel_candidates)


def test_docs_come_back_whole_in_another_vocabulary(english):
    parsed = english("Ada Park didn't found Norvik.\n\nThen Tim Cook  visited Germany \x00 ☃.")
    parsed.user_data["foreign"] = object()
    Pairing()(parsed)
    bare = english.make_doc("Oslo University sued Bo")
    bare.spans["terms"] = [Span(bare, 0, 1, ""), Span(bare, 0, 2, "ORG"), Span(bare, 3, 4, "P")]
    Pairing(window=5, spans_key="terms")(bare)
    assert parsed._.rels and len(bare._.rels) == 2

    copies = unpack_docs(pack_docs([parsed, bare]), spacy.blank("en").vocab)
    assert [described(doc) for doc in copies] == [described(parsed), described(bare)]
    assert [doc.has_annotation("DEP") for doc in copies] == [True, False]
