"""A readable name for each relation type, in its members' own words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from spacy.lang.en.stop_words import STOP_WORDS

from .items import Item
from .summary import ORPHAN, Labels

_WORDINGS = 2
#: A word can name a type if this share of the members use it.
_MIN_SHARE = 0.06

Value = TypeVar("Value", str, tuple[str, str])


def name_types(
    items: Sequence[Item], signatures: Sequence[str], groups: Labels, flipped: Sequence[bool]
) -> list[str]:
    """Such as "found / founder of". A type that no word marks is named with an example."""
    words = {signature: _content_words(signature) for signature in set(signatures)}
    everywhere = Counter(word for signature in signatures for word in words[signature])
    members: defaultdict[int, list[int]] = defaultdict(list)
    for index, group in enumerate(groups.tolist()):
        members[group].append(index)
    members.pop(ORPHAN, None)
    names = [""] * (max(members, default=ORPHAN) + 1)
    examples = list(names)
    for group, indices in members.items():
        own = [signatures[index] for index in indices]
        names[group] = " / ".join(_telling_wordings(own, words, everywhere))
        forward = [index for index in indices if not flipped[index]]
        usual = _commonest(signatures[index] for index in forward)
        pair = _commonest(
            (items[i].first, items[i].second) for i in forward if signatures[i] == usual
        )
        examples[group] = f"{names[group] or usual} ({' '.join(' – '.join(pair).split())})"
    uses = Counter(names)
    return [
        name if name and uses[name] == 1 else example
        for name, example in zip(names, examples, strict=True)
    ]


def _telling_wordings(
    signatures: list[str], words: dict[str, set[str]], everywhere: Counter[str]
) -> list[str]:
    """The usual signature of each word that is common in these signatures, and rare elsewhere."""
    needed = max(2, _MIN_SHARE * len(signatures))
    chosen: list[str] = []
    while len(chosen) < _WORDINGS:
        counts = Counter(word for signature in signatures for word in words[signature])
        scores = {w: n * (n / everywhere[w]) ** 0.5 for w, n in counts.items() if n >= needed}
        if not scores:
            break
        best = max(sorted(scores), key=scores.__getitem__)
        chosen.append(_commonest(signature for signature in signatures if best in words[signature]))
        signatures = [s for s in signatures if words[s].isdisjoint(words[chosen[-1]])]
    return chosen


def _content_words(signature: str) -> set[str]:
    """Capitals in a signature are entity labels and marks."""
    words = {word for word in signature.split() if word[0].isalpha() and word == word.lower()}
    return words - STOP_WORDS


def _commonest(values: Iterable[Value]) -> Value:
    """On a tie, the shortest."""
    counts = Counter(values)
    return min(counts, key=lambda value: (-counts[value], len("".join(value)), value))
