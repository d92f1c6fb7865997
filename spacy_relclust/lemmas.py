"""Lemmas for any Doc, whether or not its pipeline has a lemmatizer."""

from collections.abc import Mapping
from functools import cache

from spacy.lookups import load_lookups
from spacy.tokens import Doc, Token


def lemmas_of(doc: Doc) -> list[str]:
    """One lower-case lemma for each token."""
    strings = doc.vocab.strings
    if doc.has_annotation("LEMMA"):
        pairs = doc.to_array(["LEMMA", "LOWER"]).tolist()
        return [strings[lemma or lower].lower() for lemma, lower in pairs]
    return [lookup_lemma(strings[orth], doc.lang_) for orth in doc.to_array("ORTH").tolist()]


def lemma_of(word: Token) -> str:
    return word.lemma_.lower() or lookup_lemma(word.text, word.lang_)


def lookup_lemma(word: str, lang: str) -> str:
    """The lemma from spacy-lookups-data, or the word itself where that has none."""
    table = _lemma_table(lang)
    lemma = table.get(word) or table.get(word.lower()) or word
    return (lemma if isinstance(lemma, str) else lemma[0]).lower()


@cache
def _lemma_table(lang: str) -> Mapping[str, str | list[str]]:
    try:
        return load_lookups(lang, ["lemma_lookup"]).get_table("lemma_lookup")
    except ValueError:  # no table for this language
        return {}
