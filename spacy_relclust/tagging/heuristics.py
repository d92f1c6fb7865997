"""The filter's settings. spaCy imports these for every pipeline, so the tests are elsewhere."""

from dataclasses import dataclass

from ..errors import RelclustError


@dataclass(frozen=True)
class Heuristics:
    """Each setting that rejects gives its name to `rejected_by`. None or False turns it off.

    require_verb: reject a pair with no verb between.
    no_place_first: reject a pair whose first mention is a place.
    discourse_verbs: reject a pair with one of these lemmas between.
    max_words: the most words between. Those of other mentions count if `count_mentions` is set.
    max_verbs: the most verbs between, besides the auxiliaries.
    reported_speech: reject a pair that "said" or the like and a further verb separate.
    list_items: reject two items of one list.
    """

    require_verb: bool = False
    no_place_first: bool = False
    discourse_verbs: tuple[str, ...] = ()
    max_words: int | None = None
    count_mentions: bool = False
    max_verbs: int | None = None
    reported_speech: bool = False
    list_items: bool = False

    def __post_init__(self) -> None:
        verbs = tuple(verb.lower() for verb in self.discourse_verbs or ())
        object.__setattr__(self, "discourse_verbs", verbs)
        for name in ("max_words", "max_verbs"):
            if (limit := getattr(self, name)) is not None:
                if int(limit) < 0:
                    raise RelclustError(f"{name} cannot be {limit}. For no limit, use None.")
                object.__setattr__(self, name, int(limit))


PRESETS = {
    None: Heuristics(max_words=30, reported_speech=True, list_items=True),
    "li2011": Heuristics(),
    "wang2011": Heuristics(
        require_verb=True,
        no_place_first=True,
        discourse_verbs=("say", "present"),
        max_words=10,
        count_mentions=True,
        max_verbs=1,
    ),
}
