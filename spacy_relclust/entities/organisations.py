"""Finds the organisations that NER cuts short, mislabels or misses."""

from .board import MAX_WORDS, NameBoard, is_generic, is_legal_form
from .mention import Mention, word_list
from .positions import LABEL as POSITION

ORG = "ORG"
_PLACES = frozenset({"GPE", "LOC", "NORP"})
#: After a comma these are American states, not legal forms.
_STATES = frozenset({"CO", "NV", "AB", "SA", "SE"})
#: Nobody holds these posts in a country or a town.
_COMPANY_POSTS = frozenset(
    {"officer", "ceo", "cfo", "coo", "director", "directors", "board", "founder", "partner"}
)


def mark_organisations(board: NameBoard) -> None:
    companies = _by_last_word(board)
    _by_first_words(board, companies)
    for title in board.others:
        if title.label == POSITION:
            _after_title(board, title)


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


def _start_of_company(board: NameBoard, last: int, is_legal: bool) -> int:
    # Newswires bracket a whole name, as in "<Lind and Park Inc>".
    for start in range(last, last - MAX_WORDS, -1) if board.word(last + 1) == ">" else ():
        if start in board.other_at or board.word(start).isspace():
            break
        if board.word(start - 1) == "<":
            return start
    start = last
    while last - start < MAX_WORDS:
        word, before = board.word(start), board.word(start - 1)
        at_form = is_legal and is_legal_form(word)
        is_joined = (
            before in ("&", "-")
            or (at_form and before == "," and word not in _STATES)
            or (at_form and before in ("'s", "’s"))
            or (before == "and" and word.rstrip(".") in ("Co", "Company"))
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


def _by_first_words(board: NameBoard, companies: list[Mention]) -> None:
    """Once a text has said "Sealy Inc", its "Sealy" is no town and no person."""
    stems: dict[str, list[list[str]]] = {}
    for start, end, _ in companies:
        stem = [w for w in board.words[start:end] if not is_legal_form(w) and w != ","]
        if stem not in stems.setdefault(stem[0], []):
            stems[stem[0]].append(stem)
    if not stems:
        return
    surnames = {
        board.words[end - 1]
        for start, end, label in board.names
        if label == "PERSON"
        and (
            board.word(start - 1) in ("Mr.", "Ms.", "Mrs.", "Dr.") or board.word(start) not in stems
        )
    }
    for start in [i for i, word in enumerate(board.words) if word in stems]:
        end = board.end_of_run(start)
        run, known = board.words[start:end], board.name_at.get(start)
        if not run or board.is_name_word(start - 1) or run[-1] in surnames:
            continue
        inside = {board.name_at[i] for i in range(start, end) if i in board.name_at}
        if any(name.start < start or name.end > end for name in inside):
            continue
        # The "Texas" of "Texas Instruments Inc" stays a place.
        length = None if known and known.end == end and known.label in _PLACES else len(run)
        if any(stem[:length] == run for stem in stems[run[0]]) and not all(map(is_generic, run)):
            board.claim(start, end, ORG)


def _after_title(board: NameBoard, title: Mention) -> None:
    """What follows "director of" is an organisation, unless it is a field such as "Marketing"."""
    link, post = board.word(title.end), board.word(title.end - 1).lower()
    start = title.end + 1 + (board.word(title.end + 1) in ("the", "The"))
    known = board.name_at.get(start)
    end = max(board.end_of_run(start), known.end if known else 0)
    if link not in ("of", "at", ",", "for") or not board.is_name_word(start):
        return
    run = board.words[start:end]
    if any(map(is_legal_form, run)):
        return
    is_field = run[-1].lower() in word_list("business_functions") or (
        post == "professor" and link == "of" and not {"University", "College"} & set(run)
    )
    # A chief executive or a director heads no field, so "Norvik Services" is then a company.
    runs_company = post in _COMPANY_POSTS and board.word(title.end - 1) != "Director"
    if is_field and link != "at" and not (runs_company and link == "of"):
        if known and known.label == ORG:
            board.drop(start)
    elif (link in ("of", "at") or (link == "for" and runs_company)) and not all(
        map(is_generic, run)
    ):
        labels = {board.label_at(i) for i in range(start, end)}
        is_place = labels <= _PLACES | {""} and labels != {""} and not runs_company
        if not is_place and labels.isdisjoint((ORG, "DATE", "TIME")):
            last = board.name_at.get(end - 1)
            board.claim(start, last.end if last else end, ORG)
