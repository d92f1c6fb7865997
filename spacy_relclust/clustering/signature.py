"""Clusters of relations that share a signature: S2C+ (Li et al. 2011), and better defaults."""

from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import RelclustError
from .base import Clusterer, State, collector_paused
from .items import Item
from .signature_corpus import MAX_WORDS, Corpus, Given
from .signature_grouping import Grouping, Merging
from .signature_mining import NONE, Contexts, Ints, signature_words
from .signature_settings import PRESETS, SignatureSettings, check_options, default_settings
from .signature_wording import frame_of, split_wording
from .summary import Labels, Members, numbered, summarize


class SignatureClusterer(Clusterer):
    """Groups relations by the few words that stand for their context.

    preset: "li2011" follows the paper: the words between as they are, and its parameters.
    n_clusters: keep only this many of the largest clusters.
    mix_types: let a cluster hold several pairs of entity types.

    `SignatureSettings` explains the other options. Those left as None come from the preset or
    from the corpus, and `settings_` shows the values in use.
    """

    settings_: SignatureSettings

    def __init__(
        self,
        *,
        preset: str | None = None,
        n_clusters: int | None = None,
        mix_types: bool = False,
        min_size: int | None = None,
        drop_threshold: float | None = None,
        merge_threshold: float | None = None,
        min_frequency: int | None = None,
        max_length: int | None = None,
    ) -> None:
        super().__init__(n_clusters=n_clusters)
        if preset is not None and preset not in PRESETS:
            raise RelclustError(f"Signatures have no preset {preset!r}; use {', '.join(PRESETS)}.")
        self.preset = preset
        self.mix_types = mix_types
        self.min_size = min_size
        self.drop_threshold = drop_threshold
        self.merge_threshold = merge_threshold
        self.min_frequency = min_frequency
        self.max_length = max_length
        check_options(**self._chosen_settings())

    def rethreshold(
        self,
        *,
        min_size: int | None = None,
        drop_threshold: float | None = None,
        merge_threshold: float | None = None,
    ) -> "SignatureClusterer":
        """Cluster the fitted items again, in place, as a fit with these options would."""
        self._require_fit()
        given = {
            "min_size": min_size,
            "drop_threshold": drop_threshold,
            "merge_threshold": merge_threshold,
        }
        check_options(**given)
        vars(self).update({name: value for name, value in given.items() if value is not None})
        self.settings_ = replace(self.settings_, **self._chosen_settings())
        with collector_paused():
            self._cluster()
        return self

    @cached_property
    def signatures_(self) -> list[str]:  # type: ignore[override]
        numbers = self._grouping.numbers[self._corpus.rows.own]
        distinct, inverse = np.unique(numbers, return_inverse=True)
        return list(map(self._names(distinct).__getitem__, inverse.tolist()))

    def _fit(self, items: list[Item]) -> None:
        worded = any(item.wording for item in items)
        base = PRESETS[self.preset] if self.preset else default_settings(len(items), worded=worded)
        self.settings_ = replace(base, **self._chosen_settings())
        self._kinds = [] if self.mix_types else sorted({item.kind for item in items})
        self._corpus = Corpus.mine(self._given(items), self.settings_)
        self._members = Members.of([item.example for item in items], (i.types for i in items))
        self.flipped_ = np.zeros(len(items), dtype=bool)
        self._cluster()

    def _cluster(self) -> None:
        self._forget_grouping()
        grouping = self._grouping
        self.clusters_, self._ids = summarize(
            grouping.groups,
            self._members,
            grouping.numbers[self._corpus.rows.own],
            self._names,
            self._names,
            self.n_clusters,
        )
        self.labels_ = self._ids[grouping.groups]

    def _predict(self, items: list[Item]) -> Labels:
        rows = self._corpus.encode(self._given(items))
        signatures = self._corpus.signatures(rows, self.settings_, ordered=not self.preset)
        return self._ids[self._grouping.place(signatures, rows.own, rows.fallback)]

    @cached_property
    def _grouping(self) -> Grouping:
        corpus, settings = self._corpus, self.settings_
        rows = corpus.rows
        merging = Merging(
            settings.merge_threshold,
            settings.merge_below or settings.min_size,
            settings.merge_into,
            settings.merge_up_to or MAX_WORDS,
            np.ones(len(corpus.vocabulary)) if self.preset else corpus.rarity,
        )
        signatures = corpus.signatures(rows, settings, ordered=not self.preset)
        return Grouping(signatures, rows.own, rows.fallback, settings.min_size, merging)

    def _forget_grouping(self) -> None:
        vars(self).pop("_grouping", None)
        vars(self).pop("signatures_", None)

    def _names(self, signatures: Ints) -> list[str]:
        """Each signature's commonest context. The paper shows only the words that survive."""
        corpus, rows = self._corpus, self._grouping.rows[signatures]
        if not self.preset:
            return corpus.row_names(rows)
        contexts = corpus.rows.contexts.take(rows)
        rules = corpus.rules.above(self.settings_.drop_threshold)
        kept = signature_words(contexts, corpus.sequences, rules)
        return corpus.names(Contexts(np.where(kept, contexts.words, NONE), contexts.lengths))

    def _given(self, items: Sequence[Item]) -> Given:
        own = fallback = [item.words for item in items]
        if not self.preset:
            fallback = list(own)
            for index, item in enumerate(items):
                if item.wording:
                    own[index], fallback[index] = split_wording(item.wording)
                else:
                    fallback[index] = frame_of(item.words)
        kinds, numbers = numbered(item.kind for item in items)
        known = {kind: number for number, kind in enumerate(self._kinds, 1)}
        kind_ids = np.array([known.get(kind, 0) for kind in kinds], dtype=np.int64)
        return Given(own, fallback, kind_ids[numbers])

    def _chosen_settings(self) -> dict[str, Any]:
        given = {field.name: getattr(self, field.name, None) for field in fields(SignatureSettings)}
        return {name: value for name, value in given.items() if value is not None}

    def _state(self) -> State:
        return {
            "settings": asdict(self.settings_),
            "kinds": self._kinds,
            "ids": self._ids,
            **self._members._asdict(),
            **self._corpus.to_state(),
        }

    def _restore(self, state: State) -> None:
        self._forget_grouping()
        self.settings_ = SignatureSettings(**state["settings"])
        self._kinds = list(map(tuple, state["kinds"]))  # type: ignore[arg-type]
        self._ids = state["ids"]
        types = [(first, second) for first, second in state["types"]]
        self._members = Members(state["examples"], state["draws"], types, state["type_ids"])
        self._corpus = Corpus.from_state(state)
