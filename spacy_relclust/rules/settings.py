"""The spaCy pipeline, and the entity and candidate settings, that rules were learned under.

Every learned line carries them, so lines can be deleted, sorted, or joined from several files.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from itertools import product
from typing import Any

from ..entities import EntitySettings
from ..entities.settings import BUILT_IN_LABELS
from ..errors import RelclustError
from ..pairing import ANY_LABEL, Pairing
from .rule import Json, Rule

#: Word lists can be long, so a file spells them out on one line, and the others say this.
SHARED = "as on another line"
_LISTS = ("terms", "patterns")


def settings_json(
    pairing: Mapping[str, Any], entities: Mapping[str, Any] | None, model: str | None = None
) -> Json:
    """What differs from the defaults, given `asdict(Pairing)` and `EntitySettings.to_json()`."""
    defaults = asdict(Pairing())
    settings = {k: v for k, v in asdict(Pairing(**pairing)).items() if v != defaults[k]}
    if entities is not None:
        usual = EntitySettings().to_json()
        settings["entities"] = {k: v for k, v in entities.items() if v != usual.get(k)}
    if model is not None:
        settings["model"] = model
    return settings


def merge_settings(rules: Iterable[Rule]) -> Json:
    """Settings under which every rule finds its candidates."""
    distinct = list({repr(s): s for r in rules if (s := r.given.get("settings"))}.values())
    try:
        pairings = [_pairing_in(settings) for settings in distinct]
        models = {str(s["model"]) for s in distinct if "model" in s}
        entities = _merge_entities([s["entities"] for s in distinct if "entities" in s])
    except (TypeError, ValueError, AttributeError) as error:
        raise RelclustError(f'The rules\' "settings" are not valid: {error}') from None
    pairing = pairings[0] if pairings else Pairing()
    if len({replace(other, pairs=()) for other in pairings}) > 1 or len(models) > 1:
        raise RelclustError(
            "The rules were learned under different windows, span groups, entity limits or models. "
            'Make their "settings" agree, or keep them in separate files.'
        )
    if len({other.pairs for other in pairings}) > 1:
        pairing = replace(pairing, pairs=tuple(p for o in pairings for p in _spelled_out(o)))
    return settings_json(asdict(pairing), entities.to_json() if entities else None, *models)


def with_settings(rules: Sequence[Rule], settings: Json) -> list[Json]:
    """The rules as JSON. Those that had settings get these, with the word lists given once."""
    short = dict(settings)
    if "entities" in settings:
        short["entities"] = {
            key: SHARED if key in _LISTS else value for key, value in settings["entities"].items()
        }
    lines = [rule.to_json() for rule in rules]
    for number, line in enumerate([line for line in lines if "settings" in line] or lines):
        if settings:
            line["settings"] = short if number else settings
    return lines


def pairing_for(rules: Iterable[Rule], settings: Json) -> Pairing:
    """The stored pairing, widened to any types that the rules name and it leaves out."""
    pairing = _pairing_in(settings)
    sides = {(rule.first_types, rule.second_types) for rule in rules}
    missing = [
        ":".join(pair)
        for first, second in sides
        for pair in product(first or [ANY_LABEL], second or [ANY_LABEL])
        if all(pair) and not pairing.allows(*pair) and not (pairing.pairs and ANY_LABEL in pair)
    ]
    return replace(pairing, pairs=(*_spelled_out(pairing), *missing)) if missing else pairing


def entities_for(rules: Iterable[Rule], settings: Json) -> EntitySettings | None:
    """The stored entity settings, with PHONE, EMAIL and POSITION on if a rule names them."""
    named = {name for r in rules for side in (r.first_types, r.second_types) for name in side or ()}
    needed = {label.lower(): True for label in BUILT_IN_LABELS if label in named}
    if "entities" in settings:
        return EntitySettings.from_json(settings["entities"] | needed)
    unused = {label.lower(): False for label in BUILT_IN_LABELS}
    return EntitySettings.from_json(unused | needed) if needed else None


def _pairing_in(settings: Json) -> Pairing:
    return Pairing(**{k: v for k, v in settings.items() if k not in ("entities", "model")})


def _spelled_out(pairing: Pairing) -> tuple[str, ...]:
    return pairing.pairs or (f"{ANY_LABEL}:{ANY_LABEL}",)


def _merge_entities(given: list[Json]) -> EntitySettings | None:
    if not given:
        return None
    merged: dict[str, Any] = {}
    for data in given:
        spelled = {key: value for key, value in data.items() if value != SHARED}
        if any(isinstance(spelled.get(key), str) for key in _LISTS):
            raise RelclustError("terms and patterns must be listed, not named by file")
        for key, value in asdict(EntitySettings.from_json(spelled)).items():
            if key in _LISTS:
                merged[key] = tuple(dict.fromkeys((*merged.get(key, ()), *value)))
            else:
                merged[key] = merged.get(key) or value
    for key in _LISTS:
        if not merged[key] and any(data.get(key) == SHARED for data in given):
            raise RelclustError(f"the line that listed the {key} is gone; put it back")
    return EntitySettings(**merged)
