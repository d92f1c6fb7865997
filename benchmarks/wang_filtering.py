"""Tables 2, 3, 5 and 6 of Wang et al. 2011, on the demo corpus and its model-labelled pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, precision_recall_fscore_support
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.naive_bayes import BernoulliNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks.harness import option_parser, show
from benchmarks.labelled_sets import annotator, component
from scripts.labelled_records import RANDOM, join
from spacy_relclust.annotation.annotator import Annotator
from spacy_relclust.annotation.settings import Settings
from spacy_relclust.formats.inputs import read_records
from spacy_relclust.record import Record
from spacy_relclust.relation import Relation
from spacy_relclust.tagging.batch import batches
from spacy_relclust.tagging.fitting import LabelledDoc, Truth
from spacy_relclust.tagging.heuristics import PRESETS
from spacy_relclust.tagging.rejections import rejections
from spacy_relclust.training.examples import labelled_docs

TYPES = {"PERSON": "PER", "ORG": "ORG", "GPE": "LOC", "LOC": "LOC"}
HEURISTICS = ("discourse_verbs", "max_words", "max_verbs")
#: F1 in Table 5, and in the text for the CRF without types.
PAPER = {"Naive Bayes": 0.682, "MaxEnt": 0.698, "Decision tree": 0.705, "SVM": 0.767}
PAPER |= {"wang2011": 0.771, "wang2011-untyped": 0.768}
FOLDS = 10


def type_pair(relation: Relation) -> str:
    return f"{TYPES[relation.first.label_]}-{TYPES[relation.second.label_]}"


def labelled_pairs(corpus: Path) -> Iterator[tuple[Relation, Truth, str]]:
    """The randomly drawn pairs of the paper's types, each with its truth and its article."""
    for item in annotator()(map(Record.from_json, filter(_has_types, join(RANDOM, corpus)))):
        for doc in labelled_docs(item):
            for relation, truth in zip(doc.candidates, doc.truth, strict=True):
                if {relation.head.label_, relation.tail.label_} <= TYPES.keys():
                    yield relation, truth, item.record.given["document"]


def _has_types(row: dict) -> bool:
    return sum(entity["label"] in TYPES for entity in row["entities"]) > 1


def heuristics_tables(relations: list[Relation], truth: np.ndarray) -> np.ndarray:
    """Show Tables 2 and 3, and return which pairs go on to the classifiers."""
    cases = batches((r.doc, [r]) for r in relations)
    parts = [rejections(PRESETS["wang2011"], batch) for batch in cases]
    rejects = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    filtered = np.any([rejects[name] for name in HEURISTICS], axis=0)
    types, true = np.array(list(map(type_pair, relations))), truth == Truth.RELATED
    rows = []
    for name in (*sorted(set(types)), "all"):
        own = ((types == name) | (name == "all")) & ~rejects["require_verb"]
        counts = [own & filtered, own & ~filtered, *(own & rejects[h] for h in HEURISTICS)]
        shares = [float(true[own & side].mean()) for side in (filtered, ~filtered)]
        rows.append((name, *(int(mask.sum()) for mask in counts), *shares))
    columns = ("types", "filtered", "kept", *HEURISTICS, "true of filtered", "true of kept")
    show("Tables 2 and 3: the heuristics, on pairs with a verb between", columns, rows)
    return ~np.any(list(rejects.values()), axis=0) & (truth != Truth.ENTITY_ERROR)


def local_features(relation: Relation) -> dict[str, object]:
    """Section 3.2.1."""
    between = [token.tag_ for token in relation.context]
    features: dict[str, object] = {
        "first": TYPES[relation.first.label_],
        "second": TYPES[relation.second.label_],
        "sequence": " ".join(between),
        "tokens": len(between),
        "punctuation": sum(token.is_punct for token in relation.context),
    }
    before = [token.tag_ for token in relation.before][:-3:-1]
    after = [token.tag_ for token in relation.after][:2]
    for name, tags in (("before", before), ("between", between), ("after", after)):
        features |= {f"{name} {i}": tag for i, tag in enumerate(tags)}
        features |= {f"{name} {i} pair": " ".join(pair) for i, pair in enumerate(pairwise(tags))}
    return features


def classifier_table(
    relations: list[Relation], true: np.ndarray, articles: np.ndarray, full: bool
) -> None:
    folds = list(GroupKFold(FOLDS).split(true, groups=articles))
    features = DictVectorizer(sparse=False).fit_transform(map(local_features, relations))
    classifiers = {
        "Naive Bayes": BernoulliNB(),
        "MaxEnt": LogisticRegression(max_iter=1000),
        "Decision tree": DecisionTreeClassifier(random_state=0, min_samples_leaf=5),
        "SVM": LinearSVC(C=0.05, random_state=0),
    }
    verdicts = {n: cross_val_predict(c, features, true, cv=folds) for n, c in classifiers.items()}
    docs = [LabelledDoc(r.doc, [r], [Truth(int(t))]) for r, t in zip(relations, true, strict=True)]
    for preset in ("wang2011", "wang2011-untyped", *([None] if full else [])):
        tagger = component("relation_tagger", preset=preset, threshold=0.5)
        kept = verdicts[preset or "our features"] = np.zeros(len(true), bool)
        for train, test in folds:
            tagger.fit([docs[i] for i in train], from_scratch=True)
            kept[test] = [
                not r.rejected_by for (r,) in tagger.judge_many([docs[i][:2] for i in test])
            ]
    show(
        f"Table 5: {FOLDS} folds by article; {true.sum()} true and {(~true).sum()} false pairs",
        ("model", "accuracy", "precision", "recall", "F1", "the paper's F1"),
        [
            (
                *(name if name in classifiers else f"CRF, {name}", accuracy_score(true, kept)),
                *precision_recall_fscore_support(true, kept, average="binary")[:3],
                PAPER.get(name, ""),
            )
            for name, kept in verdicts.items()
        ],
    )


def volume_table(corpus: Path, articles: int) -> None:
    volumes: dict[str, Counter[str]] = defaultdict(Counter)
    seen = set()
    for item in Annotator(Settings(preset="wang2011"))(islice(read_records(corpus), articles)):
        for relation, _, _ in item.candidates():
            types, stage = type_pair(relation), relation.rejected_by
            if stage == "require_verb" or types.startswith("LOC"):
                continue
            bag = (types, *sorted(token.lemma_.lower() for token in relation.context))
            volumes["initial extraction"][types] += 1
            volumes["heuristics"][types] += stage in (None, "tagger")
            volumes["CRF"][types] += stage is None
            volumes["deduplication"][types] += stage is None and bag not in seen
            if stage is None:
                seen.add(bag)
    initial = volumes["initial extraction"]
    rows = [
        (stage, *(f"{left[t]:,} ({left[t] / initial[t]:.0%})" for t in sorted(initial)))
        for stage, left in volumes.items()
    ]
    show(f"Table 6: volumes in {articles:,} articles", ("after", *sorted(initial)), rows)


def main() -> None:
    options = option_parser(__doc__).parse_args()
    relations, answers, articles = map(list, zip(*labelled_pairs(options.corpus), strict=True))
    truth = np.array(answers)
    kept = heuristics_tables(relations, truth)
    survivors = [relations[i] for i in np.flatnonzero(kept)]
    classifier_table(
        survivors, truth[kept] == Truth.RELATED, np.array(articles)[kept], options.full
    )
    volume_table(options.corpus, 3000 if options.full else 300)


if __name__ == "__main__":
    main()
