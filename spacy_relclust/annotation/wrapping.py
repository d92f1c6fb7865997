"""The components that let `nlp(text)` read a text as the commands do.

`relation_unwrap` comes first and hands on a Doc of the tidied text. `relation_rewrap` comes last
and moves what was found to a Doc of the user's own text. Every spaCy pipeline imports this module,
so its other imports wait until they are used.
"""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc

UNWRAP, REWRAP = "relation_unwrap", "relation_rewrap"


@Language.factory(UNWRAP, retokenizes=True)
def make_relation_unwrap(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    from .twins import Unwrapper

    return Unwrapper(nlp)


@Language.factory(REWRAP, retokenizes=True)
def make_relation_rewrap(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    from .twins import rewrapped

    return rewrapped
