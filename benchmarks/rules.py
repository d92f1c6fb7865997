"""How good learned rules are, and how fast they are learned and applied."""

import random
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from zlib import crc32

import spacy
from spacy.matcher import DependencyMatcher
from spacy.tokens import Doc

from spacy_relclust import discover, read_records
from spacy_relclust.annotation.annotator import Annotator
from spacy_relclust.annotation.passage import Annotated
from spacy_relclust.annotation.settings import Settings
from spacy_relclust.evaluation.pairs import Scores, score_pairs
from spacy_relclust.record import Record
from spacy_relclust.relation import get_candidates, set_candidates
from spacy_relclust.rules import Evidence, Example, RuleSet, export_patterns, learn_rules
from spacy_relclust.rules.defaults import PRECISION
from spacy_relclust.rules.rule import Json, count_literals
from spacy_relclust.runs.learning import labelled_examples, learn_from_run

from .harness import cpu_timed, option_parser, show

#: The target for F0.5, and what keeping every surface or path pattern above a precision scores.
SETS = {"person_phone": (0.93, 0.87), "position_org": (0.92, 0.86), "conll04": (0.80, 0.73)}
REVIEWER_TARGET = 0.87
FOLDS = 5


def annotate(path: Path) -> list[Annotated]:
    return list(Annotator(Settings(labelled=True, filter=False))(read_records(path)))


def split(items: Sequence[Annotated], fold: int) -> tuple[list[Annotated], list[Annotated]]:
    """By source document: a record's id up to any "#"."""
    sides: tuple[list[Annotated], list[Annotated]] = ([], [])
    for item in items:
        sides[crc32(str(item.record.id).split("#")[0].encode()) % FOLDS == fold].append(item)
    return sides


def scored(rules: RuleSet, items: Sequence[Annotated]) -> Scores:
    for passage in (passage for item in items for passage in item.passages):
        set_candidates(passage.doc, rules.apply(get_candidates(passage.doc)))
    return score_pairs(items, typed=True).overall


def summary(results: Sequence[tuple[RuleSet, Scores]]) -> list[object]:
    total = Scores.from_counts(
        sum(scores.true_positives for _, scores in results),
        sum(scores.false_positives for _, scores in results),
        sum(scores.false_negatives for _, scores in results),
    )
    most_rules = max(len(rules) for rules, _ in results)
    literals = max(count_literals(rule.given) for rules, _ in results for rule in rules)
    return [total.precision, total.recall, total.f05, most_rules, literals]


def from_labels(
    train: Sequence[Annotated], test: Sequence[Annotated], precision: float = PRECISION
) -> tuple[RuleSet, Scores]:
    rules = learn_rules(Evidence.of(labelled_examples(train)), precision=precision).rules
    return rules, scored(rules, test)


def from_reviewer(
    train: Sequence[Annotated], test: Sequence[Annotated], seed: int, rejects: bool
) -> tuple[RuleSet, Scores]:
    """The reviewer sees five members of each of the 50 largest clusters, and names the cluster if
    four are true. The learner sees no label."""
    examples = list(labelled_examples(train))
    truth = dict(zip(Evidence.of(examples).texts, (e.facts for e in examples), strict=True))
    chance = random.Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        records = [_unlabelled(item.record) for item in train]
        run = discover(records, folder, Settings(listed_pairs=True))
        for cluster in run.clusters()[:50]:
            members = run.members(cluster.id)
            seen = chance.sample(members, min(5, len(members)))
            texts = [" ".join(f"[{m.first}]{m.between}[{m.second}]".split()) for m in seen]
            votes = Counter(
                (label, head_first != member.head_first)
                for member, text in zip(seen, texts, strict=True)
                for label, head_first in truth.get(text) or ()
            )
            if votes and votes.most_common(1)[0][1] >= 4:
                label, flip = votes.most_common(1)[0][0]
                run.decide(cluster.id, name=label, flip=flip)
            elif rejects:
                run.decide(cluster.id, reject=True)
        rules = learn_from_run(run).rules
        run.close()
    return rules, scored(rules, test)


def _unlabelled(record: Record) -> Record:
    pairs = tuple(replace(pair, label=None) for pair in record.relations)
    return replace(record, relations=pairs, given={})


