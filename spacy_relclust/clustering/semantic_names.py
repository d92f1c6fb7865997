"""A readable name for each relation type, in its members' own words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from textwrap import shorten

from spacy.lang.en.stop_words import STOP_WORDS

from .items import Item
from .summary import ORPHAN, Labels

_WORDINGS = 2
#: A word can name a type if this share of the members use it, and this many.
_MIN_SHARE, _MIN_USES = 0.06, 3
_MAX_WORDS = 3
_EDGES = ' ,;:()"`-'
_MAX_EXAMPLE = 50


def name_types(items: Sequence[Item], signatures: Sequence[str], groups: Labels) -> list[str]:
    """Such as "found / founder of". A type that no word marks is named by a typical member."""
    words = {signature: _content_words(signature) for signature in set(signatures)}
    everywhere = Counter(word for signature in signatures for word in words[signature])
    members: defaultdict[int, list[int]] = defaultdict(list)
    for index, group in enumerate(groups.tolist()):
        members[group].append(index)
    members.pop(ORPHAN, None)
    names = [""] * (max(members, default=ORPHAN) + 1)
    for group, indices in members.items():
        wordings = _telling_wordings([signatures[i] for i in indices], words, everywhere)
        names[group] = " / ".join(wordings)
    uses = Counter(names)
    for group, indices in members.items():
        if not names[group] or uses[names[group]] > 1:
            example = _typical([items[i] for i in indices], [signatures[i] for i in indices])
            names[group] = f"{names[group]}, as in “{example}”".removeprefix(", ")
    return names


def _telling_wordings(
    signatures: list[str], words: dict[str, set[str]], everywhere: Counter[str]
) -> list[str]:
    """The words that are common in these signatures and rare elsewhere, as they are mostly used."""
    needed = max(min(_MIN_USES, len(signatures)), _MIN_SHARE * len(signatures))
    chosen: list[str] = []
    while len(chosen) < _WORDINGS:
        counts = Counter(word for signature in signatures for word in words[signature])
        scores = {w: n * (n / everywhere[w]) ** 0.5 for w, n in counts.items() if n >= needed}
        if not scores:
            break
        word = max(sorted(scores), key=scores.__getitem__)
        uses = Counter(s.strip(_EDGES) for s in signatures if word in words[s])
        usual = min(uses, key=lambda use: (-uses[use], len(use), use))
        is_idiom = 4 * uses[usual] >= counts[word] and len(usual.split()) <= _MAX_WORDS
        chosen.append(usual if is_idiom else word)
        shown = {word} | _content_words(chosen[-1])
        signatures = [signature for signature in signatures if words[signature].isdisjoint(shown)]
    return chosen


def _content_words(signature: str) -> set[str]:
    """Capitals in a signature are entity labels and marks, and brackets describe punctuation."""
    if signature.startswith("(") and signature.endswith(")"):
        return set()
    words = {word.strip(_EDGES) for word in signature.split()}
    return {word for word in words if word[:1].isalpha() and word == word.lower()} - STOP_WORDS


def _typical(items: list[Item], signatures: list[str]) -> str:
    """A short member with a common signature and a common mention."""
    wordings = Counter(signatures)
    mentions = Counter(mention.lower() for item in items for mention in (item.first, item.second))

    def rank(item: Item, signature: str) -> tuple[float, str]:
        text = " ".join(f"{item.first}{item.between}{item.second}".split())
        known = max(mentions[item.first.lower()], mentions[item.second.lower()])
        return -wordings[signature] * known**0.5 / (len(item.words) + 2), text

    return shorten(min(map(rank, items, signatures))[1], _MAX_EXAMPLE, placeholder=" …")
