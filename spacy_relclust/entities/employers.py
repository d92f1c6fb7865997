"""A job title shows where an employer's name stands, and where it ends."""

from .board import MAX_WORDS, ORG, PLACES, NameBoard, is_generic, is_legal_form
from .departments import cut_off_departments, drop_departments
from .mention import POSSESSIVES, Mention
from .positions import LABEL as POSITION
from .posts import Post, has_word, posts_of
from .short_names import mark_short_names

#: These are held in a place or a field, and their holder's name often follows with no comma.
_STATE_POSTS = frozenset(
    {"ambassador", "chief", "governor", "mayor", "minister", "premier", "superintendent"}
)
_JOINING = frozenset({"joined", "joining", "rejoined"})
_TIMES = frozenset({"DATE", "TIME"})


def mark_employers(board: NameBoard) -> None:
    titles = [other for other in board.others if other.label == POSITION]
    if not titles:
        return
    cut_off_departments(board)
    known, posts = set(board.names), posts_of(board, titles)
    for title in titles:
        _before_title(board, title)
    for post in posts:
        _in_lower_case(board, post)
        _after_title(board, post)
    mark_short_names(board, [name for name in board.names if name not in known])
    drop_departments(board, posts)


def _before_title(board: NameBoard, title: Mention) -> None:
    """Marks "Tessel's Chief Legal Officer" and "joined Tessel in 2004 as treasurer"."""
    if board.word(title.start - 1) in POSSESSIVES and board.word(title.end - 1).lower() in (
        "officer",
        "cfo",
    ):
        name = board.name_at.get(title.start - 2)
        if name and name.label not in PLACES | _TIMES and name.end == name.start + 1:
            board.claim(name.start, name.end, ORG)
    elif "as" in board.words[max(0, title.start - 3) : title.start]:
        for i in range(max(0, title.start - MAX_WORDS), title.start):
            if board.words[i] in _JOINING and board.is_name_word(i + 1):
                end = board.end_of_run(i + 1)
                if board.word(end) in ("in", "as"):
                    _claim(board, i + 1, end, may_be_place=False)


def _after_title(board: NameBoard, post: Post) -> None:
    """What follows "director of" is an organisation, to the end of its name."""
    start = post.start
    if not board.is_name_word(start):
        return
    end = _end_of_name(board, start)
    is_place_of_work = post.link in ("of", "at") or (post.link == "for" and post.runs_company)
    if has_word(board.words[start:end], "institutions") and end > _end_of_words(board, start):
        board.claim(start, end, ORG)
    elif is_place_of_work and post.noun.lower() not in _STATE_POSTS:
        _claim(board, start, end, may_be_place=not post.runs_company)


def _in_lower_case(board: NameBoard, post: Post) -> None:
    """Marks "4sail" in "President of 4sail Corporation"."""
    word = board.word(post.start)
    form = post.start + 1 + (board.word(post.start + 1) == ",")
    is_company = is_legal_form(board.word(form)) and board.word(form).istitle()
    is_free = board.other_at.keys().isdisjoint((post.start, form))
    if post.link in ("of", "at") and word.isalnum() and word.islower() and is_company and is_free:
        board.claim(post.start, form + 1, ORG)


def _claim(board: NameBoard, start: int, end: int, *, may_be_place: bool) -> None:
    labels = {board.label_at(i) for i in range(start, end)}
    name = board.words[start:end]
    may_be_place |= len(name) == 1 and has_word(name, "places")
    is_place = may_be_place and labels <= PLACES | {""} and labels != {""}
    # A heading may run straight on from a name, so NER's end stands unless a word shows better.
    is_open = ORG not in labels or has_word(name[-1:], "organisation_words")
    if is_open and not (is_place or labels & _TIMES or all(map(is_generic, name))):
        first, last = board.name_at.get(start), board.name_at.get(end - 1)
        board.claim(first.start if first else start, last.end if last else end, ORG)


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
            is_whole = has_word(name, "institutions", "organisation_words") or name[-1].isupper()
            goes_on = (
                board.word(start - 1) == "the" and not is_whole and has_word(rest, "institutions")
            )
        elif link in POSSESSIVES:
            goes_on = has_word(name, "positions")  # "the Governor's Council"
        else:
            is_open = has_word(name[-1:], "institutions") or name[-2:] == ["University", "System"]
            goes_on = is_open and link in ("of", "for", "on")
        if not goes_on:
            break
        end = further
    return end
