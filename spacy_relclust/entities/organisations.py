"""Finds the organisations that NER cuts short, mislabels or misses."""

from .board import MAX_WORDS, ORG, PLACES, NameBoard, is_generic, is_legal_form
from .mention import Mention, is_capitalised, word_list
from .parties import mark_parties
from .short_names import mark_short_names

#: After a comma these are American states, not legal forms.
_STATES = frozenset({"CO", "NV", "AB", "SA", "SE"})
_NOT_IN_NAME = frozenset("<=@:_\n")


def mark_organisations(board: NameBoard) -> None:
    companies = _by_last_word(board) + _in_angle_brackets(board) + _of_two_partners(board)
    mark_short_names(board, companies)
    mark_short_names(board, mark_parties(board))


def _by_last_word(board: NameBoard) -> list[Mention]:
    """Marks "Zoetis, Inc." and "Norvik Holdings"; returns those that have a legal form."""
    telling = word_list("organisation_words")
    forms = {word for word in set(board.words) if is_legal_form(word)}
    endings = forms | {word for word in set(board.words) if word.lower() in telling}
    companies = []
    done = len(board.words)
    for last in reversed([i for i, word in enumerate(board.words) if word in endings]):
        if last >= done or last in board.other_at or board.word(last + 1) == "-":
            continue
        is_legal = board.words[last] in forms
        known = board.name_at.get(last)
        goes_on = board.is_name_word(last + 1) or (known is not None and known.end > last + 1)
        is_cut = board.word(last - 2) == "and" and _and_joins(board, last - 1, last)
        if not is_legal and (
            goes_on or (board.label_at(last) == ORG and not is_cut) or not board.is_name_word(last)
        ):
            continue
        start = _start_of_company(board, last, is_legal)
        stem = [word for word in board.words[start:last] if word not in forms]
        if is_legal and known and known.label == ORG and known.end > last + 1:
            continue
        if (is_legal and any(map(str.istitle, stem))) or not all(map(is_generic, stem)):
            end = last + 1
            if board.word(end) == "of" and all(map(is_generic, stem)):  # "Financial Corp of Ohio"
                end = _end_of_place(board, end + 1) or end
            board.claim(start, end, ORG)
            companies += [Mention(start, end, ORG)] * is_legal
            done = start
    return companies


def _end_of_place(board: NameBoard, start: int) -> int | None:
    known = board.name_at.get(start)
    return known.end if known and known.label in PLACES else None


def _in_angle_brackets(board: NameBoard) -> list[Mention]:
    """Newswires bracket a company's whole name, as in "<Lind and Park> said"."""
    companies = []
    for start in [i + 1 for i, word in enumerate(board.words) if word == "<"]:
        inside = board.words[start : start + MAX_WORDS + 1]
        if ">" not in inside or board.word(start - 2) == "<":
            continue
        closing = end = start + inside.index(">")
        while end > start and board.word(end - 1) in ("'s", "’s", ".", ","):
            end -= 1
        name = board.words[start:end]
        # Not a ticker, an address, a tag of markup or a placeholder on a line of its own.
        if (
            not all(map(is_generic, name))
            and is_capitalised(name[0])
            and not all(map(str.isupper, name))
            and _NOT_IN_NAME.isdisjoint("".join(name))
            and board.other_at.keys().isdisjoint(range(start, end))
            and (
                is_legal_form(name[-1])
                or board.word(start - 2).islower()
                or board.word(closing + 1).islower()
                or board.word(closing + 1) == ","
            )
        ):
            board.claim(start, end, ORG)
            companies.append(Mention(start, end, ORG))
    return companies


def _of_two_partners(board: NameBoard) -> list[Mention]:
    """In "Lind and Park said it", they are neither two nor people."""
    companies = [
        Mention(i - 1, i + 2, ORG)
        for i, word in enumerate(board.words)
        if word == "and"
        and _speaks_as_one(board, i + 2)
        and board.word(i + 4) not in ("is", "was", "would")  # "Lind and Park said it was late"
        and board.word(i - 2) in ("\n", ".")
        and all(board.is_name_word(j) and board.label_at(j) not in PLACES for j in (i - 1, i + 1))
    ]
    for company in companies:
        board.claim(*company)
    return companies


def _start_of_company(board: NameBoard, last: int, is_legal: bool) -> int:
    start = last
    while last - start < MAX_WORDS:
        word, before = board.word(start), board.word(start - 1)
        at_form = is_legal and is_legal_form(word)
        is_joined = (
            before in ("&", "-")
            or (at_form and before == "," and word not in _STATES)
            or (at_form and before in ("'s", "’s"))
            or (before == "of" and _of_joins(board, start))
            or (before == "and" and _and_joins(board, start, last))
        )
        previous = start - 1 - is_joined
        if before == ")" and board.word(start - 3) == "(" and at_form:
            previous = start - 4
        if before == "-" and _ends_dateline(board, start - 2):
            break
        known = board.name_at.get(start)
        # NER knows best whether "of" and "and" join two words of one name.
        if known and known.label == ORG and known.start <= previous and before != ",":
            start -= 1
        elif (
            board.is_name_word(previous)
            and board.label_at(previous) not in ("DATE", "TIME")
            and (at_form or not is_legal_form(board.word(previous)))
            and board.other_at.keys().isdisjoint(range(previous, start))
            and not (before == "-" and board.label_at(previous) == "PERSON")
        ):
            start = previous
        else:
            break
    while start < last and not board.word(start)[0].isalnum():
        start += 1
    return start


def _ends_dateline(board: NameBoard, i: int) -> bool:
    """As in "LONDON - Norvik Plc" and "NEW YORK - Norvik Inc"."""
    word = board.word(i)
    is_place = word.lower() in word_list("places") or board.word(i - 1) in ("NEW", "SAN", "LOS")
    return len(word) > 3 and word.isupper() and is_place


def _of_joins(board: NameBoard, start: int) -> bool:
    """It does in "Lind Bancorp of Ohio Inc", for a place alone is no company."""
    place = start + (board.word(start) in ("North", "South", "East", "West", "New"))
    return board.word(place).lower() in word_list("places") and is_legal_form(board.word(place + 1))


def _and_joins(board: NameBoard, start: int, last: int) -> bool:
    """It does in "Lind Oil and Gas Inc", "L and P Steel Inc" and "Lind and Park Inc said it"."""
    word, before = board.word(start).rstrip("."), board.word(start - 2)
    if word in ("Co", "Company"):
        return True
    if is_legal_form(before):
        return False
    if word.lower() in word_list("words_after_and") and last <= start + 1:
        return True
    # A lone word that NER takes for nothing is seldom a company of its own.
    is_stray = not (
        board.label_at(start - 2)
        or board.is_name_word(start - 3)
        or board.word(start - 3) in ("of", "in", "and")
    )
    return is_legal_form(board.word(last)) and (
        is_stray or before == word or len(word) == 1 or _speaks_as_one(board, last + 1)
    )


def _speaks_as_one(board: NameBoard, i: int) -> bool:
    return board.word(i) == "said" and board.word(i + 1) in ("it", "its")
