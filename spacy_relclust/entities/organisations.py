"""Finds the organisations that NER cuts short, mislabels or misses."""

from .board import MAX_WORDS, ORG, NameBoard, is_generic, is_legal_form
from .mention import Mention, is_capitalised, word_list
from .short_names import mark_short_names

#: After a comma these are American states, not legal forms.
_STATES = frozenset({"CO", "NV", "AB", "SA", "SE"})
_NOT_IN_NAME = frozenset("<=@:_\n")


def mark_organisations(board: NameBoard) -> None:
    companies = _by_last_word(board) + _in_angle_brackets(board)
    mark_short_names(board, companies)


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
        if not is_legal and (
            goes_on or board.label_at(last) == ORG or not board.is_name_word(last)
        ):
            continue
        start = _start_of_company(board, last, is_legal)
        stem = [word for word in board.words[start:last] if word not in forms]
        if is_legal and known and known.label == ORG and known.end > last + 1 and goes_on:
            continue
        if (is_legal and any(map(str.istitle, stem))) or not all(map(is_generic, stem)):
            board.claim(start, last + 1, ORG)
            companies += [Mention(start, last + 1, ORG)] * is_legal
            done = start
    return companies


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


def _start_of_company(board: NameBoard, last: int, is_legal: bool) -> int:
    start = last
    while last - start < MAX_WORDS:
        word, before = board.word(start), board.word(start - 1)
        at_form = is_legal and is_legal_form(word)
        is_joined = (
            before in ("&", "-")
            or (at_form and before == "," and word not in _STATES)
            or (at_form and before in ("'s", "’s"))
            or (before == "and" and _and_joins(board, start, last))
        )
        previous = start - 1 - is_joined
        if before == ")" and board.word(start - 3) == "(" and at_form:
            previous = start - 4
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


def _and_joins(board: NameBoard, start: int, last: int) -> bool:
    """It does in "Lind Oil and Gas Inc", and in "Lind and Park Inc said it"."""
    word = board.word(start).rstrip(".")
    if word in ("Co", "Company"):
        return True
    if is_legal_form(board.word(start - 2)) or not is_legal_form(board.word(last)):
        return False
    is_one = board.word(last + 1) == "said" and board.word(last + 2) in ("it", "its")
    return is_one or (last == start + 1 and word.lower() in word_list("words_after_and"))
