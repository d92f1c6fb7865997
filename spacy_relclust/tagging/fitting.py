"""From labelled candidates to calibrated weights."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple
from zlib import crc32

import numpy as np
from spacy.tokens import Doc

from ..errors import RelclustError
from ..relation import Relation
from .batch import Array, Batch, batches, is_parsed, sequence_ids
from .crf import Crf, probability, weighted_sum
from .crfsuite import Examples
from .features import FEATURES, Features
from .rivals import has_every_pair, rivalry
from .scope import untaught_kinds
from .weights import Scorer, Weights

FOLDS = 3
PAIR_L2, MENTION_L2 = 25.0, 8.0
#: With fewer examples of either class, held-out scores say too little to calibrate on.
MIN_TO_CALIBRATE = 30
MIN_FOR_RIVALS = 200
UNCALIBRATED_THRESHOLD = 0.5
UNLABELLED_ONE_IN = 4


class Truth(IntEnum):
    UNRELATED = 0
    RELATED = 1
    #: Unrelated, because a mention is not the entity that it was taken for.
    ENTITY_ERROR = 2


class LabelledDoc(NamedTuple):
    doc: Doc
    candidates: Sequence[Relation]
    truth: Sequence[Truth]


def fit_weights(
    labelled: Iterable[LabelledDoc], features: str = "default", prior: Weights | None = None
) -> Weights:
    """Fit, calibrate on held-out sentences, and choose the threshold with the best F1 on them.

    prior: weights to build on. They are ignored for text in another language.
    """
    docs = [item for item in labelled if item.candidates]
    docs.sort(key=lambda item: (is_parsed(item.doc), crc32(item.doc.text.encode()), item.truth))
    truth = np.array([answer for item in docs for answer in item.truth], dtype=int)
    _check_classes(truth[truth != Truth.ENTITY_ERROR] == Truth.RELATED)
    plain = list(batches((item.doc, item.candidates) for item in docs))
    lang, is_default = plain[0].lang, features == "default"
    priors = prior.scorers if prior and prior.lang == lang else {}

    scorers, thresholds = {}, []
    doubted: tuple[str, ...] = ()
    for name in FEATURES[features]:
        if name == "syntax" and not is_parsed(docs[0].doc):
            continue
        scorer, threshold = _fit_pairs(plain, truth, name, priors.get(name))
        if is_default and (truth == Truth.ENTITY_ERROR).sum() >= MIN_TO_CALIBRATE:
            mentions, doubted = _fit_mentions(plain, truth, name)
            scorer = scorer._replace(mentions=mentions)
        scorers[name] = scorer
        thresholds.append(threshold)
    return Weights(lang, thresholds[0], scorers, untaught_kinds(plain), doubted)


def _check_classes(related: Array) -> None:
    if not len(related):
        raise RelclustError(
            'There are no labelled pairs to train on. Records need "entities" and "relations".'
        )
    if related.all():
        raise RelclustError(
            f"All {len(related):,} labelled pairs are related, and training needs unrelated ones "
            'too. List some with "label": null, or mark the records "exhaustive": true.'
        )
    if not related.any():
        raise RelclustError(
            f"All {len(related):,} labelled pairs are unrelated, and training needs related ones "
            'too. List some in "relations", with a label.'
        )


def _fit_pairs(
    plain: list[Batch], truth: Array, feature_set: str, prior: Scorer | None
) -> tuple[Scorer, float]:
    sentence = np.concatenate([_sentence_ids(batch)[batch.first] for batch in plain])
    is_default = feature_set in FEATURES["default"]
    views, real = list(plain), np.flatnonzero(truth != Truth.ENTITY_ERROR)
    rows = real
    if is_default and not prior:
        # Some pairs are shown again without entity labels, for text that has none.
        views += [batch.unlabelled() for batch in plain]
        rows = np.concatenate((real, len(truth) + real[sentence[real] % UNLABELLED_ONE_IN == 0]))
    parts = [Features(view, feature_set).pairs() for view in views]
    examples = Examples(parts, prior.pairs if prior else None)
    related = truth[rows % len(truth)] == Truth.RELATED
    crf, _ = examples.fit(rows, related, PAIR_L2)
    held_out = _held_out_log_odds(
        examples, rows, related, np.resize(sentence, len(examples.lengths))
    )
    if held_out is None:
        return Scorer(crf), UNCALIBRATED_THRESHOLD

    held_out, related = held_out[: len(truth)], related[: len(real)]
    inputs = held_out[:, None]
    if is_default and has_every_pair(plain) and related.sum() >= MIN_FOR_RIVALS:
        shares = np.split(probability(held_out), np.cumsum([len(batch) for batch in plain])[:-1])
        inputs = np.hstack((inputs, np.vstack(list(map(rivalry, plain, shares)))))
    shift, *factors = _logistic_fit(inputs[real], related)
    ranked = related[np.argsort(-inputs[real] @ factors)]
    f1 = 2 * np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + ranked.sum())
    # For calibrated scores, F1 peaks at the threshold that is half of that peak.
    threshold = round(float(f1.max()) / 2, 2)
    if len(factors) > 1:
        return Scorer(weighted_sum([(1.0, crf)], 0.0), rivalry=(shift, *factors)), threshold
    return Scorer(weighted_sum([(factors[0], crf)], shift)), threshold


def _fit_mentions(
    plain: list[Batch], truth: Array, feature_set: str
) -> tuple[Crf, tuple[str, ...]]:
    """A CRF that tells sound mentions from entity errors, and the labels that it knows."""
    offsets = np.cumsum([0, *(len(batch.start) for batch in plain)])
    ends = np.vstack(
        [np.stack((b.first, b.second), 1) + at for b, at in zip(plain, offsets, strict=False)]
    )
    labels = np.concatenate([np.array(batch.labels)[batch.label] for batch in plain])
    sound = np.zeros(len(labels), bool)
    sound[ends[truth != Truth.ENTITY_ERROR]] = True
    suspects = ends[truth == Truth.ENTITY_ERROR]
    doubted = np.unique(labels[suspects][~sound[suspects]])
    known_sound = np.flatnonzero(sound & np.isin(labels, doubted))
    parts = [Features(b, feature_set).mentions(np.arange(len(b.start))) for b in plain]
    examples = Examples(parts, None)

    # A pair's label does not say which mention is wrong. First blame both, then the likelier.
    rows = np.union1d(known_sound, suspects[~sound[suspects]])
    _, log_odds = examples.fit(rows, sound[rows], MENTION_L2)
    likelier = np.where(sound, np.inf, log_odds)[suspects].argmin(axis=1)
    rows = np.union1d(known_sound, suspects[np.arange(len(suspects)), likelier])
    crf, _ = examples.fit(rows, sound[rows], MENTION_L2)
    return weighted_sum([(1.0, crf)], 0.0), tuple(doubted.tolist())


def _sentence_ids(batch: Batch) -> Array:
    """For each mention, a number that only its sentence's words decide."""
    ids = sequence_ids(batch.tokens["LOWER"], batch.sentence, batch.sentence[-1] + 1)
    return ids[batch.sentence[batch.start]]


def _held_out_log_odds(
    examples: Examples, rows: Array, related: Array, sentence: Array
) -> Array | None:
    """Each sequence's log-odds from a CRF that never saw its sentence. None if too few to tell."""
    folds = [sentence % FOLDS == number for number in range(FOLDS)]
    too_few = np.bincount(related, minlength=2).min() < MIN_TO_CALIBRATE
    if too_few or any(len(set(related[~fold[rows]])) < 2 for fold in folds):
        return None
    log_odds = np.zeros(len(sentence))
    for fold in folds:
        taught = ~fold[rows]
        log_odds[fold] = examples.fit(rows[taught], related[taught], PAIR_L2)[1][fold]
    return log_odds


def _logistic_fit(inputs: Array, related: Array) -> list[float]:
    """The intercept, then a factor for each input."""
    from sklearn.linear_model import LogisticRegression

    fitted = LogisticRegression(max_iter=1000).fit(inputs, related)
    return [*fitted.intercept_.tolist(), *fitted.coef_[0].tolist()]
