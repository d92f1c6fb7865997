"""Builds the spaCy pipeline that `Settings` describe."""

from copy import copy
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import spacy
from spacy.language import Language

from ..entities import EntitySettings
from ..entities.settings import BUILT_IN_LABELS, read_patterns, read_terms
from ..errors import RelclustError
from ..pairing import Pairing
from .models import model_folder
from .presets import preset_named
from .settings import Settings
from .wrapping import REWRAP, UNWRAP

ENTITIES, CANDIDATES, RULER = "relation_entities", "relation_candidates", "relation_ruler"
FILTER, TAGGER = "relation_filter", "relation_tagger"
#: The components that pass judgement on candidates.
JUDGES = (FILTER, TAGGER, RULER)
_NO_ENTITIES = EntitySettings(False, False, False, repair_lines=False, repair_names=False)


class Assembly(NamedTuple):
    nlp: Language
    pairing: Pairing
    entity_settings: EntitySettings
    notes: list[str]


def assemble(settings: Settings, nlp: Language | None = None) -> Assembly:
    """`nlp` stands in for `settings.model`, and is left as it is."""
    preset = preset_named(settings.preset)
    pairing = Pairing(settings.pairs, settings.window)
    asked = replace(
        _NO_ENTITIES,
        **{label.lower(): label in pairing.labels for label in BUILT_IN_LABELS},  # type: ignore[arg-type]
        # Until the user names types, a first look shows the entities that their model gives.
        repair_names=bool(pairing.pairs),
        terms=read_terms(settings.terms),
        patterns=read_patterns(settings.patterns or []),
    )
    nlp = load_model(settings.model) if nlp is None else _sharing_components(nlp)
    factories = {nlp.get_pipe_meta(name).factory: name for name in nlp.pipe_names}
    held: dict[str, Any] = {factory: nlp.get_pipe(name) for factory, name in factories.items()}
    notes: list[str] = []

    wants_filter = settings.filter and preset.filter and not settings.rules
    unwanted = [UNWRAP, ENTITIES, CANDIDATES, REWRAP]
    unwanted += [] if wants_filter else [FILTER, TAGGER]
    unwanted += [RULER] if settings.rules else []
    for factory in set(unwanted) & set(factories):
        nlp.remove_pipe(factories[factory])
    if settings.rules:
        held = {RULER: nlp.add_pipe(RULER).from_disk(settings.rules)}  # type: ignore[attr-defined]
        if not len(held[RULER]):
            raise RelclustError(
                f"{settings.rules} holds no rules. Write some with `relclust learn`."
            )
    elif wants_filter and not set(JUDGES) & set(held):
        config = {"preset": settings.preset} if settings.preset else {}
        nlp.add_pipe(FILTER, config=config)
        if nlp.lang == "en":
            nlp.add_pipe(TAGGER, config=config)
        else:
            notes.append(
                f"The tagger's weights are English, so it is left out for the language "
                f"{nlp.lang!r}. `relclust train` makes one from your own labels."
            )

    base_pairing, base_entities = _carried_by(held)
    pairing = replace(
        base_pairing,
        pairs=pairing.pairs or preset.pairs or base_pairing.pairs,
        window=next(
            (w for w in (pairing.window, preset.window, base_pairing.window) if w is not None), None
        ),
    )
    entity_settings = _combined(base_entities, asked)
    judges = [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory in JUDGES]
    before = judges[0] if judges else None
    nlp.add_pipe(ENTITIES, before=before).settings = entity_settings  # type: ignore[attr-defined]
    nlp.add_pipe(CANDIDATES, before=before, config={**asdict(pairing), "pairs": [*pairing.pairs]})
    if settings.rules:
        # So that this pipeline, once packaged, reads a text as the commands do.
        nlp.add_pipe(UNWRAP, first=True)
        nlp.add_pipe(REWRAP)
    return Assembly(nlp, pairing, entity_settings, notes)


def load_model(model: str) -> Language:
    model_folder(model)
    try:
        return spacy.load(model)
    except RelclustError:
        raise
    except (OSError, ValueError, ImportError, AttributeError) as error:
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise RelclustError(f"The spaCy pipeline {model} does not load: {reason}") from None


def _carried_by(held: dict[str, Any]) -> tuple[Pairing, EntitySettings]:
    """The settings under which these components find candidates in a pipeline of their own."""
    pairing, entities = Pairing(), _NO_ENTITIES
    if CANDIDATES in held:
        pairing = held[CANDIDATES].pairing
    elif RULER in held and not {FILTER, TAGGER} & set(held):
        rules = held[RULER].rules
        pairing, entities = rules.pairing, rules.entity_settings or _NO_ENTITIES
    if ENTITIES in held:
        entities = _combined(entities, held[ENTITIES].settings)
    elif RULER not in held:
        entities = replace(entities, repair_lines=True)
    return pairing, entities


def _combined(first: EntitySettings, second: EntitySettings) -> EntitySettings:
    values: dict[str, Any] = {}
    for name, ours in vars(first).items():
        theirs = getattr(second, name)
        is_switch = isinstance(ours, bool)
        values[name] = ours or theirs if is_switch else tuple(dict.fromkeys(ours + theirs))
    return EntitySettings(**values)


def _sharing_components(nlp: Language) -> Language:
    """A pipeline with the same components, to which others can be added."""
    twin = copy(nlp)
    for name, value in vars(nlp).items():
        if isinstance(value, list | dict | set):
            setattr(twin, name, copy(value))
    return twin
