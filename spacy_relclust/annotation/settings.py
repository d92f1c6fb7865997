"""Everything that decides how a record is annotated."""

from dataclasses import dataclass
from pathlib import Path

DEFAULT_MODEL = "en_core_web_sm"


@dataclass(frozen=True)
class Settings:
    """Plain values only: workers receive them, and a run stores them."""

    #: A spaCy pipeline's name or folder. Relation components that it holds are used as they are.
    model: str = DEFAULT_MODEL
    pairs: tuple[str, ...] = ()
    window: int | None = None
    #: (label, file with one term a line)
    terms: tuple[tuple[str, Path], ...] = ()
    #: JSON Lines patterns for spaCy's entity ruler.
    patterns: Path | None = None
    #: False skips the heuristics and the tagger.
    filter: bool = True
    preset: str | None = None
    #: A rules file. The rules alone then decide, under the settings that the file carries.
    rules: Path | None = None
    #: The candidates are exactly each record's listed pairs, head and tail as listed.
    listed_pairs: bool = False
    #: For training and scoring: a record that is not exhaustive gives just its listed pairs,
    #: in text order, so that their direction stays hidden.
    labelled: bool = False
    #: Annotate only the sentences that can hold a candidate. Much faster, and finds nearly the
    #: same candidates as the whole pipeline.
    quick: bool = False
