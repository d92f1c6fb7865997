"""Cheap tests that reject candidates, after Wang et al. 2011."""

import numpy as np

from .batch import Array, Batch
from .heuristics import Heuristics
from .lexicon import word_classes


def rejections(settings: Heuristics, batch: Batch) -> dict[str, Array]:
    """For each heuristic that is on, which candidates it rejects."""
    classes = word_classes(batch.lang)
    plain = batch.mention_at < 0
    any_verb = batch.is_one_of("POS", ("VERB", "AUX"))
    verbs = batch.count_between(
        plain & batch.is_one_of("POS", ("VERB",)) & ~batch.is_word(classes.get("auxiliary", ()))
    )
    rejected = {}
    if settings.require_verb or settings.max_verbs is not None:
        batch.require("POS", "Counting verbs", "'tagger' and 'attribute_ruler'")
    if settings.require_verb:
        rejected["require_verb"] = batch.count_between(any_verb) == 0
    if settings.no_place_first:
        rejected["no_place_first"] = batch.is_class("place")[batch.first]
    if settings.discourse_verbs:
        spoken = plain & batch.is_word(settings.discourse_verbs)
        rejected["discourse_verbs"] = batch.count_between(spoken) > 0
    if settings.max_words is not None:
        words = (
            ~batch.flag("IS_PUNCT") & ~batch.flag("IS_SPACE") & (plain | settings.count_mentions)
        )
        rejected["max_words"] = batch.count_between(words) > settings.max_words
    if settings.max_verbs is not None:
        rejected["max_verbs"] = verbs > settings.max_verbs
    if settings.reported_speech:
        rejected["reported_speech"] = (verbs > 1) & _reports_on_others(batch)
    if settings.list_items:
        rejected["list_items"] = _are_list_items(batch) & ~_act_on_each_other(batch)
    return rejected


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
