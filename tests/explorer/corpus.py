"""An invented corpus with four clusters of known sizes, orphans, rejects, and awkward text."""

from itertools import product

import spacy

from spacy_relclust import Settings, discover
from spacy_relclust.runs.methods import Clustering
from tests.markup import marked_json
from tests.runs.corpus import FIRMS, PEOPLE

MARKUP = '</script><img src=x onerror="window.ran=1"> $title'
WORDINGS = {
    "[{p}:PERSON] founded [{f}:ORG] {topic}.": 70,
    "[{f}:ORG] was started by [{p}:PERSON] {topic}.": 30,
    "[{p}:PERSON] sued [{f}:ORG] {topic}.": 20,
    "[{p}:PERSON] advises [{f}:ORG] {topic}.": 6,
}
TOPICS = (
    "to build wind turbines",
    "to bake rye bread",
    "to build gas turbines",
    "to bake oat bread",
)
OTHERS = {
    "emoji": "😀😀 Rain fell. Then [Émile Roux:PERSON] visited [Norvik:ORG] twice. It cleared.",
    "markup": f"{MARKUP} [<b>Bo</b>:PERSON] praised {MARKUP} [Tarvik:ORG].",
    "syntax": '[Eva Berg:PERSON] (NOT "near" OR far*) [Holdal:ORG].',
    "list": "[Norvik:ORG] and [Tarmark:ORG] grew.",
    "copy": "As before, [Ada Park:PERSON] founded [Norvik:ORG] early.",
}


def documents():
    marked = [
        wording.format(p=person, f=firm, topic=TOPICS[number % 4])
        for wording, count in WORDINGS.items()
        for number, (person, firm) in enumerate(list(product(PEOPLE, FIRMS))[:count])
    ]
    return [marked_json(text, id=str(name)) for name, text in [*enumerate(marked), *OTHERS.items()]]


def make_run(folder, records=None, name="run"):
    """The pipeline has the heuristics alone, so that no retrained tagger moves these counts."""
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("relation_filter")
    nlp.to_disk(folder / "pipeline")
    settings = Settings(model=str(folder / "pipeline"))
    return discover(records or documents(), folder / name, settings, Clustering(min_size=5))
