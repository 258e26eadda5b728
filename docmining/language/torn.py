"""Join syllables that were torn apart, as in "K ế ho ạ ch". PDFs do that where they change font for an accent.

Pieces can meet by chance too: "là m" in algebra, "có ng" in a text message. So a text or a line must first prove
itself torn by several different joins that nothing else explains.
"""

import re
from functools import lru_cache
from itertools import pairwise

from docmining.language.legacy_syllables import LISTED, POSSIBLE, is_compound, rank

# Either number of different sure joins proves a tear, if the sure joins are that share of the words.
PROOFS = ((3, 0.05), (2, 0.3))
SPARSE_PROOF = (12, 0.005)  # this proves only the sure joins themselves
LONGEST_SYLLABLE = 7  # nghiêng
GLANCES, GLANCE_CHARACTERS = 40, 12  # the hints that are looked at before the whole text is, and how far around each

# What a reading costs for each of these. The cheapest wins.
SYLLABLE_COST = 4
STRAY_COST = 12  # a piece that is no syllable
UNLISTED_COST = 3  # more, for a syllable that only names have
NO_ONSET_COST = 2  # more, for one that starts with a vowel: "và t ừ" is "và từ"
ODD_TEAR_COST = 1  # more, for each tear that no change of font explains

_RUN = re.compile(r"(?<!\w)[^\W\d_]+(?:[ \xa0][^\W\d_]+\b)+")
_CONSONANTS = re.compile("(?i:[b-df-hj-np-tv-xzđ]+)")
_ONE_SYLLABLE = re.compile("(?i)[b-df-hj-np-tv-xzđ]{0,3}+[^b-df-hj-np-tv-xzđ]{0,4}+(?:[cmnpt]|ch|ng|nh)?")  # or its end
_CLUSTER = re.compile("(?i)ch|gh|kh|ngh?|nh|ph|th|tr|qu")
_SWITCHED = re.compile("[ĂăĐđĨĩŨũƠơƯưẠ-ỹ]")  # the letters that Western fonts lack
_MAY_BE_SURE = re.compile(rf"\s(?![đĐ]){_SWITCHED.pattern}|{_SWITCHED.pattern}\s{_CONSONANTS.pattern}\b")
# Words that start with one of those letters, and so may follow an initial or a variable: "điểm B ở", "k ổn".
_OPENING_WORD = re.compile("(?i)ở|ạ|ạk|ơi?|ư|ừ|ấy|ảnh|ảo|ăn|ẩn|ẩm|ấm|ấn|ấp|ổ|ổn|ống|ốm|ốp|ứng|ước|ưu|ưng|ủng|đ.*")


def join_torn(text: str, hints: list[int]) -> str:
    """`hints` are places where the text may be torn."""
    glances = (
        text[max(at - GLANCE_CHARACTERS, 0) : at + GLANCE_CHARACTERS] for at in hints[:: len(hints) // GLANCES + 1]
    )
    if len({joined for glance in glances for joined in _sure_joins(glance)}) < 2:
        return text
    lines = text.split("\n")
    sure = list(map(_sure_joins, lines))
    everywhere = [joined for joins in sure for joined in joins]
    is_torn = any(_proves(everywhere, text, *proof) for proof in PROOFS)
    is_torn_here_and_there = _proves(everywhere, text, *SPARSE_PROOF)
    for at, line in enumerate(lines):
        if is_torn or (sure[at] and any(_proves(sure[at], line, *proof) for proof in PROOFS)):
            lines[at] = _RUN.sub(lambda run: " ".join(map("".join, _syllables(run[0]))), line)
        elif sure[at] and is_torn_here_and_there:
            lines[at] = _RUN.sub(lambda run: " ".join(map(_joined_if_sure, _syllables(run[0]))), line)
    return "\n".join(lines)


def _proves(joins: list[str], text: str, different: int, share: float) -> bool:
    return len(set(joins)) >= different and len(joins) >= share * len(text.split())


def _sure_joins(text: str) -> list[str]:
    runs = filter(_MAY_BE_SURE.search, _RUN.findall(text))
    return ["".join(pieces) for run in runs for pieces in _syllables(run) if _is_sure(pieces)]


def _joined_if_sure(pieces: tuple[str, ...]) -> str:
    return ("" if _is_sure(pieces) else " ").join(pieces)


def _is_sure(pieces: tuple[str, ...]) -> bool:
    """Whether it is torn beside a letter that needs another font, into pieces that nobody would write."""
    return any(
        (_SWITCHED.match(after) and (_CLUSTER.fullmatch(before) or not _OPENING_WORD.fullmatch(after)))
        or (_SWITCHED.match(before[-1]) and _CONSONANTS.fullmatch(after) and (len(after) > 1 or not _is_word(before)))
        for before, after in pairwise(pieces)
    )


def _syllables(run: str) -> list[tuple[str, ...]]:
    """The cheapest way to group a run's pieces."""
    pieces = tuple(run.split())
    costs, starts = [0], [0]
    for end in range(1, len(pieces) + 1):
        cost, start = costs[-1] + _cost(pieces[end - 1 : end]), end - 1
        for first in range(end - 2, -1, -1):
            group = pieces[first:end]
            if not _ONE_SYLLABLE.fullmatch("".join(group)):
                break
            if _may_join(group, "".join(pieces[end : end + 3])) and costs[first] + _cost(group) < cost:
                cost, start = costs[first] + _cost(group), first
        costs.append(cost)
        starts.append(start)
    groups, end = [], len(pieces)
    while end:
        groups.append(pieces[starts[end] : end])
        end = starts[end]
    return groups[::-1]


def _may_join(pieces: tuple[str, ...], following: str) -> bool:
    joined = "".join(pieces)
    if _rank(joined) < POSSIBLE:
        return False
    if not all(map(_is_word, pieces)):
        return not joined.isascii() or any(map(_CLUSTER.fullmatch, pieces))  # else it may be English, or algebra
    # Each piece is a word too: "thu ế" is torn, but "thú y" and "sở y tế" are not.
    is_at_switch = not _odd_tears(pieces)
    starts_next_word = any(is_compound(pieces[-1], following[:length]) for length in range(2, LONGEST_SYLLABLE))
    return is_at_switch and _rank(joined) == LISTED and not starts_next_word and not is_compound(*pieces[-2:])


def _odd_tears(pieces: tuple[str, ...]) -> int:
    return sum(not _SWITCHED.search(before[-1] + after[0]) for before, after in pairwise(pieces))


@lru_cache(maxsize=1 << 16)
def _cost(pieces: tuple[str, ...]) -> int:
    joined = "".join(pieces)
    if len(pieces) == 1 and not _is_word(joined):
        return STRAY_COST
    oddity = UNLISTED_COST * (_rank(joined) < LISTED) + NO_ONSET_COST * (not _CONSONANTS.match(joined))
    return SYLLABLE_COST + oddity + ODD_TEAR_COST * _odd_tears(pieces)


@lru_cache(maxsize=1 << 16)
def _is_word(piece: str) -> bool:
    return _rank(piece) == LISTED and not _CONSONANTS.fullmatch(piece)


_rank = lru_cache(maxsize=1 << 16)(rank)
