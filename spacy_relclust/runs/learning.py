"""Learns rules from a run's decisions, or from labelled records."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path

from ..annotation.annotator import Annotator
from ..annotation.gold import gold_pairs
from ..annotation.models import without_tagger
from ..annotation.passage import Annotated
from ..annotation.settings import DEFAULT_MODEL, Settings
from ..record import Record
from ..rules import Evidence, Example, Rule, RuleSet, learn_rules
from ..rules.defaults import MAX_RULES, PRECISION
from ..rules.report import Learned
from ..rules.rule import Json, fingerprint
from ..rules.settings import settings_json
from .run import Run


def learn_from_run(
    run: Run,
    *,
    precision: float = PRECISION,
    max_rules: int = MAX_RULES,
    keep: Iterable[Rule] = (),
    evidence: Evidence | None = None,
) -> Learned:
    """Rules for the run's named clusters. Nothing is written: use `result.rules.to_disk`.

    Those of the run's own rules that a person wrote or edited are kept, as are `keep`. A caller
    that holds `Evidence.of(run.judged_candidates())` already can pass it.
    """
    return learn_rules(
        evidence or Evidence.of(run.judged_candidates()),
        precision=precision,
        max_rules=max_rules,
        keep=_united(written_rules(run.rules_path), keep),
        settings=run_settings(run),
    )


def learn_from_records(
    records: Iterable[Record],
    settings: Settings | None = None,
    *,
    precision: float = PRECISION,
    max_rules: int = MAX_RULES,
    keep: Iterable[Rule] = (),
    problems: Counter[str] | None = None,
) -> Learned:
    """Rules for the records' labels. What could not be used is counted in `problems`."""
    settings = replace(settings or Settings(), labelled=True, filter=False)
    annotator = Annotator(settings)
    return learn_rules(
        Evidence.of(labelled_examples(annotator(records), problems)),
        precision=precision,
        max_rules=max_rules,
        keep=keep,
        settings=settings_json(
            asdict(annotator.pairing), annotator.entity_settings.to_json(), _unusual(settings.model)
        ),
    )


def labelled_examples(
    annotated: Iterable[Annotated], problems: Counter[str] | None = None
) -> Iterator[Example]:
    """Each candidate whose truth its record states."""
    problems = Counter() if problems is None else problems
    for item in annotated:
        problems.update(item.problems)
        for pair in gold_pairs(item):
            if pair.candidates:
                yield Example(pair.candidates[0], pair.facts)
            elif pair.facts:
                problems["labelled relations whose mentions do not pair; try --window"] += 1


def run_settings(run: Run) -> Json:
    """The settings that rules for this run carry."""
    return settings_json(run.pairing, run.entity_settings, _unusual(run.model))


def _unusual(model: str) -> str | None:
    base = without_tagger(model)
    return None if base == DEFAULT_MODEL else base


def written_rules(path: Path) -> list[Rule]:
    """Those of a file's rules that a person wrote or edited. None, if there is no such file."""
    if not path.exists():
        return []
    rules = RuleSet.from_disk(path)
    written = RuleSet([rule for rule in rules if not rule.is_learned], rules.settings)
    return [
        Rule.from_json(line) if "settings" in rule.given else rule
        for rule, line in zip(written, written.to_json(), strict=True)
    ]


def _united(own: list[Rule], others: Iterable[Rule]) -> list[Rule]:
    """Each rule once. One of `others` that was edited from a copy of the run's replaces it."""
    united = {rule.id: rule for rule in [*own, *others]}
    return list({fingerprint(rule.given): rule for rule in united.values()}.values())
