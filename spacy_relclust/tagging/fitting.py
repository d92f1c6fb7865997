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
from .crfsuite import CrfsuiteExamples
from .examples import Examples
from .features import FEATURES, Features
from .rivals import has_every_pair, rivalry
from .scope import untaught_kinds
from .weights import Scorer, Weights

FOLDS = 4
#: Noisy labels want a stronger penalty, so held-out sentences choose among these.
PAIR_L2 = (10.0, 25.0, 60.0)
USUAL_L2, MENTION_L2 = 25.0, 3.0
#: A few examples are few because a person chose them, so they are held back less.
EXAMPLES_PER_L2 = 100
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
    #: Whether its pairs are a fair sample of those to be judged. Only such pairs calibrate.
    is_typical: bool = True


def fit_weights(
    labelled: Iterable[LabelledDoc],
    features: str = "default",
    prior: Weights | None = None,
    *,
    tailored: bool = True,
) -> Weights:
    """Fit, calibrate on held-out sentences, and choose the threshold with the best F1 on them.

    prior: weights to build on. They are ignored for text in another language.
    tailored: whether the weights may learn names.
    """
    docs = [item for item in labelled if item.candidates]
    docs.sort(key=lambda item: (is_parsed(item.doc), crc32(item.doc.text.encode()), item.truth))
    truth = np.array([answer for item in docs for answer in item.truth], dtype=int)
    _check_classes(truth[truth != Truth.ENTITY_ERROR] == Truth.RELATED)
    plain = list(batches((item.doc, item.candidates) for item in docs))
    typical = np.array([item.is_typical for item in docs for _ in item.truth])
    lang, is_default = plain[0].lang, features == "default"
    priors = prior.scorers if prior and prior.lang == lang else {}

    scorers, thresholds = {}, []
    doubted: tuple[str, ...] = ()
    for name in FEATURES[features]:
        if name == "syntax" and not is_parsed(docs[0].doc):
            continue
        scorer, threshold = _fit_pairs(plain, truth, typical, name, priors.get(name), tailored)
        if is_default and (truth == Truth.ENTITY_ERROR).sum() >= MIN_TO_CALIBRATE:
            mentions, doubted = _fit_mentions(plain, truth, name)
            scorer = scorer._replace(mentions=mentions)
        scorers[name] = scorer
        thresholds.append(threshold)
    return Weights(lang, thresholds[0], scorers, untaught_kinds(plain), doubted, tailored)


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
    plain: list[Batch],
    truth: Array,
    typical: Array,
    feature_set: str,
    prior: Scorer | None,
    tailored: bool,
) -> tuple[Scorer, float]:
    sentence = np.concatenate([_sentence_ids(batch)[batch.first] for batch in plain])
    is_default = feature_set in FEATURES["default"]
    views, real = list(plain), np.flatnonzero(truth != Truth.ENTITY_ERROR)
    rows = real
    if is_default and not prior:
        # Some pairs are shown again without entity labels, for text that has none.
        views += [batch.unlabelled() for batch in plain]
        rows = np.concatenate((real, len(truth) + real[sentence[real] % UNLABELLED_ONE_IN == 0]))
    parts = [Features(view, feature_set).pairs(tailored=tailored) for view in views]
    examples = Examples(parts, prior and prior.pairs) if is_default else CrfsuiteExamples(parts)
    related = truth[rows % len(truth)] == Truth.RELATED
    gentle = min(USUAL_L2, 1 + len(rows) / EXAMPLES_PER_L2)
    fold = np.resize(sentence // UNLABELLED_ONE_IN % FOLDS, len(examples.lengths))
    if not _can_hold_out(related, fold[rows]):
        return Scorer(examples.fit(rows, related, gentle)[0]), UNCALIBRATED_THRESHOLD

    answers = truth == Truth.RELATED
    has_rivals = is_default and has_every_pair(plain) and answers.sum() >= MIN_FOR_RIVALS
    trials = {}
    for l2 in sorted({min(gentle, PAIR_L2[0]), *PAIR_L2}) if is_default else [gentle]:
        held_out = _held_out_log_odds(examples, rows, related, fold, l2)[: len(truth)]
        trials[l2] = _with_rivals(plain, held_out) if has_rivals else held_out[:, None]
    l2 = min(trials, key=lambda tried: _calibrate(trials[tried][real], answers[real]).loss)
    crf, _ = examples.fit(rows, related, l2)
    sample = real[typical[real]]
    _, shift, factors, threshold = _calibrate(trials[l2][sample], answers[sample])
    if has_rivals:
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
    examples = Examples(parts)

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


def _can_hold_out(related: Array, fold: Array) -> bool:
    enough = np.bincount(related, minlength=2).min() >= MIN_TO_CALIBRATE
    return enough and all(len(set(related[fold != number])) == 2 for number in range(FOLDS))


def _held_out_log_odds(
    examples: Examples, rows: Array, related: Array, fold: Array, l2: float
) -> Array:
    """Each sequence's log-odds from a CRF that never saw its fold."""
    log_odds = np.zeros(len(fold))
    for number in range(FOLDS):
        taught, held = fold[rows] != number, fold == number
        log_odds[held] = examples.fit(rows[taught], related[taught], l2)[1][held]
    return log_odds


def _with_rivals(plain: list[Batch], log_odds: Array) -> Array:
    scores = np.split(probability(log_odds), np.cumsum([len(batch) for batch in plain])[:-1])
    return np.column_stack((log_odds, np.vstack(list(map(rivalry, plain, scores)))))


class _Calibration(NamedTuple):
    loss: float
    shift: float
    #: One for each input.
    factors: list[float]
    threshold: float


def _calibrate(inputs: Array, related: Array) -> _Calibration:
    from sklearn.linear_model import LogisticRegression

    fitted = LogisticRegression(max_iter=1000).fit(inputs, related)
    log_odds = fitted.decision_function(inputs)
    loss = np.logaddexp(0, np.where(related, -log_odds, log_odds)).mean()
    ranked = related[np.argsort(-log_odds)]
    f1 = 2 * np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + ranked.sum())
    # For calibrated scores, F1 peaks at the threshold that is half of that peak.
    threshold = round(float(f1.max()) / 2, 2)
    return _Calibration(loss, float(fitted.intercept_[0]), fitted.coef_[0].tolist(), threshold)
