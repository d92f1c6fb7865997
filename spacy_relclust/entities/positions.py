"""English job titles: a noun from a list, with the words that belong to it on either side."""

import re
from collections.abc import Iterator

from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .mention import Mention, is_capitalised, trimmed, word_list

LABEL = "POSITION"
_LINKS = frozenset({"of", "at", "for", "and", "&", ",", "to", "with", "in", "-", "–", "/"})
_DETERMINERS = frozenset(
    {"a", "an", "as", "the", "its", "our", "was", "is", "'s", "’s", ",", "and"}
)
#: Everyday nouns and verbs too, unless they are capitalised or "of" follows.
_EVERYDAY = frozenset({"head", "chair", "member", "chief", "counsel", "coach", "premier", "owner"})
_AFTER_CHIEF = frozenset({"officer", "adviser", "advisor", "counsel", "economist", "scientist"})
_ENDING = re.compile(
    r"(?:(?:of|to) (?:the|our|its) (?:(?:advisory|executive|management|national|supervisory) )?"
    r"boards?(?: of (?:advis[eo]rs|directors|governors|managers|overseers|regents|trustees))?"
    r"|emerit(?:us|a)|of staff|of state|(?:- )?elect|(?:- )?in (?:- )?chief|general(?= of| ,))(?= )"
)


class PositionFinder:
    def __init__(self, vocab: Vocab) -> None:
        # One PhraseMatcher finds the nouns: token patterns for whole titles cost 30 times as much.
        self._nouns = PhraseMatcher(vocab, attr="LOWER")
        nouns = sorted(word_list("positions") | word_list("ambiguous_positions"))
        self._nouns.add(LABEL, [Doc(vocab, words=[noun]) for noun in nouns])

    def __call__(self, doc: Doc, words: list[str]) -> list[Mention]:
        """The titles in text order, none overlapping."""
        titles: list[Mention] = []
        for _, noun, _ in reversed(self._nouns(doc)):
            if titles and noun >= titles[-1].start:
                continue
            start, end = _start_of(words, noun), _end_of(words, noun)
            if _is_title(words, start, noun) and not (titles and end > titles[-1].start):
                titles.append(Mention(start, end, LABEL))
        return titles[::-1]


def beside_title(words: list[str], name: Mention, title: Mention) -> Iterator[Mention]:
    """What remains of an NER span once a title is taken out of it."""
    if name.start < title.start:
        yield from trimmed(words, name._replace(end=title.start))
    if title.end < name.end:
        yield from trimmed(words, name._replace(start=title.end))


def is_part_of_name(words: list[str], name: Mention, title: Mention) -> bool:
    """True for the title in "CFO Magazine" or "Howard Dean"; false in "CFO of Norvik"."""
    if name.label == "PERSON":
        is_named = name[:2] != title[:2] or words[title.start - 1] in ("Mr.", "Ms.", "Mrs.", "Dr.")
        return is_named and words[title.start : title.end] in (["Dean"], ["Head"])
    if title.end >= name.end:
        return False
    following = words[title.end]
    return not following.isspace() and following.lower() not in _LINKS


def _start_of(words: list[str], noun: int) -> int:
    if words[noun].lower() in _AFTER_CHIEF:
        # Anything may stand inside "Chief ... Officer".
        for start in range(noun - 1, max(-1, noun - 8), -1):
            word = words[start].lower()
            if word == "chief":
                noun = start
                break
            is_another = word in ("of", "the", "as", "a", "at") or word in word_list("positions")
            if is_another or not (word.isalpha() or word in "&,-" or word.isspace()):
                break
    modifiers = word_list("position_modifiers")
    start = noun
    while True:
        previous = start - 1 - (start > 1 and words[start - 1] == "-")
        if previous < 0 or words[previous].lower() not in modifiers:
            return start
        # In "Norvik Group chairman", the capital shows whose word "Group" is.
        in_name = previous > 0 and words[previous - 1].istitle() and words[previous].istitle()
        ends_name = in_name and words[previous] in ("Group", "Limited", "Financial", "Board")
        if ends_name and words[previous - 1].lower() not in modifiers | _DETERMINERS:
            return start
        start = previous


def _end_of(words: list[str], noun: int) -> int:
    ending = _ENDING.match(" ".join(words[noun + 1 : noun + 9]).lower() + " ")
    return noun + 1 + (ending[0].count(" ") + 1 if ending else 0)


def _is_title(words: list[str], start: int, noun: int) -> bool:
    word = words[noun].lower()
    following = words[noun + 1].lower() if noun + 1 < len(words) else "\n"
    previous = words[start - 1].lower() if start else "\n"
    if following in ("'s", "’s") and word in ("president", "governor", "chancellor", "mayor"):
        # "the President's Council" is a name, and "the president's plan" has a title.
        return not is_capitalised("".join(words[noun + 2 : noun + 3]))
    if word in word_list("ambiguous_positions"):
        if is_capitalised(words[noun]):
            return following in _LINKS - {"-"} or following in ".;" or "\n" in following
        return following in ("of", "at") and (previous in ("a", "an", "as") or start < noun)
    if word in _EVERYDAY and start == noun and not is_capitalised(words[noun]):
        return following == "of" or (previous == "as" and following != "to")
    return True
