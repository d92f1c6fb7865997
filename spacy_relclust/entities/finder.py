"""Applies `EntitySettings` to a Doc.

Every spaCy pipeline imports this module, so the slowest of its imports wait until they are used.
"""

import json
import unicodedata
from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.matcher import Matcher, PhraseMatcher
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..pairing import GIVEN_ENTITIES
from .attachment import reattach_names
from .layout import wraps
from .mention import Mention, trimmed
from .positions import PositionFinder, beside_title, is_part_of_name
from .sentences import join_false_sentences
from .settings import EntitySettings
from .tokens import split_tokens_at

#: One repair can open the way for another. Real text settles in two rounds.
_MAX_ROUNDS = 8


class EntityFinder:
    """Rewrites `doc.ents`. A second application changes nothing.

    Where entities overlap, the user's own win, then phone numbers and addresses, then job titles,
    then NER. A Doc whose entities came with its record is left alone.
    """

    def __init__(self, nlp: Language, settings: EntitySettings) -> None:
        self.settings = settings
        self._repairs_names = settings.repair_names and nlp.lang == "en"
        self._positions = PositionFinder(nlp.vocab) if settings.position else None
        exact, any_case = PhraseMatcher(nlp.vocab), PhraseMatcher(nlp.vocab, attr="LOWER")
        by_tokens = Matcher(nlp.vocab)
        for label, term in settings.terms:
            if term == term.lower():
                # The tokenizer's rules depend on case: it keeps "Inc." whole, but not "inc.".
                any_case.add(label, _phrases(nlp, term, term.title()))
            else:
                exact.add(label, _phrases(nlp, term, term.upper()))
        for entry in map(json.loads, settings.patterns):
            if isinstance(entry["pattern"], str):
                exact.add(entry["label"], _phrases(nlp, entry["pattern"]))
            else:
                by_tokens.add(entry["label"], [entry["pattern"]], greedy="LONGEST")
        self._matchers = [matcher for matcher in (by_tokens, exact, any_case) if len(matcher)]

    def __call__(self, doc: Doc) -> Doc:
        if GIVEN_ENTITIES in doc.spans or not len(doc):
            return doc
        text = doc.text
        contacts = self._contacts(doc, text)
        words = [token.text for token in doc]
        added = filter_spans(s for matcher in self._matchers for s in matcher(doc, as_spans=True))
        users = [Mention(span.start, span.end, span.label_) for span in added]
        fixed = users + _outside(contacts, users)
        titles = _outside(self._positions(doc, words), fixed) if self._positions else []
        breaks = _line_breaks(doc, text, words) if self.settings.repair_lines else set()

        spans = {Mention(span.start, span.end, span.label_): span for span in doc.ents}
        found = list(spans)
        # An id tells the tagger that a mention is no guess of NER's, so that it is not doubted.
        spans |= {mention: Span(doc, *mention, span_id=mention.label) for mention in users}
        for _ in range(_MAX_ROUNDS):
            previous, found = found, self._merge(words, found, fixed, titles, breaks)
            if found == previous:
                break
        doc.set_ents([spans.get(mention) or Span(doc, *mention) for mention in found])
        if self._repairs_names:
            join_false_sentences(doc)
            reattach_names(doc)
        return doc

    def _contacts(self, doc: Doc, text: str) -> list[Mention]:
        from .contacts import find_emails, find_phones

        found = []
        if self.settings.email:
            found += [(*offsets, "EMAIL") for offsets in find_emails(text)]
        if self.settings.phone:
            found += [(*offsets, "PHONE") for offsets in find_phones(text)]
        if found:
            split_tokens_at(doc, [offset for entry in found for offset in entry[:2]])
        spans = filter_spans(filter(None, (doc.char_span(*entry) for entry in found)))
        return [Mention(span.start, span.end, span.label_) for span in spans]

    def _merge(
        self,
        words: list[str],
        found: list[Mention],
        fixed: list[Mention],
        titles: list[Mention],
        breaks: set[int],
    ) -> list[Mention]:
        names = [piece for name in found for piece in _cut_at_lines(words, name, breaks)]
        names, titles = _share_with_titles(words, _around(words, names, fixed), titles)
        if self._repairs_names:
            from .names import repair_names

            names = repair_names(words, names, fixed + titles)
        return sorted(names + fixed + titles)


def _phrases(nlp: Language, *forms: str) -> list[Doc]:
    """An accent may be part of its letter or follow it, in a term as in a text."""
    spellings = {unicodedata.normalize(way, form) for form in forms for way in ("NFC", "NFD")}
    return list(map(nlp.make_doc, spellings))


def _line_breaks(doc: Doc, text: str, words: list[str]) -> set[int]:
    """The tokens that end a line, except in wrapped prose."""
    if "\n" not in text:
        return set()
    wrapped = {end for _, end in wraps(text)}
    lines = (doc[i] for i, word in enumerate(words) if "\n" in word)
    return {token.i for token in lines if token.idx + len(token) not in wrapped}


def _cut_at_lines(words: list[str], name: Mention, breaks: set[int]) -> list[Mention]:
    """An entity's first line. Its label says nothing about the lines that NER ran on into."""
    start, end, label = name
    if not breaks:
        return [name]
    while start < end and words[start].isspace():
        start += 1
    end = next((i for i in range(start, end) if i in breaks), end)
    while start < end and (words[end - 1].isspace() or (end < name.end and words[end - 1] in ",-")):
        end -= 1
    return [Mention(start, end, label)] if start < end else []


def _covered(mentions: Iterable[Mention]) -> set[int]:
    return {i for start, end, _ in mentions for i in range(start, end)}


def _outside(mentions: list[Mention], others: list[Mention]) -> list[Mention]:
    taken = _covered(others)
    return [mention for mention in mentions if taken.isdisjoint(range(*mention[:2]))]


def _around(words: list[str], names: list[Mention], fixed: list[Mention]) -> list[Mention]:
    """The names that fixed entities leave alone, and the person in "Ada Park x4410"."""
    taken = _covered(fixed)
    kept = []
    for name in names:
        first_taken = next((i for i in range(name.start, name.end) if i in taken), None)
        if first_taken is None:
            kept.append(name)
        elif name.label == "PERSON":
            kept += trimmed(words, name._replace(end=first_taken))
    return kept


def _share_with_titles(
    words: list[str], names: list[Mention], titles: list[Mention]
) -> tuple[list[Mention], list[Mention]]:
    title_at = {i: title for title in titles for i in range(title.start, title.end)}
    swallowed = set()

    def divide(name: Mention) -> Iterator[Mention]:
        for title in sorted({title_at[i] for i in range(*name[:2]) if i in title_at}):
            if name.start <= title.start and is_part_of_name(words, name, title):
                swallowed.add(title)
            else:
                for rest in beside_title(words, name, title):
                    yield from divide(rest)
                return
        yield name

    names = [piece for name in names for piece in divide(name)] if titles else names
    return names, [title for title in titles if title not in swallowed]
