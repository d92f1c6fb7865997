"""A job title with the word that leads from it to a name, as in "director of the"."""

from typing import NamedTuple

from .board import NameBoard
from .mention import Mention, word_list

OWNED = frozenset({"its", "our", "their"})
_LINKS = frozenset({"of", "at", "for", "to", "with", "in", ",", "-", "–", ":"})
#: Nobody holds these posts in a country or a town, or under a person.
_COMPANY_POSTS = frozenset(
    {"officer", "ceo", "cfo", "coo", "director", "directors", "board", "founder", "partner"}
)


class Post(NamedTuple):
    #: The title's last word.
    noun: str
    link: str
    #: Where the name would start.
    start: int

    @property
    def runs_company(self) -> bool:
        """A "Director" with a capital is often a manager, and a "director" sits on a board."""
        return self.noun.lower() in _COMPANY_POSTS and self.noun != "Director"


def posts_of(board: NameBoard, titles: list[Mention]) -> list[Post]:
    posts = []
    for _, end, _ in titles:
        if board.word(end) in _LINKS:
            has_article = board.word(end + 1).lower() in OWNED | {"the"}
            posts.append(Post(board.word(end - 1), board.word(end), end + 1 + has_article))
    return posts


def has_word(words: list[str], *lists: str) -> bool:
    """Whether any of the words is in any of the named word lists."""
    return any(word.lower() in word_list(name) for name in lists for word in words)
