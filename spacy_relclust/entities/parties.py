"""Finds a company with a bare name by the words around it, as in "agreed to buy Telmo for cash"."""

from .board import ORG, PLACES, NameBoard, is_generic
from .mention import Mention, word_list

#: What follows these is a company. One can buy anything, so those need a company as the buyer.
_TAKING = frozenset({"acquire", "acquires", "acquired", "acquiring"})
_BUYING = frozenset({"buy", "buys", "bought", "buying", "purchase", "purchased"})
_DEALS = frozenset(
    {
        *("acquisition of", "takeover of", "buyout of", "merger with", "merge with", "take over"),
        *("took over", "stake in", "bid for"),
    }
)
#: A name has ended at these, and is not the first word of "Telmo trucks".
_AFTER_NAME = frozenset({"for", "from", "in", "last", "by", "at", "on", ",", ".", "<", "\n"})
#: No person "said it signed".
_OWN_DEEDS = frozenset({"signed", "agreed", "acquired", "completed", "bought", "purchased", "sold"})
#: How far back the buyer may be, and how many words may describe a name: "drug maker Telmo".
_REACH, _DESCRIPTION = 20, 3
_MISTAKEN = frozenset({"", "PERSON", "GPE", "LOC"})


def mark_parties(board: NameBoard) -> list[Mention]:
    parties = []
    for i, word in enumerate(board.words):
        if word in ("said", "announced") and _tells_own_deed(board, i + 1):
            party = _name_before(board, i)
        elif word in _TAKING or (word in _BUYING and _has_buyer(board, i)):
            party = _name_from(board, i + 1)
        elif (
            word in ("of", "with", "over", "in", "for") and f"{board.word(i - 1)} {word}" in _DEALS
        ):
            party = _name_from(board, i + 1) if _has_buyer(board, i) else None
        else:
            continue
        if party and _may_be_company(board, party):
            board.claim(*party)
            parties.append(party)
    return parties


def _tells_own_deed(board: NameBoard, start: int) -> bool:
    told = (board.word(i) for i in range(start, start + 6) if board.label_at(i) != "DATE")
    words = [word for word in told if word not in ("that", "on", "has", "had", "is")]
    return len(words) > 1 and words[0] == "it" and words[1] in _OWN_DEEDS | _TAKING


def _has_buyer(board: NameBoard, i: int) -> bool:
    for before in range(i - 1, max(-1, i - _REACH), -1):
        if board.label_at(before) == ORG:
            return True
        if board.word(before) in (".", "\n"):
            break
    return False


def _name_before(board: NameBoard, end: int) -> Mention | None:
    start = end
    while board.is_name_word(start - 1):
        start -= 1
    is_whole = board.word(start - 1) in (".", "\n", ",")
    return Mention(start, end, ORG) if start < end and is_whole else None


def _name_from(board: NameBoard, first: int) -> Mention | None:
    start = first
    while start < first + _DESCRIPTION and board.is_plain_word(start):
        start += 1
    end = board.end_of_run(start)
    return Mention(start, end, ORG) if start < end and board.word(end) in _AFTER_NAME else None


def _may_be_company(board: NameBoard, party: Mention) -> bool:
    start, end, _ = party
    words = board.words[start:end]
    known = {board.name_at[i] for i in range(start, end) if i in board.name_at}
    if any(n.start < start or n.end > end or n.label not in _MISTAKEN for n in known):
        return False
    if any(name.label in PLACES for name in known):
        # Places stay in "Peru said it signed" and "acquire Bend, Ore., builder Telmo".
        is_listed = any(word.lower() in word_list("places") for word in words)
        has_state = board.word(end) == "," and board.label_at(end + 1) in PLACES
        if is_listed or has_state or board.word(end) not in _AFTER_NAME:
            return False
    return not all(map(is_generic, words))
