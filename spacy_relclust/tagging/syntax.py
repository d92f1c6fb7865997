"""Features that need tags and a parse."""

import numpy as np

from .batch import Array, Batch
from .columns import Column, counts, named
from .layout import Layout
from .paths import DOWN, TOP, UP, Paths, find_paths
from .wording import Wording

# Each in the English, Universal Dependencies and German schemes.
#: Steps to something that plays the same part in the sentence.
_SIDEWAYS = ("conj", "appos", "cj", "app")
_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "nsubj:pass", "sb")


class Syntax:
    """Columns with a row for each token."""

    def __init__(self, batch: Batch, wording: Wording) -> None:
        self.batch, self.wording = batch, wording
        self.role, pos = wording.attribute("DEP"), wording.attribute("POS")
        self.pos = wording.masked(pos)
        self.word = wording.masked_word
        is_listed = wording.is_function_word | (wording.word_class > 0)
        self.word_class = wording.masked(wording.coarse.where(is_listed, pos))
        self.is_verb = batch.is_one_of("POS", ("VERB", "AUX"))
        self.is_subject = batch.is_one_of("DEP", _SUBJECTS)
        self.is_sideways = batch.is_one_of("DEP", _SIDEWAYS)

    def mention_columns(self) -> dict[str, Column]:
        """A row for each mention: signs that the recogniser got it wrong."""
        batch, wording = self.batch, self.wording
        tag, at = wording.attribute("TAG"), batch.mention_at
        hangs_outside = (at >= 0) & (at[batch.head] != at)
        return {
            "tags": wording.spelled(tag, batch.start, batch.end),
            "own_word": self.word[batch.head[batch.root]],
            "right_role": wording.nearby(self.role, batch.end - 1, 1),
            "first_pos": wording.attribute("POS")[batch.start],
            "last_pos": wording.attribute("POS")[batch.end - 1],
            "role": self.role[batch.root],
            "parent": self.word_class[batch.head[batch.root]],
            "left_tag": wording.nearby(tag, batch.start, -1),
            "right_tag": wording.nearby(tag, batch.end - 1, 1),
            "left_role": wording.nearby(self.role, batch.start, -1),
            "roots": counts(np.bincount(at[hangs_outside], minlength=len(batch.start)), 2, 3),
        }


class PairPaths:
    """Each path joins the first items of the mentions' lists, so that all items share it."""

    def __init__(self, syntax: Syntax, layout: Layout) -> None:
        self.syntax = syntax
        batch = syntax.batch
        first, second = (layout.leader[layout.host[end]] for end in (batch.first, batch.second))
        together = first == second
        first, second = np.where(together, (batch.first, batch.second), (first, second))
        self.path = path = find_paths(batch, batch.root[first], batch.root[second])
        self.step = self._steps(path)
        at = batch.mention_at[path.token]
        #: Which tokens of the paths lie outside the mentions at their ends.
        self.inner = (at != first[path.owner]) & (at != second[path.owner])

    def pair_columns(self) -> dict[str, Column]:
        """A row for each candidate."""
        syntax, path, step, inner = self.syntax, self.path, self.step, self.inner
        batch = syntax.batch
        count, token = len(batch), path.token

        def total(mask: Array) -> Array:
            return np.bincount(path.owner[mask], minlength=count)

        def joined(column: Column, mask: Array) -> Column:
            rows = np.flatnonzero(mask)
            return column[rows].joined(path.owner[rows], count)

        direct = find_paths(batch, batch.root[batch.first], batch.root[batch.second])
        plain = batch.mention_at < 0
        verb, subject = syntax.is_verb, syntax.is_subject[token]
        core = ~syntax.is_sideways[token] | (path.slope == TOP)
        up, down = core & (path.slope == UP), core & (path.slope == DOWN)
        crossed = inner & ~plain[token]
        top = token[path.top]
        # The nearest step from either end that is not sideways.
        rows = np.flatnonzero(core)
        start = rows[np.searchsorted(rows, path.first)]
        end = rows[np.searchsorted(rows, path.last, side="right") - 1]
        columns = {
            "direct_path": self._steps(direct).joined(direct.owner, count),
            "direct_length": counts(direct.last - direct.first, 2, 3, 4, 5, 6, 8, 11),
            "path": joined(step, core),
            "path_words": joined(syntax.word[token], inner),
            "path_classes": joined(syntax.word_class[token], inner),
            "path_tags": joined(syntax.pos[token], inner),
            "path_mentions": joined(syntax.word[token], crossed),
            "path_length": counts(total(up | down), 1, 2, 3, 4, 5, 6, 8),
            "climb": joined(step, up),
            "descent": joined(step, down),
            "ups": counts(total(up), 1, 2, 3, 4),
            "downs": counts(total(down), 1, 2, 3, 4, 6),
            "sideways": joined(step, ~core),
            "mentions_up": counts(total(crossed & (path.slope == UP)), 1, 2),
            "mentions_down": counts(total(crossed & (path.slope != UP)), 1, 2),
            "path_verbs": counts(total(verb[token]), 1, 2, 3),
            "subjects_up": counts(total(subject & up), 1, 2),
            "subjects_down": counts(total(subject & down), 1, 2),
            "top_word": syntax.word[top],
            "top_class": syntax.word_class[top],
            "top_role": syntax.role[top],
            "step1": step[start],
            "step2": step[end],
            "top_step1": step[np.maximum(path.top - 1, path.first)],
            "top_step2": step[np.minimum(path.top + 1, path.last)],
            "verbs": counts(batch.count_between(verb & plain), 1, 2, 3, 5),
            "context_tags": syntax.wording.spelled(syntax.pos, batch.left, batch.right),
        }
        for side, own, row in (("1", batch.first, start), ("2", batch.second, end)):
            parent = batch.head[token[row]]
            columns |= {
                f"role{side}": syntax.role[batch.root[own]],
                f"parent{side}": syntax.word[parent],
                f"parent_class{side}": syntax.word_class[parent],
                f"parent_role{side}": syntax.role[parent],
                f"grandparent{side}": syntax.word[batch.head[parent]],
                f"grandparent_class{side}": syntax.word_class[batch.head[parent]],
            }
        return columns

    def token_columns(self) -> tuple[Array, Array, dict[str, Column]]:
        """A row for each inner token of each path, with its candidate and its token."""
        syntax, rows = self.syntax, np.flatnonzero(self.inner)
        owner, token = self.path.owner[rows], self.path.token
        before = np.maximum(rows - 1, self.path.first[owner])
        after = np.minimum(rows + 1, self.path.last[owner])
        columns = {
            "path_word": syntax.word[token[rows]],
            "path_class": syntax.word_class[token[rows]],
            "step": self.step[rows],
            "previous_step": self.step[before],
            "previous_word": syntax.word[token[before]],
            "next_step": self.step[after],
        }
        return owner, token[rows], columns

    def _steps(self, paths: Paths) -> Column:
        slope = named(("up", "top", "down"), paths.slope)
        return slope.where(paths.slope == TOP, self.syntax.role[paths.token] & slope)
