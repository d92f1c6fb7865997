"""The page's questions and decisions, each handed to `Run` or `Browser`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import lru_cache
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Header, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, NonNegativeInt

from ..errors import RelclustError
from ..runs.browse import PAGE_SIZE, Browser, ClusterTheme, Page
from ..runs.decisions import ClusterDecision, Decision
from ..runs.methods import METHODS
from ..runs.partition import ORPHAN
from ..runs.search import Query
from ..runs.view import View
from .overview import overview_of
from .warm_up import CLUSTERING, LEARNING

MAX_VARIANTS = 200
MAX_HISTORY = 500
_SEARCHED_CLUSTERS = 6

#: The clustering that the page's cluster numbers belong to.
Generation = Annotated[str | None, Header()]


class ClusterChange(BaseModel):
    name: str | None = None
    flip: bool | None = None
    reject: bool = False


class CandidateChange(BaseModel):
    verdict: str | None = None
    label: str | None = None
    nature: str | None = None
    reference: str | None = None
    head_first: bool | None = None


class Thresholds(BaseModel):
    min_size: int | None = None
    drop_threshold: float | None = None
    merge_threshold: float | None = None


def cluster_routes(browser: Browser) -> APIRouter:
    router, run = APIRouter(), browser.run

    @contextmanager
    def reading(generation: str | None) -> Iterator[View]:
        with run.reading() as view:
            if generation not in (None, view.partition.generation):
                raise RelclustError("The clusters have changed since you looked. Look again.")
            yield view

    @lru_cache(maxsize=32)
    def themes_of(cluster: int, generation: str | None) -> list[ClusterTheme]:
        return browser.themes(cluster)

    def saved(decision: Decision) -> Response:
        """With all that follows from it, which spares the page a second request."""
        return JSONResponse({**_describe(decision), "progress": _progress(browser)})

    @router.get("/overview")
    def overview() -> Response:
        with run.reading() as view:
            # A Response is not walked by FastAPI, which takes long over thousands of clusters.
            more = {
                "generation": view.partition.generation,
                "reversed": browser.reversed_clusters(),
            }
            return JSONResponse(overview_of(run) | more)

    @router.get("/progress")
    def progress(since: str = "") -> Response:
        """The page asks often, to follow other tabs and the CLI."""
        return JSONResponse(_progress(browser, since))

    @router.post("/warm-up", dependencies=CLUSTERING)
    def warm_up() -> None:
        """The page asks for this once it is drawn."""

    @router.get("/clusters/{cluster}")
    def members(
        cluster: int,
        signature: str | None = None,
        theme: NonNegativeInt | None = None,
        offset: NonNegativeInt = 0,
        generation: Generation = None,
    ) -> Response:
        with reading(generation):
            if theme is None:
                page = browser.members(cluster, signature=signature, offset=offset)
            else:
                chosen = themes_of(cluster, generation)[theme : theme + 1]
                ids = [number for found in chosen for number in found.candidate_ids]
                page = Page(len(ids), browser.candidates(ids[offset:][:PAGE_SIZE]))
            variants = [] if cluster == ORPHAN else run.variants(cluster)
            return page_json(page, variants=variants[:MAX_VARIANTS], variant_count=len(variants))

    @router.get("/clusters/{cluster}/themes", dependencies=LEARNING)
    def themes(cluster: int, generation: Generation = None) -> list[tuple[tuple[str, ...], int]]:
        return [(keywords, len(ids)) for keywords, ids in themes_of(cluster, generation)]

    @router.get("/search")
    def search(query: Annotated[Query, Depends()], offset: NonNegativeInt = 0) -> Response:
        page = browser.search(query, offset=offset)
        return page_json(page, clusters=page.clusters[:_SEARCHED_CLUSTERS])

    @router.get("/types")
    def types() -> list[str]:
        return browser.entity_types()

    @router.get("/rejected")
    def rejected(stage: str, offset: NonNegativeInt = 0) -> Response:
        return page_json(browser.rejected(stage, offset=offset))

    @router.get("/marked")
    def marked(reference: str | None = None, offset: NonNegativeInt = 0) -> Response:
        return page_json(browser.marked(reference, offset=offset))

    @router.post("/candidates")
    def candidates(ids: list[int]) -> Response:
        """Those on the screen again, as the decisions now have them."""
        return page_json(Page(len(ids), browser.candidates(ids)))

    @router.get("/candidates/{candidate}/source")
    def source(candidate: int, occurrence: int = 0) -> dict[str, Any]:
        return browser.source(candidate, occurrence)._asdict()

    @router.get("/decisions")
    def decisions() -> dict[str, Any]:
        with run.reading() as view:
            return {
                "total": len(view.decisions),
                "latest": [_describe(d) for d in view.decisions[::-1][:MAX_HISTORY]],
                "detached": [_describe(d) for d in view.detached],
            }

    @router.post("/clusters/{cluster}")
    def decide(cluster: int, change: ClusterChange, generation: Generation = None) -> Any:
        return saved(run.decide(cluster, **change.model_dump(), generation=generation))

    @router.post("/candidates/{candidate}")
    def judge(candidate: int, change: CandidateChange, generation: Generation = None) -> Any:
        with reading(generation):
            return saved(browser.amend(candidate, **change.model_dump(exclude_unset=True)))

    @router.post("/undo")
    def undo(decision: Annotated[str, Body(embed=True)]) -> Any:
        return _describe(run.undo(decision))

    @router.get("/thresholds", dependencies=CLUSTERING)
    def thresholds() -> dict[str, float]:
        settings = asdict(run.signature_clusterer().settings_)
        return {name: settings[name] for name in METHODS["signature"]}

    @router.post("/thresholds", dependencies=CLUSTERING)
    def rethreshold(chosen: Thresholds) -> None:
        run.rethreshold(**chosen.model_dump(exclude_none=True))

    return router


def page_json(page: Page, **more: Any) -> Response:
    return JSONResponse({"total": page.total, "members": list(map(vars, page.members)), **more})


def _progress(browser: Browser, since: str = "") -> dict[str, Any] | None:
    """All that decisions change, or None if its stamp is still `since`."""
    run = browser.run
    with run.reading() as view:
        rules = run.rules_path.stat().st_mtime_ns if run.rules_path.exists() else 0
        ids = hash(tuple(decision.id for decision in view.decisions))
        stamp = f"{view.partition.generation}-{ids}-{rules}"
        if stamp == since:
            return None
        decided = {
            number: verdict
            for number, verdict in enumerate(view.verdicts)
            if verdict.state != "undecided" or verdict.flip or verdict.note
        }
        labels = {d.label for d in view.judged.values()} | {v.label for v in decided.values()}
        return {
            "stamp": stamp,
            "generation": view.partition.generation,
            "rules": str(rules) if rules else None,
            "verdicts": {number: vars(verdict) for number, verdict in decided.items()},
            "tallies": browser.precision(),
            "labels": sorted(filter(None, labels)),
            "references": list(browser.references().items()),
            "detached": len(view.detached),
            "latest": _describe(view.decisions[-1]) if view.decisions else None,
        }


def _describe(decision: Decision) -> dict[str, str]:
    if isinstance(decision, ClusterDecision):
        said = [
            decision.rejected and "rejected",
            decision.label and f"named {decision.label}",
            decision.flip and "flipped",
        ]
    else:
        said = [
            decision.verdict and f"marked {decision.verdict.replace('_', ' ')}",
            decision.nature,
            {True: "head first", False: "tail first", None: None}[decision.head_first],
            decision.label and f"named {decision.label}",
            decision.reference and f"in reference {decision.reference}",
        ]
    text = ", ".join(part for part in said if isinstance(part, str)) or "cleared"
    return {"id": decision.id, "subject": decision.subject, "text": text}
