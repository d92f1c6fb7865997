"""NER takes the "Ocean Freight" in "Head of Ocean Freight" for an organisation. It is not one."""

from .board import ORG, NameBoard, is_generic, is_legal_form
from .mention import POSSESSIVES, Mention, is_capitalised
from .posts import OWNED, Post, has_word

#: These are held in bodies that are named in plain words, as "the Fair Trading Board" is.
_SEATS = ("member", "chair", "secretary", "spokes", "trustee")
_FILLERS = frozenset({"and", "&", ",", "Group"})


def cut_off_departments(board: NameBoard) -> None:
    """NER runs "Marketing for Norvik" into one name, and "Norvik's Northern Region" too."""
    names = [name for name in board.names if name.label == ORG]
    spelled = {tuple(board.words[start:end]) for start, end, _ in names}
    for start, end, _ in names:
        for i in range(start + 1, end - 1):
            left, word, right = board.words[start:i], board.words[i], board.words[i + 1 : end]
            if word in POSSESSIVES:
                if tuple(left) in spelled and not has_word(left, "possessive_names"):
                    board.claim(start, i, ORG)
                    break
            elif _is_part_of(left, word, right) and board.is_name_word(i + 1):
                board.claim(i + 1, end, ORG)
                break


def drop_departments(board: NameBoard, posts: list[Post]) -> None:
    spelled = {n: tuple(board.words[n.start : n.end]) for n in board.names if n.label == ORG}
    companies = {
        words[:length]
        for words in spelled.values()
        if any(map(is_legal_form, words))
        for length in range(1, len(words) + 1)
    }
    found = {
        name
        for post in posts
        if (name := board.name_at.get(post.start)) in spelled
        and spelled[name] not in companies
        and _is_department(board, post, name)
    }
    # Only a name with a plain word in it is a department wherever else it stands.
    plain = {spelled[name] for name in found if any(map(_is_plain, spelled[name]))}
    for name, words in spelled.items():
        if name in found or words in plain:
            board.drop(name.start)


def _is_part_of(left: list[str], link: str, right: list[str]) -> bool:
    is_linked = link in ("for", "at") or (link == "of" and is_legal_form(right[-1]))
    return (
        is_linked
        and _is_plain(left[-1])
        and not (has_word(left, "institutions") or has_word(right[:1], "places"))
        and not _is_plain(right[-1])
    )


def _is_department(board: NameBoard, post: Post, name: Mention) -> bool:
    words = board.words[name.start : name.end]
    is_named = "of" in words or words[-1] == "Department" or not _is_plain(words[-1])
    if post.link in ("at", "to", "with") or (is_named and has_word(words, "institutions")):
        return False
    return _stands_as_department(board, post, name) or _reads_as_department(post, words)


def _stands_as_department(board: NameBoard, post: Post, name: Mention) -> bool:
    following = board.word(name.end)
    if following == "and" and board.word(board.end_of_run(name.end + 1) - 1) == "Committee":
        return name.end == name.start + 1
    # "President of Freight at Norvik" is a post at Norvik.
    owner = name.end + 1 + (board.word(name.end + 1).lower() == "the")
    links = ("at", "for", "of") if _is_plain(board.word(name.end - 1)) else ("at", "for")
    return (
        (following in links and board.label_at(owner) == ORG)
        or board.word(name.start - 1) in OWNED
        or (post.noun.lower(), post.link) == ("professor", "of")
    )


def _reads_as_department(post: Post, words: list[str]) -> bool:
    plain = [_is_plain(word) for word in words if word not in _FILLERS]
    if post.noun.lower().startswith(_SEATS):
        return 2 * sum(plain) > len(plain)
    if post.runs_company:
        # A board has no departments, and a chief's "Norvik Services" is a company.
        return post.noun.lower() in ("officer", "ceo", "cfo") and all(plain)
    if words[-1] != "Group" and has_word(words[-1:], "organisation_words", "institutions"):
        return all(plain)
    opens_so = has_word(words[:1], "departments", "business_functions")
    return (
        post.noun == "Head"
        or (any(plain) if post.link != "of" else all(plain))
        or (opens_so and 2 * sum(plain) >= len(plain))
        or has_word(words[-1:], "business_functions")
    )


def _is_plain(word: str) -> bool:
    """Whether any firm's department could have this word in its name."""
    is_generic_name = is_capitalised(word) and is_generic(word) and not is_legal_form(word)
    return is_generic_name or has_word([word], "departments")
