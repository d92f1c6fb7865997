"""The `relation_entities` component."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc

from ..entities import EntitySettings
from ..errors import RelclustError

if TYPE_CHECKING:
    from ..entities.finder import EntityFinder

FORMAT_VERSION = 1
_FILE = "settings.json"


@Language.factory(
    "relation_entities",
    assigns=["doc.ents", "token.ent_type", "token.ent_iob"],
    retokenizes=True,
    default_config=EntitySettings().to_json(),
)
def make_relation_entities(
    nlp: Language,
    name: str,
    phone: bool,
    email: bool,
    position: bool,
    repair_lines: bool,
    repair_names: bool,
    terms: dict[str, list[str] | str],
    patterns: list[dict[str, Any]] | str,
) -> "RelationEntities":
    config = {
        **{"phone": phone, "email": email, "position": position},
        **{"repair_lines": repair_lines, "repair_names": repair_names},
        **{"terms": terms, "patterns": patterns},
    }
    return RelationEntities(nlp, name, config=config)


class RelationEntities:
    """Adds the entities that NER lacks. `EntitySettings` explains the settings."""

    def __init__(self, nlp: Language, name: str, *, config: dict[str, Any]) -> None:
        self.nlp = nlp
        self.name = name
        self._config = config
        self._settings: EntitySettings | None = None
        self._finder: EntityFinder | None = None

    @property
    def settings(self) -> EntitySettings:
        # Read on first use: a saved pipeline's config may name files that are long gone, and
        # `from_disk` brings their contents only after the component has been created.
        if self._settings is None:
            self._settings = EntitySettings.from_json(self._config)
        return self._settings

    @settings.setter
    def settings(self, settings: EntitySettings) -> None:
        self._settings, self._finder = settings, None

    @property
    def labels(self) -> tuple[str, ...]:
        try:
            return tuple(sorted(self.settings.labels))
        except RelclustError:  # spaCy asks before `from_disk`; a true error comes again on use
            return ()

    def __call__(self, doc: Doc) -> Doc:
        if self._finder is None:
            from ..entities.finder import EntityFinder

            self._finder = EntityFinder(self.nlp, self.settings)
        return self._finder(doc)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return json.dumps({"version": FORMAT_VERSION, **self.settings.to_json()}).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "RelationEntities":
        try:
            config = json.loads(data)
            version = config.pop("version")
        except (ValueError, KeyError, TypeError, AttributeError):
            raise RelclustError(f"{self.name}: its saved settings are corrupt.") from None
        if version != FORMAT_VERSION:
            raise RelclustError(f"{self.name} was saved by a newer spacy-relclust. Upgrade it.")
        self.settings = EntitySettings.from_json(config)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / _FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "RelationEntities":
        return self.from_bytes((Path(path) / _FILE).read_bytes())
