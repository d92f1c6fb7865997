"""Tagging beside sklearn-crfsuite, and what the components add to an ordinary pipeline."""

from itertools import islice
from typing import Any

import spacy
from sklearn_crfsuite import CRF

from benchmarks.harness import cpu_timed, fastest, option_parser, show
from spacy_relclust.formats.inputs import read_records
from spacy_relclust.pairing import Pairing
from spacy_relclust.relation import Relation

COMPONENTS = ("relation_candidates", "relation_filter", "relation_tagger")
PEER_TRAINING_PAIRS = 2000


def usual_features(relation: Relation) -> list[dict[str, Any]]:
    """The features of sklearn-crfsuite's tutorial and the entity type, from mention to mention."""
    span = relation.doc[relation.first.start : relation.second.end]
    tokens = [(token.text, token.tag_, token.ent_type_) for token in span]
    items = []
    for i, (word, _, entity) in enumerate(tokens):
        item = {"bias": 1.0, "[-3:]": word[-3:], "[-2:]": word[-2:], "entity": entity}
        item["isdigit"] = word.isdigit()
        for step in (-1, 0, 1):
            if 0 <= i + step < len(tokens):
                near, tag, _ = tokens[i + step]
                item[f"{step}:lower"] = near.lower()
                item[f"{step}:istitle"] = near.istitle()
                item[f"{step}:isupper"] = near.isupper()
                item[f"{step}:tag"] = tag
                item[f"{step}:tag[:2]"] = tag[:2]
        items.append(item)
    return items


def main() -> None:
    options = option_parser(__doc__).parse_args()
    texts = [r.text for r in islice(read_records(options.corpus), 1000 if options.full else 150)]
    nlp = spacy.load("en_core_web_sm")
    base, docs = cpu_timed(lambda: list(nlp.pipe(texts)))
    stages: list[Any] = [nlp.create_pipe(name) for name in COMPONENTS]
    tagger = stages[-1]

    cases = [(doc, Pairing().find(doc)[0]) for doc in docs]
    judged = tagger.judge_many(cases)
    ours = fastest(lambda: tagger.judge_many(cases))
    relations = [relation for found in judged for relation in found]
    items = list(map(usual_features, relations))
    building = fastest(lambda: list(map(usual_features, relations)))
    tags = [[tag for _, tag in relation.tags] for relation in relations[:PEER_TRAINING_PAIRS]]
    peer = CRF(c1=0.1, c2=0.1, max_iterations=30).fit(items[:PEER_TRAINING_PAIRS], tags)
    predicting = fastest(lambda: peer.predict(items))
    times = {
        "relation_tagger, features included": ours,
        "sklearn-crfsuite, features included": building + predicting,
        "sklearn-crfsuite, predict alone": predicting,
    }
    show(
        f"Tagging {len(relations):,} candidates, best of three (target: 3 times as fast)",
        ("tagger", "µs a candidate", "times our time"),
        [(name, round(1e6 * t / len(relations)), t / ours) for name, t in times.items()],
    )

    def piped() -> list:
        return list(tagger.pipe(stages[1].pipe(map(stages[0], docs))))

    def one_by_one() -> list:
        return [tagger(stages[1](stages[0](doc))) for doc in docs]

    show(
        f"Candidates, filter and tagger on {len(docs)} articles (target: at most 0.10)",
        ("called as", "share of en_core_web_sm's nlp.pipe time"),
        [
            (name, cpu_timed(work)[0] / base)
            for name, work in (("nlp.pipe", piped), ("nlp(text)", one_by_one))
        ],
    )


if __name__ == "__main__":
    main()
