"""Which mentions name the same thing: a surname, an acronym or a short form, and its full name."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

_PEOPLE = {"PERSON", "PER", "PEOP"}
_ORGANISATIONS = {"ORG", "ORGANIZATION", "ORGANISATION", "COMPANY"}
_TITLES = {"mr", "mrs", "ms", "miss", "dr", "prof", "sir", "president", "senator", "sen", "gov"}
_GENERATIONS = {"jr", "sr", "ii", "iii", "iv"}
_SPELLINGS = {
    "&": "and",
    "company": "co",
    "corporation": "corp",
    "incorporated": "inc",
    "limited": "ltd",
}
_LEGAL_FORMS = {"inc", "corp", "co", "ltd", "llc", "llp", "plc", "gmbh", "ag", "sa", "nv", "asa"}
#: A name that ends in one of these is a company's, which people shorten from the right.
_TRADES = {
    *("group", "holdings", "industries", "enterprises", "technologies", "systems", "partners"),
    *("motor", "motors", "airlines", "airways", "electronics", "pharmaceuticals", "bank"),
}
_LITTLE_WORDS = {"of", "and", "for", "the", "on", "in", "to", "de"}
_POSSESSIVE = re.compile(r"['’]s?$")
_WORD = re.compile(r"[\w&+#@$€£%]+(?:[-'’]\w+)*")
_INITIAL_STOP = re.compile(r"(?<=\b[^\W\d])\.(?=[^\W\d]\b)")


class Name(NamedTuple):
    """A mention without what varies freely: case, punctuation, "the", a title, a possessive."""

    type: str
    words: tuple[str, ...]


def name_of(text: str, label: str) -> Name:
    label = label.upper()
    bare = _POSSESSIVE.sub("", _INITIAL_STOP.sub("", text).strip(' "“”‘,')).casefold()
    if label in ("PHONE", "EMAIL"):
        return Name(
            label, (re.sub(r"[\s().-]", "", bare) if label == "PHONE" else text.casefold(),)
        )
    words = [_SPELLINGS.get(word, word) for word in _WORD.findall(bare.replace("’", "'"))]
    while len(words) > 1 and (words[0] == "the" or (label in _PEOPLE and words[0] in _TITLES)):
        del words[0]
    return Name(label, tuple(words) or (text,))


def is_capitalised(text: str) -> bool:
    """Whether a mention is written as an acronym is."""
    return _POSSESSIVE.sub("", text).removeprefix("the ").removeprefix("The ").isupper()


def full_names(
    names: Iterable[Name],
    capitalised: Collection[Name],
    related: Collection[frozenset[Name]],
    choose: Callable[[Name, set[Name]], Name],
    *,
    one_document: bool,
) -> dict[Name, Name]:
    """For each name, what `choose` picks from the longer names that it could stand for.

    Only a name in `capitalised` can be an acronym. Two names that are `related` are two things,
    unless one is the other's acronym.
    """
    full: dict[Name, Name] = {}
    owners: dict[Name, set[Name]] = defaultdict(set)
    acronym_owners: dict[Name, set[Name]] = defaultdict(set)
    # Longest first, so that "Ada Park" has joined "Ada M. Park" before "Park" looks for an owner.
    for name in sorted(set(names), key=lambda name: (-len(name.words), name)):
        found = {owner for owner in owners[name] if frozenset((name, owner)) not in related}
        if name in capitalised:
            found |= acronym_owners[name]
        full[name] = choose(name, found)
        for words in _short_forms(name, one_document):
            owners[Name(name.type, words)].add(full[name])
        for acronym in _acronyms(name):
            acronym_owners[Name(name.type, (acronym,))].add(full[name])
    return full


def _short_forms(name: Name, one_document: bool) -> Iterator[tuple[str, ...]]:
    words = name.words
    if name.type in _PEOPLE:
        generation = words[-1:] if words[-1] in _GENERATIONS else ()
        words = words[: len(words) - len(generation)]
        if len(words) > 1:
            yield words[-1:]
        if len(words) > 2:
            yield words[-2:] + generation
            yield (words[0], words[-1], *generation)
    elif name.type in _ORGANISATIONS and words[-1] in _LEGAL_FORMS | _TRADES:
        stem = _without_legal_form(words)
        if stem != words:
            yield stem
        # "Norvik" is "Norvik Shipping Inc." in a text about it, and anything elsewhere.
        if one_document:
            yield from (stem[:length] for length in range(1, len(stem)))


def _acronyms(name: Name) -> set[str]:
    if name.type in _PEOPLE:
        return set()
    acronyms = set()
    for words in name.words, _without_legal_form(name.words):
        parts = [part for word in words for part in word.split("-")]
        for kept in parts, [part for part in parts if part not in _LITTLE_WORDS]:
            if len(words) > 1 and len(kept) > 1:
                acronyms.add("".join(part[:1] for part in kept))
    return acronyms


def _without_legal_form(words: tuple[str, ...]) -> tuple[str, ...]:
    while len(words) > 1 and (words[-1] in _LEGAL_FORMS or words[-1] == "and"):
        words = words[:-1]
    return words
