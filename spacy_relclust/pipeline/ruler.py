"""The `relation_ruler` component."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import RelclustError
from ..pairing import GIVEN_ENTITIES
from ..relation import entities_of, get_candidates, pairing_note, set_candidates
from .candidates import entity_labels

if TYPE_CHECKING:
    from ..entities.finder import EntityFinder
    from ..rules import Rule, RuleSet

_FILE = "rules.jsonl"


@Language.factory(
    "relation_ruler",
    assigns=["doc._.rels", "doc._.rel_candidates"],
    default_config={"keep_negated": False},
)
def make_relation_ruler(nlp: Language, name: str, keep_negated: bool) -> "RelationRuler":
    return RelationRuler(nlp, name, keep_negated=keep_negated)


class RelationRuler:
    """Labels and directs candidates by rules, and rejects the rest. Mirrors `SpanRuler`.

    If no earlier component has paired the Doc, the ruler finds entities and candidates under the
    settings that its rules carry.
    """

    def __init__(self, nlp: Language, name: str, *, keep_negated: bool) -> None:
        self.nlp = nlp
        self.name = name
        self.keep_negated = keep_negated
        self.clear()

    def __call__(self, doc: Doc) -> Doc:
        if not self._ready:
            self._prepare(doc)
        note = pairing_note(doc)
        if note is None:
            candidates, note = self.rules.pairing.find(self._finder(doc) if self._finder else doc)
        else:
            candidates = get_candidates(doc)
        set_candidates(doc, self.rules.apply(candidates, keep_negated=self.keep_negated), note)
        return doc

    @property
    def rules(self) -> "RuleSet":
        return self._rules

    @rules.setter
    def rules(self, rules: "RuleSet") -> None:
        self._rules = rules
        self._finder: EntityFinder | None = None
        self._ready = False

    @property
    def patterns(self) -> list[dict[str, Any]]:
        """Every rule as JSON."""
        return self.rules.to_json()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted({rule.label for rule in self.rules if not rule.negative}))

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(sorted(rule.id for rule in self.rules))

    def __len__(self) -> int:
        return len(self.rules)

    def __contains__(self, label: str) -> bool:
        return label in self.labels

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Any]] | None = None,
        *,
        nlp: Language | None = None,
        patterns: Sequence[dict[str, Any]] | None = None,
    ) -> None:
        """Replace the rules with `patterns`, as `[initialize.components]` may give them."""
        self.clear()
        self.add_patterns(patterns or [])

    def add_patterns(self, patterns: Iterable[dict[str, Any]]) -> None:
        """Add rules given as JSON. If one is malformed, none is added."""
        from ..rules import Rule, RuleSet

        added = [Rule.from_json(data, origin=f"Rule {n}") for n, data in enumerate(patterns, 1)]
        self.rules = RuleSet([*self.rules, *added])

    def remove(self, label: str) -> None:
        """Remove every rule with this label."""
        self._keep(lambda rule: rule.label != label, f"label {label!r}")

    def remove_by_id(self, pattern_id: str) -> None:
        self._keep(lambda rule: rule.id != pattern_id, f"id {pattern_id!r}")

    def clear(self) -> None:
        from ..rules import RuleSet

        self.rules = RuleSet()

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.rules.to_text().encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "RelationRuler":
        self.rules = self.rules.from_text(data.decode(errors="replace"), origin=self.name)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Write a .jsonl file, or a folder that holds one."""
        is_file = ".jsonl" in Path(path).suffixes
        self.rules.to_disk(path if is_file else Path(path) / _FILE)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "RelationRuler":
        """Replace the rules with those of a file, or of a folder such as a run."""
        self.rules = self.rules.from_disk(Path(path) / _FILE if Path(path).is_dir() else path)
        return self

    def _keep(self, is_kept: Callable[["Rule"], bool], described: str) -> None:
        from ..rules import Rule, RuleSet

        kept = [rule for rule in self.rules if is_kept(rule)]
        if len(kept) == len(self):
            raise RelclustError(f"{self.name} has no rule with the {described}.")
        # Written out afresh, since a removed line may have held the shared word lists.
        self.rules = RuleSet(map(Rule.from_json, RuleSet(kept, self.rules.settings).to_json()))

    def _prepare(self, doc: Doc) -> None:
        """Build the entity finder, and warn once of what would silently find nothing."""
        from ..entities.finder import EntityFinder

        settings = self.rules.entity_settings
        self._finder = EntityFinder(self.nlp, settings) if settings else None
        self._ready = True
        if not len(self):
            warnings.warn(f"{self.name} has no rules, so it rejects everything.", stacklevel=3)
        known = entity_labels(self.nlp)
        if not known or GIVEN_ENTITIES in doc.spans:
            return
        known |= {mention.label_.upper() for mention in entities_of(doc)}
        if settings and pairing_note(doc) is None:
            known |= {label.upper() for label in settings.labels}
        sides = [side for r in self.rules for side in (r.first_types, r.second_types) if side]
        if unknown := {name for side in sides if side.isdisjoint(known) for name in side}:
            warnings.warn(
                f"{self.name} has rules for {', '.join(sorted(unknown))}, which no component "
                f"marks. The pipeline marks {', '.join(sorted(known))}. Correct the rules' types, "
                "or add 'relation_entities' before the other relation components.",
                stacklevel=3,
            )
