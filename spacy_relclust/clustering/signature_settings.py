"""The parameters of signature clustering: the paper's, and those chosen from the corpus."""

from dataclasses import dataclass
from math import sqrt

from ..errors import RelclustError


@dataclass(frozen=True)
class SignatureSettings:
    """The letters are those of Li et al. (2011)."""

    #: l: the most words in a sequence.
    max_length: int
    #: f: a sequence that occurs less often is ignored.
    min_frequency: int
    #: Drop x beside y if U(x|y) is above this. 1 drops nothing.
    drop_threshold: float
    #: t: a signature with fewer items founds no cluster.
    min_size: int
    #: s: how similar a small signature must be to a cluster's in order to join it.
    merge_threshold: float
    #: t_s: only signatures with fewer items than this are merged. None means all small ones.
    merge_below: int | None = None
    #: Only clusters of at least this size, which is t_l + 1, receive others.
    merge_into: int = 1
    #: A signature with more words than this is no pattern, and is not merged. None means any.
    merge_up_to: int | None = None
    #: Drop rules are estimated on an even sample of at most this many items. None means all.
    rule_sample: int | None = None


PRESETS = {
    "li2011": SignatureSettings(
        max_length=5,
        min_frequency=15,
        drop_threshold=0.2,
        min_size=5,
        merge_threshold=0.5,
        merge_below=3,
        merge_into=11,
    )
}


def default_settings(item_count: int, *, worded: bool) -> SignatureSettings:
    """A wording holds only words that matter, so it keeps even the rare ones."""
    return SignatureSettings(
        max_length=1,
        min_frequency=1 if worded else max(2, round(sqrt(item_count) / 4)),
        drop_threshold=0.9,
        min_size=min(5, max(2, round(item_count ** (1 / 3) / 2))),
        merge_threshold=0.7,
        merge_up_to=10,
        rule_sample=None if worded else 50_000,
    )


def check_options(**options: float | None) -> None:
    """Thresholds are shares; the other options count something."""
    for name, value in options.items():
        if value is None:
            continue
        if name.endswith("_threshold"):
            if not isinstance(value, int | float) or not 0 < value <= 1:
                raise RelclustError(f"{name} must be above 0 and at most 1, not {value!r}.")
        elif not isinstance(value, int | float) or value < 1 or value % 1:
            raise RelclustError(f"{name} must be a whole number from 1, not {value!r}.")
