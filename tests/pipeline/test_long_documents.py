from time import process_time

import pytest
import spacy

PARAGRAPH = "Ada Park founded Norvik in Oslo. Call Ada Park, director, on 713-555-0142.\n\n"
NAMES = {"Ada Park": "PERSON", "Norvik": "ORG", "Oslo": "GPE"}
RULE = {"label": "founder_of", "head": "PERSON", "tail": "ORG", "between": [{"LOWER": "founded"}]}


@pytest.mark.parametrize("window", [None, 5])
def test_work_grows_in_proportion_to_a_documents_length(window):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": NAMES[n], "pattern": n} for n in NAMES])
    nlp.add_pipe("relation_entities")
    nlp.add_pipe("relation_candidates", config={"window": window})
    nlp.add_pipe("relation_filter")
    nlp.add_pipe("relation_tagger")
    nlp.add_pipe("relation_ruler").add_patterns([RULE])

    def seconds(paragraphs):
        doc = nlp.make_doc(PARAGRAPH * paragraphs)
        for _, component in nlp.pipeline[:2]:
            doc = component(doc)
        started = process_time()
        for _, component in nlp.pipeline[2:]:
            doc = component(doc)
        assert len(doc._.rels) == paragraphs
        return process_time() - started

    short = min(seconds(100) for _ in range(3))
    # Quadratic work would take 400 times as long.
    assert seconds(2000) < 60 * short
