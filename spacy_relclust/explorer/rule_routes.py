"""The rule editor's requests. Rules import spaCy, so the first view never waits for them."""

import threading
from hashlib import sha256
from typing import TYPE_CHECKING, Any, Literal

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, NonNegativeInt

from ..errors import RelclustError
from ..rules.defaults import PRECISION
from ..runs.browse import PAGE_SIZE, Browser, Page
from .cluster_routes import page_json
from .warm_up import LEARNING

if TYPE_CHECKING:
    from ..rules import Rule
    from ..runs.workbench import Matches, Workbench


class Draft(BaseModel):
    rules: list[Any]


class Proposal(Draft):
    precision: float


class Saving(Draft):
    #: Of the file that the draft started from.
    version: str


class Preview(BaseModel):
    rule: Any
    show: Literal["true", "false", "undecided"] | None = None
    offset: NonNegativeInt = 0


def rule_routes(browser: Browser) -> APIRouter:
    router, run = APIRouter(dependencies=LEARNING), browser.run
    starting, saving = threading.Lock(), threading.Lock()
    started: list[Workbench] = []

    def workbench() -> "Workbench":
        with starting:
            from ..runs.workbench import Workbench

            if not started:
                started.append(Workbench(run, browser.gold))
        return started[0]

    def version() -> str:
        return sha256(run.rules_path.read_bytes()).hexdigest() if run.rules_path.exists() else ""

    def saved_rules() -> "list[Rule]":
        from ..rules import RuleSet

        return list(RuleSet.from_disk(run.rules_path)) if run.rules_path.exists() else []

    @router.get("")
    def saved() -> dict[str, Any]:
        return {
            "version": version(),
            "rules": [rule.to_json() for rule in saved_rules()],
            "path": str(run.rules_path),
            "precision": PRECISION,
        }

    @router.post("")
    def save(draft: Saving) -> dict[str, Any]:
        from ..rules import RuleSet
        from ..runs.learning import run_settings

        with saving:
            if draft.version != version():
                raise RelclustError(
                    f"Not saved: {run.rules_path.name} was changed elsewhere. Copy what you "
                    "need, then press Revert."
                )
            with run.reading():
                settings = run_settings(run)
            RuleSet(_parsed(draft), settings).to_disk(run.rules_path)
            return saved()

    @router.get("/coverage")
    def coverage() -> Response:
        rules = saved_rules()
        return JSONResponse(workbench().coverage(rules) if rules else None)

    @router.post("/measure")
    def measure(draft: Draft) -> Response:
        rules = _parsed(draft)
        counts = [_counts(workbench().matches(rule)) for rule in rules]
        return JSONResponse({"counts": counts, "coverage": workbench().coverage(rules)})

    @router.post("/preview")
    def preview(asked: Preview) -> Response:
        (rule,) = _parsed(Draft(rules=[asked.rule]))
        matches = workbench().matches(rule)
        # What is wrong is the most useful to see, and then what is new.
        groups = [asked.show] if asked.show else ["false", "undecided", "true"]
        ordered = [number for group in groups for number in getattr(matches, group)]
        ids = ordered[asked.offset :][:PAGE_SIZE]
        return page_json(Page(len(ordered), browser.candidates(ids)), counts=_counts(matches))

    @router.post("/propose")
    def propose(draft: Proposal) -> dict[str, Any]:
        keep = [rule for rule in _parsed(draft) if not rule.is_learned]
        learned = workbench().propose(precision=draft.precision, keep=keep)
        return {
            "rules": [rule.to_json() for rule in learned.rules],
            "kept": len(keep),
            "unlearned": learned.labels_without_rules,
        }

    @router.get("/draft")
    def draft_for(cluster: NonNegativeInt) -> dict[str, Any]:
        from ..runs.workbench import first_draft

        return first_draft(run, cluster)

    return router


def _parsed(draft: Draft) -> "list[Rule]":
    """The page leaves out each rule's settings: those of the run are written in their place."""
    from ..rules import Rule

    return [
        Rule.from_json(line, origin="This rule" if len(draft.rules) == 1 else f"Rule {number}")
        for number, line in enumerate(draft.rules, 1)
    ]


def _counts(matches: "Matches") -> dict[str, int]:
    sizes = {group: len(getattr(matches, group)) for group in ("true", "false", "undecided")}
    return {**sizes, "marked": matches.marked}
