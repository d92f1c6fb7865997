"""Cheap tests that reject candidates, after Wang et al. 2011."""

from dataclasses import dataclass

import numpy as np

from ..errors import RelclustError
from .batch import Array, Batch
from .lexicon import word_classes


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

    def __call__(self, batch: Batch) -> dict[str, Array]:
        """For each heuristic that is on, which candidates it rejects."""
        classes = word_classes(batch.lang)
        plain = batch.mention_at < 0
        any_verb = batch.is_one_of("POS", ("VERB", "AUX"))
        verbs = batch.count_between(
            plain & batch.is_one_of("POS", ("VERB",)) & ~batch.is_word(classes.get("auxiliary", ()))
        )
        rejected = {}
        if self.require_verb or self.max_verbs is not None:
            batch.require("POS", "Counting verbs", "'tagger' and 'attribute_ruler'")
        if self.require_verb:
            rejected["require_verb"] = batch.count_between(any_verb) == 0
        if self.no_place_first:
            rejected["no_place_first"] = batch.is_class("place")[batch.first]
        if self.discourse_verbs:
            spoken = plain & batch.is_word(self.discourse_verbs)
            rejected["discourse_verbs"] = batch.count_between(spoken) > 0
        if self.max_words is not None:
            words = (
                ~batch.flag("IS_PUNCT") & ~batch.flag("IS_SPACE") & (plain | self.count_mentions)
            )
            rejected["max_words"] = batch.count_between(words) > self.max_words
        if self.max_verbs is not None:
            rejected["max_verbs"] = verbs > self.max_verbs
        if self.reported_speech:
            rejected["reported_speech"] = (verbs > 1) & _reports_on_others(batch)
        if self.list_items:
            rejected["list_items"] = _are_list_items(batch) & ~_act_on_each_other(batch)
        return rejected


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


def _are_list_items(batch: Batch) -> Array:
    """Mentions of one label with nothing between but mentions, commas and "and"."""
    classes = word_classes(batch.lang)
    plain = batch.mention_at < 0
    joins = plain & batch.is_word(classes.get("coordinator", ()))
    commas = plain & batch.is_word((",",))
    other = plain & ~joins & ~commas & ~batch.is_word(classes.get("article", ()))
    # "Austin, Texas, USA" is no list, and a mention without a label may be a place.
    may_nest = (batch.is_class("place") | batch.is_unlabelled)[batch.first]
    return (
        (batch.label[batch.first] == batch.label[batch.second])
        & (batch.count_between(other) == 0)
        & ((batch.count_between(joins) > 0) | (batch.count_between(commas) > 2 * may_nest))
    )


def _act_on_each_other(batch: Batch) -> Array:
    """As in "talks between A and B" and "A and B met"."""
    classes = word_classes(batch.lang)
    between = batch.is_word(classes.get("between", ()))
    mutual = batch.is_word(
        word for name in ("meet", "kin", "oppose") for word in classes.get(name, ())
    )
    start, end = batch.start[batch.first], batch.end[batch.second]
    cues = [np.append(between, False)[batch.neighbour(start, -step)] for step in (1, 2)]
    cues += [np.append(mutual, False)[batch.neighbour(end - 1, step)] for step in (1, 2, 3)]
    return np.any(cues, axis=0) & (batch.count_between(batch.starts_mention) == 0)


def _reports_on_others(batch: Batch) -> Array:
    """As in "A said that B ...", not "..., said B of C", "A said in B" or "A said it sold B"."""
    classes = word_classes(batch.lang)
    speech = batch.is_word(classes.get("discourse", ()))
    pause = batch.flag("IS_PUNCT")
    opens = speech & batch.is_one_of("POS", ("VERB",)) & ~np.roll(pause, 1)
    reports = batch.count_between(opens & ~np.roll(pause | batch.is_one_of("POS", ("ADP",)), -1))
    return (reports > 0) & (batch.count_between(batch.is_word(classes.get("anaphor", ()))) == 0)
