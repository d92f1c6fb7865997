"""Once a text has said "Sealy Foods Inc", its "Sealy" is no town and no person."""

from spacy.tokens import Span

from .board import ORG, PLACES, NameBoard, is_generic, is_legal_form, is_ticker
from .mention import Mention, is_capitalised, word_list

#: Words in lower case, by the first of them.
Stems = dict[str, set[tuple[str, ...]]]


def mark_short_names(board: NameBoard, companies: list[Mention]) -> None:
    stems: Stems = {}
    for start, end, _ in companies + [a for c in companies if (a := _alias_of(board, c))]:
        while end > start + 1 and (
            is_legal_form(board.word(end - 1)) or board.word(end - 1) == ","
        ):
            end -= 1
        stem = tuple(word.lower() for word in board.words[start:end])
        stems.setdefault(stem[0], set()).add(stem)
    if not stems:
        return
    surnames = {
        board.words[end - 1]
        for start, end, label in board.names
        if label == "PERSON"
        and (
            board.word(start - 1) in ("Mr.", "Ms.", "Mrs.", "Dr.")
            or board.word(start).lower() not in stems
        )
    }
    for start, word in enumerate(board.words):
        if word.lower() in stems and is_capitalised(word) and not board.is_name_word(start - 1):
            end = _end_of_short_name(board, start, stems[word.lower()])
            if end > start and board.words[end - 1] not in surnames and _is_free(board, start, end):
                board.claim(start, end, ORG)


def is_same_name(first: Span, second: Span) -> bool:
    """True for "Sealy Inc" and "Sealy"."""
    one, two = ([w.lower_ for w in name if not is_legal_form(w.text)] for name in (first, second))
    return one == two


def _alias_of(board: NameBoard, company: Mention) -> Mention | None:
    """The "NSG" of 'Norvik Steel Inc ("NSG")'. Without quotes, only initials count."""
    opening = company.end + (board.word(company.end) == ">")
    is_quoted = board.word(opening + 1) in ('"', "“")
    start = opening + 1 + is_quoted
    end = board.end_of_run(start)
    if board.word(opening) != "(" or end == start or board.word(end + is_quoted) != ")":
        return None
    word = board.word(start)
    is_initials = word.isupper() and word[0] == board.word(company.start)[0]
    return Mention(start, end, ORG) if is_quoted or is_initials else None


def _end_of_short_name(board: NameBoard, start: int, stems: set[tuple[str, ...]]) -> int:
    """Where the words from `start` stop repeating the beginning of a company's name."""
    end = start
    for stem in stems:
        for i, word in enumerate(stem, start):
            if board.word(i).lower() != word or i in board.other_at:
                break
            if is_capitalised(board.word(i)):
                end = max(end, i + 1)
    return end if end >= board.end_of_run(start) else start


def _is_free(board: NameBoard, start: int, end: int) -> bool:
    """Whether the words are neither part of a longer name nor meant in their ordinary sense."""
    run = board.words[start:end]
    inside = {board.name_at[i] for i in range(start, end) if i in board.name_at}
    if any(name.start < start or name.end > end for name in inside):
        return False
    # The "Texas" of "Texas Instruments Inc" stays a place, and its "Canadian" a nationality.
    known = board.name_at.get(start)
    if known and known.end == end and known.label in PLACES:
        is_adjective = known.label == "NORP" and board.word(end) not in ("said", "'s", "’s")
        if is_adjective or run[0].lower() in word_list("places") or board.word(end) == "-":
            return False
    return not all(map(is_generic, run)) and not is_ticker(board.words, start, end)
