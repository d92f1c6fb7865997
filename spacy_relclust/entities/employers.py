"""A job title shows where an employer's name stands, and which names are only departments."""

from .board import MAX_WORDS, ORG, PLACES, NameBoard, is_generic, is_legal_form
from .mention import Mention, is_capitalised, word_list
from .positions import LABEL as POSITION
from .short_names import mark_short_names

#: Nobody holds these posts in a country or a town, or under a person.
_COMPANY_POSTS = frozenset(
    {"officer", "ceo", "cfo", "coo", "director", "directors", "board", "founder", "partner"}
)
_LINKS = frozenset({"of", "at", "for", ",", "in", "-", "–", ":"})
_POSSESSIVES = frozenset({"'s", "’s", "'", "’"})
_OWNED = frozenset({"its", "our", "their"})
_JOINING = frozenset({"joined", "joining", "rejoined"})
_FILLERS = frozenset({"and", "&", ",", "Group"})
_TIMES = frozenset({"DATE", "TIME"})


def mark_employers(board: NameBoard) -> None:
    titles = [other for other in board.others if other.label == POSITION]
    if not titles:
        return
    _cut_off_departments(board)
    known = set(board.names)
    for title in titles:
        _before_title(board, title)
        _after_title(board, title)
    mark_short_names(board, [name for name in board.names if name not in known])
    for title in titles:
        _drop_department(board, title)


def _cut_off_departments(board: NameBoard) -> None:
    """NER runs "Marketing for Norvik" into one name, and "Norvik's Northern Region" too."""
    names = [name for name in board.names if name.label == ORG]
    spelled = {tuple(board.words[start:end]) for start, end, _ in names}
    for start, end, _ in names:
        for i in range(start + 1, end - 1):
            left, word, right = board.words[start:i], board.words[i], board.words[i + 1 : end]
            if word in _POSSESSIVES:
                if tuple(left) in spelled and not _has(left, "possessive_names"):
                    board.claim(start, i, ORG)
                    break
            elif _is_part_of(left, word, right) and board.is_name_word(i + 1):
                board.claim(i + 1, end, ORG)
                break


def _is_part_of(left: list[str], link: str, right: list[str]) -> bool:
    is_linked = link in ("for", "at") or (link == "of" and is_legal_form(right[-1]))
    return (
        is_linked
        and _is_department_word(left[-1])
        and not (_has(left, "institutions") or _has(right[:1], "places"))
        and not _is_department_word(right[-1])
    )


def _before_title(board: NameBoard, title: Mention) -> None:
    """Marks "Tessel's Chief Legal Officer" and "joined Tessel in 2004 as treasurer"."""
    if board.word(title.start - 1) in _POSSESSIVES and _post(board, title) in ("officer", "cfo"):
        name = board.name_at.get(title.start - 2)
        if name and name.label not in PLACES | _TIMES and name.end == name.start + 1:
            board.claim(name.start, name.end, ORG)
    elif "as" in board.words[max(0, title.start - 3) : title.start]:
        for i in range(max(0, title.start - MAX_WORDS), title.start):
            if board.words[i] in _JOINING and board.is_name_word(i + 1):
                end = board.end_of_run(i + 1)
                if board.word(end) in ("in", "as"):
                    _claim(board, i + 1, end, may_be_place=False)


def _after_title(board: NameBoard, title: Mention) -> None:
    """What follows "director of" is an organisation, to the end of its name."""
    link, start = board.word(title.end), _start_after(board, title)
    if link not in (*_LINKS, "to", "with") or not board.is_name_word(start):
        return
    end = _end_of_name(board, start)
    runs_company = _runs_company(board, title)
    if _has(board.words[start:end], "institutions") and end > _end_of_words(board, start):
        board.claim(start, end, ORG)
    elif link in ("of", "at") or (link == "for" and runs_company):
        _claim(board, start, end, may_be_place=not runs_company)


def _claim(board: NameBoard, start: int, end: int, *, may_be_place: bool) -> None:
    labels = {board.label_at(i) for i in range(start, end)}
    is_place = may_be_place and labels <= PLACES | {""} and labels != {""}
    name = board.words[start:end]
    # A heading may run straight on from a name, so NER's end stands unless a word shows better.
    is_open = ORG not in labels or _has(name[-1:], "organisation_words")
    if is_open and not (is_place or labels & _TIMES or all(map(is_generic, name))):
        first, last = board.name_at.get(start), board.name_at.get(end - 1)
        board.claim(first.start if first else start, last.end if last else end, ORG)


