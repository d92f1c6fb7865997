"""Tokens and mentions as the features see them. No column here tells one name from another."""

from functools import cache, cached_property

import numpy as np

from .batch import Array, Batch, ranges
from .columns import Column, named
from .lexicon import sorted_ids, string_ids, word_classes

_FORMS = ("<word>", "<Name>", "<number>", "<symbol>", "<space>")


class Wording:
    """Without `lemmas`, words stay as written, so that they look alike in every pipeline."""

    def __init__(self, batch: Batch, *, lemmas: bool) -> None:
        self.batch, self.lemmas = batch, lemmas

    def attribute(self, name: str) -> Column:
        return self.strings(self.batch.tokens[name])

    def strings(self, ids: Array) -> Column:
        return Column(ids, lambda i: self.batch.strings[int(ids[i])] or "nothing")

    def nearby(self, column: Column, token: Array, step: int) -> Column:
        """The column's values `step` tokens on."""
        target = self.batch.neighbour(token, step)
        return column[target].where(target >= 0, named(("<edge>",), np.zeros_like(token)))

    @cached_property
    def label(self) -> Column:
        """Each mention's own label."""
        return named(self.batch.labels, self.batch.label)

    @cached_property
    def kind(self) -> Column:
        """Each mention's entity class."""
        return named([f"[{name}]" for name in self.batch.classes], self.batch.label)

    @cached_property
    def word_class(self) -> Array:
        """Each token's position in `class_names`; 0 if no word list holds it."""
        ids, classes = _class_table(self.batch.lang)
        found = np.zeros(self.batch.size, np.intp)
        for words in (self.batch.lemma, self.batch.tokens["LOWER"]):
            position = np.searchsorted(ids, words)
            found = np.where(ids[position] == words, classes[position], found)
        return found

    @cached_property
    def class_names(self) -> tuple[str, ...]:
        return ("<other>", *(f"<{name}>" for name in word_classes(self.batch.lang)))

    @cached_property
    def is_function_word(self) -> Array:
        batch = self.batch
        return (batch.flag("IS_PUNCT") | batch.flag("IS_STOP")) & ~batch.flag("LIKE_NUM")

    @cached_property
    def coarse(self) -> Column:
        """Each token as a function word, or else as its word class or its form."""
        batch = self.batch
        form = np.where(batch.flag("IS_ALPHA"), ~batch.flag("IS_LOWER"), 3)
        form[batch.flag("LIKE_NUM")] = 2
        form[batch.flag("IS_SPACE")] = 4
        classes = named(self.class_names, self.word_class)
        return self.attribute("LOWER").where(
            self.is_function_word, classes.where(self.word_class > 0, named(_FORMS, form))
        )

    @cached_property
    def word(self) -> Column:
        """Each token as a word, if it is in lower case. Any other may be a name."""
        batch = self.batch
        common = batch.flag("IS_LOWER") & batch.flag("IS_ALPHA") & ~batch.flag("LIKE_NUM")
        words = batch.lemma if self.lemmas else batch.tokens["LOWER"]
        return self.strings(words).where(common, self.coarse)

    @cached_property
    def masked_word(self) -> Column:
        return self.masked(self.word)

    @cached_property
    def masked_coarse(self) -> Column:
        return self.masked(self.coarse)

    def masked(self, column: Column) -> Column:
        """The column, with every token of a mention replaced by the mention's class."""
        at = self.batch.mention_at
        return self.kind[at].where(at >= 0, column)

    def spelled(
        self, column: Column, starts: Array, ends: Array, keep: Array | None = None
    ) -> Column:
        """Each range of tokens as one value: those to keep, with no value twice in a row."""
        kept = np.arange(self.batch.size) if keep is None else np.flatnonzero(keep)
        owner, position = ranges(np.searchsorted(kept, starts), np.searchsorted(kept, ends))
        token = kept[position]
        new = np.ones(len(token), bool)
        ids = column.ids[token]
        new[1:] = (ids[1:] != ids[:-1]) | (owner[1:] != owner[:-1])
        return column[token[new]].joined(owner[new], len(starts))


@cache
def _class_table(lang: str) -> tuple[Array, Array]:
    """The listed words' ids, sorted, and the class of each. The first class to list one has it."""
    numbered = reversed(list(enumerate(word_classes(lang).values(), 1)))
    classes = {word: number for number, words in numbered for word in words}
    ids = sorted_ids(tuple(classes))
    table = np.zeros(len(ids), np.intp)
    table[np.searchsorted(ids, string_ids(classes))] = list(classes.values())
    return ids, table