def show_quality(data: Path, full: bool) -> None:
    rows = []
    for name, (target, peer) in SETS.items():
        items = annotate(data / name / "train.jsonl.gz")
        folds = [split(items, fold) for fold in range(FOLDS)]
        results = [from_labels(*sides) for sides in folds]
        rows.append([name, "labels, cross-validated", *summary(results), target, peer])
        if name == "conll04":
            result = from_labels(items, annotate(data / name / "dev.jsonl.gz"))
            rows.append([name, "labels, on dev", *summary([result]), target, peer])
        else:
            seeds = range(FOLDS if full else 2)
            results = [from_reviewer(*folds[n], seed=n, rejects=True) for n in seeds]
            rows.append([name, "simulated reviewer", *summary(results), REVIEWER_TARGET, ""])
            if full:
                results = [from_reviewer(*folds[n], seed=n, rejects=False) for n in seeds]
                rows.append([name, "the same, rejecting nothing", *summary(results), "", ""])
        if full:
            results = [from_labels(*sides, precision=0.9) for sides in folds]
            rows.append([name, "labels, --precision 0.9", *summary(results), "", ""])
    columns = ["set", "from", "precision", "recall", "F0.5", "rules", "literals", "target"]
    show("Learned rules on unseen documents", [*columns, "every pattern"], rows)


def verb_rules(docs: Sequence[Doc], count: int) -> Iterator[Json]:
    """Path rules for the corpus's commonest words, so that many have something to look at."""
    lemmas = Counter(t.lemma_.lower() for doc in docs for t in doc if t.pos_ in ("VERB", "NOUN"))
    types = [("PERSON", "ORG"), ("ORG", "ORG"), ("PERSON", "GPE"), ("PERSON", "PERSON")]
    for number in range(count):
        lemma, _ = lemmas.most_common(count)[number // len(types)]
        head, tail = types[number % len(types)]
        path = [{"UP": "nsubj", "LEMMA": lemma}, {"DOWN": "dobj"}]
        yield {"id": str(number), "label": "x", "head": head, "tail": tail, "path": path}


def show_matching_speed(corpus: Path) -> None:
    nlp = spacy.load("en_core_web_sm")
    articles = list(nlp.pipe(record.text for record in islice(read_records(corpus), 12)))
    sentences = [sentence.as_doc() for doc in articles for sentence in doc.sents]
    ruler = nlp.add_pipe("relation_ruler")
    rows = []
    for unit, docs, count in (
        ("articles", articles, 10),
        ("articles", articles, 1000),
        ("sentences", sentences, 1000),
    ):
        ruler.initialize(patterns=list(verb_rules(articles, count)))  # type: ignore[attr-defined]
        matcher = DependencyMatcher(nlp.vocab)
        for entry in export_patterns(ruler.rules).dependency_matcher:  # type: ignore[attr-defined]
            # One spelling of each lemma and type: an IN list would slow the peer down.
            for node in entry["pattern"]:
                for name, value in node["RIGHT_ATTRS"].items():
                    node["RIGHT_ATTRS"][name] = max(value["IN"]) if "IN" in value else value
            matcher.add(entry["id"], [entry["pattern"]])
        theirs = cpu_timed(lambda: list(map(matcher, docs)))[0]  # noqa: B023
        copies = ([doc.copy() for doc in docs] for _ in range(3))
        ours = min(cpu_timed(lambda: list(map(ruler, fresh)))[0] for fresh in copies)  # noqa: B023
        tokens = sum(map(len, docs))
        rows.append([count, unit, round(tokens / ours), round(tokens / theirs), theirs / ours])
    columns = ["rules", "Docs", "relation_ruler", "DependencyMatcher", "ratio"]
    show("Tokens a second, pairing included (target: 50 times with 1,000 rules)", columns, rows)


def show_learning_speed(corpus: Path, count: int) -> None:
    """The tagger's verdicts stand in for labels, over every pair of types in the corpus."""

    def annotated() -> list[Example]:
        items = Annotator(Settings(quick=True))(read_records(corpus))
        found = (relation for item in items for relation, _, _ in item.candidates())
        related = frozenset({("related", True)})
        return [Example(r, frozenset() if r.rejected_by else related) for r in islice(found, count)]

    annotating, examples = cpu_timed(annotated)
    learning, learned = cpu_timed(lambda: learn_rules(Evidence.of(examples)))
    evidence = Evidence.of(examples)
    preview = max(cpu_timed(lambda: evidence.index.matches(r))[0] for r in learned.rules)  # noqa: B023
    show(
        "CPU seconds (target: learning from 100,000 takes less than annotating them)",
        ["candidates", "annotating", "learning", "rules", "slowest single rule"],
        [[len(examples), annotating, learning, len(learned.rules), preview]],
    )


def main() -> None:
    options = option_parser(__doc__).parse_args()
    if options.data:
        show_quality(options.data, options.full)
    show_matching_speed(options.corpus)
    if options.full:
        show_learning_speed(options.corpus, 100_000)


if __name__ == "__main__":
    main()
