"""Everything that decides how a record is annotated."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import RelclustError
from .models import model_folder

DEFAULT_MODEL = "en_core_web_sm"
RULES = "rules.jsonl"


@dataclass(frozen=True)
class Settings:
    """Plain values only: workers receive them, and a run stores them."""

    #: A spaCy pipeline's name or folder. Relation components that it holds are used as they are.
    #: By default, the one that `rules` were learned with, or else `DEFAULT_MODEL`.
    model: str = ""
    pairs: tuple[str, ...] = ()
    window: int | None = None
    #: (label, file with one term a line)
    terms: tuple[tuple[str, Path], ...] = ()
    #: JSON Lines patterns for spaCy's entity ruler.
    patterns: Path | None = None
    #: False skips the heuristics and the tagger.
    filter: bool = True
    preset: str | None = None
    #: A rules file, or a run that holds one. The rules alone then decide, under their settings.
    rules: Path | None = None
    #: The candidates are exactly each record's listed pairs, head and tail as listed.
    listed_pairs: bool = False
    #: For training and scoring: a record that is not exhaustive gives just its listed pairs,
    #: in text order, so that their direction stays hidden.
    labelled: bool = False
    #: Annotate only the sentences that can hold a candidate. Much faster, and finds nearly the
    #: same candidates as the whole pipeline.
    quick: bool = False

    def __post_init__(self) -> None:
        if self.rules is not None and Path(self.rules).is_dir():
            held = Path(self.rules, RULES)
            if not held.exists():
                raise RelclustError(
                    f"{self.rules} holds no {RULES}. Give the file that `relclust learn` wrote."
                )
            object.__setattr__(self, "rules", held)
        if not self.model:
            object.__setattr__(self, "model", _learned_with(self.rules) or DEFAULT_MODEL)


def _learned_with(rules: Path | None) -> str | None:
    if rules is None:
        return None
    from ..rules import RuleSet  # imports spaCy, which `relclust --help` must not

    if (model := RuleSet.from_disk(rules).settings.get("model")) is None:
        return None
    try:
        model_folder(model)
    except RelclustError as error:
        raise RelclustError(
            f"{rules} was learned with another spaCy pipeline; --model overrides it. {error}"
        ) from None
    return model
