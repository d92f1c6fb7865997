"""The names of one Doc while they are being repaired."""

from spacy.lang.en.stop_words import STOP_WORDS

from .mention import Mention, is_capitalised, word_list

ORG = "ORG"
PLACES = frozenset({"GPE", "LOC", "NORP"})
#: No name is longer, and the limit keeps a page of capitals from taking quadratic time.
MAX_WORDS = 10
#: Stop words that often stand in a name, as in "First Boston" and "Capital One".
_NAMELIKE = frozenset({"first", "one", "third", "six", "top", "us", "may", "will", "next", "whole"})
_NEVER_IN_NAME = (STOP_WORDS - _NAMELIKE) | {
    "mr.",
    "ms.",
    "mrs.",
    "dr.",
    "mr",
    "ms",
    "mrs",
    "prior",
}


class NameBoard:
    """Which entity each token belongs to. Names can be replaced; the other entities cannot."""

    def __init__(self, words: list[str], names: list[Mention], others: list[Mention]) -> None:
        self.words = words
        self.others = others
        self.other_at = {i: other for other in others for i in range(other.start, other.end)}
        self.name_at = {i: name for name in names for i in range(name.start, name.end)}

    @property
    def names(self) -> list[Mention]:
        return sorted(set(self.name_at.values()))

    def word(self, i: int) -> str:
        """The Doc's edges count as line breaks."""
        return self.words[i] if 0 <= i < len(self.words) else "\n"

    def label_at(self, i: int) -> str:
        mention = self.name_at.get(i) or self.other_at.get(i)
        return mention.label if mention else ""

    def is_name_word(self, i: int) -> bool:
        word = self.word(i)
        is_free = is_capitalised(word) and i not in self.other_at and not word.endswith("-based")
        return is_free and (word.lower() not in _NEVER_IN_NAME or (word.isupper() and word != "A"))

    def is_plain_word(self, i: int) -> bool:
        """True for "maker", and not for "the", "of" or "shares"."""
        word = self.word(i)
        is_bare = word.isalpha() and word.islower() and not word.endswith(("s", "ed"))
        return is_bare and word not in STOP_WORDS and not self.label_at(i)

    def end_of_run(self, start: int) -> int:
        """Where the capitalised words from `start` end, with any hyphens and ampersands."""
        end = start
        while end - start < MAX_WORDS and (
            self.is_name_word(end)
            or (end > start and self.word(end) in ("&", "-") and self.is_name_word(end + 1))
        ):
            end += 1
        return end

    def claim(self, start: int, end: int, label: str) -> None:
        """Mark a name, in place of any that it overlaps."""
        for i in range(start, end):
            self.drop(i)
        self.name_at.update(dict.fromkeys(range(start, end), Mention(start, end, label)))

    def drop(self, i: int) -> None:
        if name := self.name_at.get(i):
            for j in range(name.start, name.end):
                del self.name_at[j]


def is_legal_form(word: str) -> bool:
    return word.removesuffix(".") in word_list("legal_forms")


def is_ticker(words: list[str], start: int, end: int) -> bool:
    """As in "Norvik Inc <NRV>", where it would pair with all that the company pairs with."""
    is_bracketed = start > 1 and words[start - 1 : end + 1 : 2] == ["<", ">"]
    return is_bracketed and words[start].isupper()


def is_generic(word: str) -> bool:
    """Whether a word does nothing to tell one person or organisation from another."""
    lower = word.lower().rstrip(".:")
    return (
        not is_capitalised(word)
        or lower in word_list("generic_words")
        or lower in word_list("business_functions")
        or lower in ("the", "and", "of")
        or is_legal_form(word)
    )