def _start_after(board: NameBoard, title: Mention) -> int:
    return title.end + 1 + (board.word(title.end + 1).lower() in ("the", *_OWNED))


def _end_of_words(board: NameBoard, start: int) -> int:
    end = board.end_of_run(start)
    last = board.name_at.get(end - 1)
    return last.end if last else end


def _end_of_name(board: NameBoard, start: int) -> int:
    """Goes on through "the Food and Water Council" and "Lind Center for the Arts"."""
    end = _end_of_words(board, start)
    while end - start < MAX_WORDS:
        name, link = board.words[start:end], board.word(end)
        following = end + 1 + (link != "and" and board.word(end + 1) == "the")
        if not board.is_name_word(following) or board.label_at(following) in _TIMES:
            break
        further = _end_of_words(board, following)
        rest = board.words[following:further]
        if any(map(is_legal_form, name + rest)):
            break
        if link == "and":
            is_whole = _has(name, "institutions", "organisation_words") or name[-1].isupper()
            goes_on = board.word(start - 1) == "the" and not is_whole and _has(rest, "institutions")
        elif link in _POSSESSIVES:
            goes_on = _has(name, "positions")  # "the Governor's Council"
        else:
            is_open = _has(name[-1:], "institutions") or name[-2:] == ["University", "System"]
            goes_on = is_open and link in ("of", "for", "on")
        if not goes_on:
            break
        end = further
    return end


def _drop_department(board: NameBoard, title: Mention) -> None:
    link, start = board.word(title.end), _start_after(board, title)
    name = board.name_at.get(start)
    if link in _LINKS - {"at"} and name and name.label == ORG:
        words = board.words[start : name.end]
        if not any(map(is_legal_form, words)) and _is_department(board, title, name):
            board.drop(start)


def _is_department(board: NameBoard, title: Mention, name: Mention) -> bool:
    words, post = board.words[name.start : name.end], _post(board, title)
    link = board.word(title.end)
    is_institution = (
        "of" in words or words[-1] == "Department" or not _is_department_word(words[-1])
    )
    if is_institution and _has(words, "institutions"):
        return False
    if any(_is_company(board, other, words) for other in board.names):
        return False
    if post == "professor" and link == "of":
        return True
    if (
        board.word(name.end) == "and"
        and board.word(board.end_of_run(name.end + 1) - 1) == "Committee"
    ):
        return len(words) == 1
    # "President of Freight at Norvik" is a post at Norvik.
    owner = name.end + 1 + (board.word(name.end + 1).lower() == "the")
    links = ("at", "for", "of") if _is_department_word(words[-1]) else ("at", "for")
    if board.word(name.end) in links and board.label_at(owner) == ORG:
        return True
    if board.word(name.start - 1) in _OWNED:
        return True
    said = [_is_department_word(word) for word in words if word not in _FILLERS]
    if _runs_company(board, title):
        # A board has no departments, and a chief's "Norvik Services" is a company.
        return post in ("officer", "ceo", "cfo") and all(said)
    if words[-1] != "Group" and _has(words[-1:], "organisation_words", "institutions"):
        return all(said)
    if board.word(title.end - 1) == "Head" or (link != "of" and any(said)):
        return True
    is_list = _is_department_word(words[0]) and words[1:2] in ([","], ["&"], ["and"])
    return all(said) or is_list or _has(words[-1:], "business_functions")


def _is_company(board: NameBoard, other: Mention, words: list[str]) -> bool:
    """Whether `other` is these words with a legal form."""
    begins_so = board.words[other.start : other.start + len(words)] == words
    return begins_so and is_legal_form(board.words[other.end - 1])


def _is_department_word(word: str) -> bool:
    is_generic_name = is_capitalised(word) and is_generic(word) and not is_legal_form(word)
    return is_generic_name or word.lower() in word_list("departments")


def _has(words: list[str], *lists: str) -> bool:
    return any(word.lower() in word_list(name) for name in lists for word in words)


def _post(board: NameBoard, title: Mention) -> str:
    return board.word(title.end - 1).lower()


def _runs_company(board: NameBoard, title: Mention) -> bool:
    """A "Director" with a capital is often a manager, and a "director" sits on a board."""
    return _post(board, title) in _COMPANY_POSTS and board.word(title.end - 1) != "Director"
