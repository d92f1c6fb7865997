"""How each paper makes and filters its candidates."""

from itertools import combinations_with_replacement
from typing import NamedTuple

from ..errors import RelclustError


class Preset(NamedTuple):
    """The user's own `pairs` and `window` take the place of these."""

    pairs: tuple[str, ...] = ()
    window: int | None = None
    filter: bool = True


#: Persons, organisations and places, as English and as other spaCy pipelines label them.
_WANG_TYPES = ("PERSON", "PER", "ORG", "GPE", "LOC")
PRESETS = {
    "li2011": Preset(window=40, filter=False),
    "wang2011": Preset(pairs=tuple(map(":".join, combinations_with_replacement(_WANG_TYPES, 2)))),
}


def preset_named(name: str | None) -> Preset:
    if name is None:
        return Preset()
    if name not in PRESETS:
        raise RelclustError(f"There is no preset {name!r}. Choose {' or '.join(PRESETS)}.")
    return PRESETS[name]
