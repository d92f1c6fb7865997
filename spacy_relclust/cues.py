"""The words that give a relation its status, for each language. Add to `CUES` for another."""

from typing import NamedTuple


class Cues(NamedTuple):
    """Lemmas or lower-case words."""

    negations: frozenset[str]
    #: A negation just before one of these negates nothing: "not only bought".
    after_empty_negation: frozenset[str]
    denials: frozenset[str]
    #: These deny only a plan or a deal that is their object: "dropped its bid".
    endings: frozenset[str]
    doubts: frozenset[str]
    plans: frozenset[str]
    #: These outweigh a plan: "completed its planned purchase".
    completions: frozenset[str]
    #: These say nothing themselves, but pass a cue on: "denied reports that".
    carriers: frozenset[str]

    @classmethod
    def of(cls, **words: str) -> "Cues":
        return cls(**{name: frozenset(listed.split()) for name, listed in words.items()})

    def governs(self, lemma: str) -> bool:
        """Whether the word changes the status of what it takes as a complement."""
        governing = (self.denials, self.endings, self.doubts, self.plans, self.carriers)
        return any(lemma in cues for cues in governing)


CUES = {
    "en": Cues.of(
        negations="not n't n’t never no neither nor",
        after_empty_negation="only just until doubt .",
        denials="""deny refuse fail decline reject abandon cancel withdraw terminate scrap
            discontinue unable unsuccessful unsuccessfully abort untrue false falsely""",
        endings="end drop dismiss block overturn rescind halt suspend",
        doubts="""may might could should if whether unless perhaps maybe possibly possible
            potential probably likely unlikely reportedly allegedly allege rumor rumour rumored
            rumoured speculate speculation consider explore interested talks negotiate
            negotiation discuss discussion ?""",
        plans="""will 'll ’ll would shall agree agreement plan intend intent intention propose
            proposal offer bid seek aim expect hope want try attempt pledge promise pending
            effort application approval option""",
        completions="complete finalize finalise consummate",
        carriers="true report claim allegation suggestion",
    ),
    "de": Cues.of(
        negations="nicht nie niemals kein keine keinen weder",
        after_empty_negation="nur",
        denials="dementieren bestreiten leugnen ablehnen",
        endings="",
        doubts="könnte könnten dürfte vielleicht möglicherweise angeblich falls ob ?",
        plans="wollen planen beabsichtigen vereinbaren",
        completions="abschließen",
        carriers="wahr",
    ),
}
