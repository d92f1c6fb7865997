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
from .crf import Examples, example_log_odds, fit_crf, rescaled
from .features import FEATURES, make_sequences
from .scope import UNSEEN_LABEL, Scope
from .weights import Weights

FOLDS = 3
#: With fewer examples of either class, held-out scores say too little to calibrate on.
MIN_TO_CALIBRATE = 30
L2 = 10.0


class Truth(IntEnum):
    UNRELATED = 0
    RELATED = 1
    #: Unrelated, because a mention is not the entity that it was taken for.
    ENTITY_ERROR = 2


class LabelledDoc(NamedTuple):
    doc: Doc
    candidates: Sequence[Relation]
    truth: Sequence[Truth]


def fit_weights(labelled: Iterable[LabelledDoc], features: str = "default") -> Weights:
    """Fit, calibrate on held-out sentences, and choose the threshold with the best F1 on them."""
    docs = [item for item in labelled if item.candidates]
    docs.sort(key=lambda item: (is_parsed(item.doc), crc32(item.doc.text.encode()), item.truth))
    truth = np.array([answer for item in docs for answer in item.truth])
    usable = (truth != Truth.ENTITY_ERROR) | (features == "default")
    _check_classes(truth[usable] == Truth.RELATED)
    plain = list(batches(item[:2] for item in docs))
    fold = np.concatenate([_sentence_ids(batch) for batch in plain]) % FOLDS

    views, rows = list(plain), np.flatnonzero(usable)
    if features == "default":
        # Every pair is shown again without its labels. Entity errors are left out of that,
        # for whoever brings labels of their own brings entities that they trust.
        views += [_without_labels(batch) for batch in plain]
        rows = np.concatenate((rows, len(truth) + np.flatnonzero(truth != Truth.ENTITY_ERROR)))
    related, fold = truth[rows % len(truth)] == Truth.RELATED, fold[rows % len(truth)]
    real = rows < len(truth)

    crfs, thresholds = {}, []
    for name in FEATURES[features]:
        if name == "syntax" and not is_parsed(docs[0].doc):
            continue
        examples = Examples.collect([make_sequences(view, name) for view in views], min_count=3)
        slope, shift, threshold = _calibrate(examples, rows, related, fold, real)
        crfs[name] = rescaled(fit_crf(examples, rows, related, L2), slope, shift)
        thresholds.append(threshold)
    return Weights(plain[0].lang, features, crfs, Scope.of(plain), thresholds[0])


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


def _sentence_ids(batch: Batch) -> Array:
    """For each candidate, a number that only its sentence's words decide."""
    ids = sequence_ids(batch.tokens["LOWER"], batch.sentence, batch.sentence[-1] + 1)
    return ids[batch.sentence[batch.start[batch.first]]]


def _without_labels(batch: Batch) -> Batch:
    return batch.relabelled([UNSEEN_LABEL] * len(batch.labels), batch.classes)


def _calibrate(
    examples: Examples, rows: Array, related: Array, fold: Array, real: Array
) -> tuple[float, float, float]:
    """Platt's slope and shift for the log-odds, and the threshold."""
    from sklearn.linear_model import LogisticRegression

    folds = [fold == number for number in range(FOLDS)]
    too_few = np.bincount(related[real], minlength=2).min() < MIN_TO_CALIBRATE
    if too_few or any(len(set(related[~held_out])) < 2 for held_out in folds):
        return 1.0, 0.0, 0.5
    log_odds = np.zeros(len(rows))
    for held_out in folds:
        crf = fit_crf(examples, rows[~held_out], related[~held_out], L2)
        log_odds[held_out] = example_log_odds(crf, examples)[rows[held_out]]
    log_odds, related = log_odds[real], related[real]
    platt = LogisticRegression().fit(log_odds[:, None], related)
    slope, shift = float(platt.coef_[0, 0]), float(platt.intercept_[0])
    # For calibrated scores, F1 peaks at the threshold that is half of that peak.
    ranked = related[np.argsort(-log_odds)]
    f1 = 2 * np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + ranked.sum())
    return slope, shift, round(float(f1.max()) / 2, 2)
