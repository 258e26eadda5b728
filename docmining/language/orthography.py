"""Whether a run of letters is a well-spelt Vietnamese syllable, and mending those that typing or copying broke."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from docmining.language.normalise import TONES, as_points, clean, move_tones
from docmining.language.pyvi_model import word_list

MALFORMED = -1  # a word in no language: it has a sign in it, or a capital after a small letter
FOREIGN = 0
POSSIBLE = 1  # listed with another tone, as names such as Nguyễn and Nẵng are
LISTED = 2

_WITHOUT_TONES = dict.fromkeys(map(ord, TONES))

# A tear is a space inside a syllable. Sound text has a false hint of one now and then, so it is searched only if it
# has so many hints, or two within so many characters.
MANY_TEARS, CLOSE_TEARS = 8, 60

_LOOSE = {"´": "\u0301", "ˊ": "\u0301", "`": "\u0300", "ˋ": "\u0300", "˜": "\u0303"} | {tone: tone for tone in TONES}
_VOWELS = "aăâeêioôơuưy"
_CONSONANTS = "bcdđghklmnpqrstvx"
_LETTER = "A-Za-zÀ-ÖØ-öø-ưẠ-ỹ"
_SYLLABLE = re.compile(f"(qu|gi(?=[{_VOWELS}])|[{_CONSONANTS}]*)([{_VOWELS}]+)([{_CONSONANTS}]*)")
_WORD = re.compile(f"[{_LETTER}]+(?:(?:[´ˊ`ˋ˜]| [{TONES}])[{_LETTER}]*)?")
_VIETNAMESE_LETTER = re.compile("[ĂăĐđƠơƯưẠ-ỹ]")
_OPENING_QUOTE = re.compile(r"(?<!\w)[`´]")
_EXCEPTIONS = ("gịa", "i`m", "i´m")  # as in "giặt gịa"; and an accent for an apostrophe
_LONGEST_TYPED = 8  # "nghiêng" with a loose accent

# What looks torn may not be: "là m" in algebra, "có ng" in a text message. So a text or a line counts as torn only if
# it has sure joins, which nothing else explains: so many different ones, which make up this share of its words.
PROOFS = ((3, 0.05), (2, 0.3))
SPARSE_PROOF = (12, 0.005)  # with this weaker evidence, only the sure joins are made
_LONGEST_SYLLABLE = 7  # nghiêng
GLANCES, GLANCE_CHARACTERS = 40, 12  # the hints that are looked at before the whole text is, and how far around each

# Of the ways to join a run's pieces, the cheapest wins. These are the costs.
SYLLABLE_COST = 4
STRAY_COST = 12  # a piece that is no syllable
UNLISTED_COST = 3  # more, for a syllable that only names have
NO_ONSET_COST = 2  # more, for one that starts with a vowel: "và t ừ" is "và từ"
ODD_TEAR_COST = 1  # more, for each tear that no change of font explains

_RUN = re.compile(r"(?<!\w)[^\W\d_]+(?:[ \xa0][^\W\d_]+\b)+")
_CONSONANT_RUN = re.compile("(?i:[b-df-hj-np-tv-xzđ]+)")
_ONE_SYLLABLE = re.compile("(?i)[b-df-hj-np-tv-xzđ]{0,3}+[^b-df-hj-np-tv-xzđ]{0,4}+(?:[cmnpt]|ch|ng|nh)?")  # or its end
_CLUSTER = re.compile("(?i)ch|gh|kh|ngh?|nh|ph|th|tr|qu")
_SWITCHED = re.compile("[ĂăĐđĨĩŨũƠơƯưẠ-ỹ]")  # the letters that Western fonts lack
_MAY_BE_SURE = re.compile(rf"\s(?![đĐ]){_SWITCHED.pattern}|{_SWITCHED.pattern}\s{_CONSONANT_RUN.pattern}\b")
# Words that start with one of those letters, and so may follow an initial or a variable: "điểm B ở", "k ổn".
_OPENING_WORD = re.compile("(?i)ở|ạ|ạk|ơi?|ư|ừ|ấy|ảnh|ảo|ăn|ẩn|ẩm|ấm|ấn|ấp|ổ|ổn|ống|ốm|ốp|ứng|ước|ưu|ưng|ủng|đ.*")


@lru_cache(maxsize=1 << 16)
def rank(word: str) -> int:
    """How much it looks like a Vietnamese syllable, judged by pyvi's word list: from MALFORMED to LISTED."""
    if not word.isalpha() or not (word.isupper() or word[1:] == word[1:].lower()) or re.search("[ªµº]", word):
        return MALFORMED
    spelling = move_tones(word.lower())
    return LISTED if spelling in _syllables() else POSSIBLE if _toneless(spelling) in _toneless_syllables() else FOREIGN


def rank_text(text: str) -> int:
    return sum(map(rank, re.findall("[A-Za-z\xa1-\uffff]+", clean(text))))


def is_compound(first: str, second: str) -> bool:
    return move_tones(f"{first} {second}".lower()) in _words()


def _toneless(syllable: str) -> str:
    letters = unicodedata.normalize("NFD", syllable)
    toneless = letters.translate(_WITHOUT_TONES)
    return toneless if len(letters) - len(toneless) <= 1 else ""


@cache
def _listed() -> str:
    return move_tones("\n".join(word_list()).lower())


@cache
def _words() -> frozenset[str]:
    return frozenset(_listed().split("\n"))


@cache
def _syllables() -> frozenset[str]:
    return frozenset(filter(str.isalpha, set(_listed().split())))


@cache
def _toneless_syllables() -> frozenset[str]:
    return frozenset(filter(None, map(_toneless, _syllables())))


def _toned(vowels: str) -> str:
    return unicodedata.normalize("NFC", "".join(vowel + tone for vowel in vowels for tone in TONES))


_ANY = ""
_LETTERS = _VOWELS + _toned(_VOWELS) + _CONSONANTS
_TONE_HINTS = (
    (_toned(_VOWELS), "ăâêôơ", _ANY),  # lựơng
    ("aâeêoôơư", _toned("iuy"), _ANY),  # taì
    ("aeư", _toned("ao"), _ANY),  # naò
    ("bcdđhklmnrstvx", "iu", _toned("aiu")),  # cuả
    ("qg", _toned("iu"), _VOWELS),  # qúa
    (_toned("ou"), "aey", _LETTERS),  # hòan
    (_LETTERS + " ", "".join(_LOOSE), _ANY),  # tê´
)
_TEAR_HINTS = (
    (" ", "ạặằẳẵậẫệềếểễịỉĩọỏộỗợờớỡụũựữửẹẻẽ", _ANY),  # hardly a word starts with these: ho ạch
    ("bdđklrsvx", " ", _toned(_VOWELS)),  # no word ends with these: b ảo
    (" ", "cnpt", " "),  # việ c
)
_HINTS = _TONE_HINTS + _TEAR_HINTS
_FIRST_TEAR_BIT = 1 << len(_TONE_HINTS)


def mend_slips(text: str) -> str:
    """Mend a tone on the wrong vowel, a loose accent and torn syllables. The text must have its accents composed.

    Nearly all text is sound, so one pass over an array first looks for runs of three characters that hint at a slip.
    """
    points = as_points(f"{text} ")
    roles = _roles().take(points, mode="clip")
    hints = roles[:-2] & (roles[1:-1] >> len(_HINTS)) & (roles[2:] >> 2 * len(_HINTS))
    if not np.count_nonzero(hints):
        return text
    places = hints.nonzero()[0]
    found = list(zip(places.tolist(), hints[places].tolist(), strict=True))
    if tones := [place for place, bits in found if bits % _FIRST_TEAR_BIT]:
        text = _with_tones_placed(text, tones)
    tears = [place for place, bits in found if bits >= _FIRST_TEAR_BIT]
    is_frequent = len(tears) >= MANY_TEARS or any(second - first < CLOSE_TEARS for first, second in pairwise(tears))
    return _join_torn(text, tears) if is_frequent else text


@cache
def _roles() -> np.ndarray:
    """For each code point, one bit for each place in each hint that it may take."""
    roles = np.zeros(0x2000, np.uint32)  # the last stands for all that follow
    for number, hint in enumerate(_HINTS):
        for place, letters in enumerate(hint):
            points = list(map(ord, letters + letters.upper())) or slice(None)
            roles[points] |= 1 << place * len(_HINTS) + number
    roles[ord("\xa0")] = roles[ord(" ")]
    return roles


def _with_tones_placed(text: str, places: list[int]) -> str:
    is_vietnamese = _VIETNAMESE_LETTER.search(text) is not None
    has_quotes = _OPENING_QUOTE.search(text) is not None if "`" in text or "´" in text else False  # as in `code`
    parts: list[str] = []
    done = 0
    for place in places:
        words = _WORD.finditer(text, max(done, place - _LONGEST_TYPED), place + _LONGEST_TYPED + 2)
        word = next((word for word in words if word.start() <= place < word.end()), None)
        if word is None or len(word[0]) > _LONGEST_TYPED or (has_quotes and re.search("[`´]", word[0])):
            continue
        # Portuguese has "baú", but no other language has two such marks in a syllable.
        if is_vietnamese or sum(not letter.isascii() for letter in word[0]) > 1:
            parts += text[done : word.start()], _placed(word[0])
            done = word.end()
    return "".join([*parts, text[done:]])


@lru_cache(maxsize=1 << 12)
def _placed(word: str) -> str:
    """The word with its one tone where it belongs, if that makes a syllable."""
    marks = [_LOOSE.get(mark, mark) for mark in unicodedata.normalize("NFD", word) if mark != " "]
    tones = [mark for mark in marks if mark in TONES]
    bare = unicodedata.normalize("NFC", "".join(mark for mark in marks if mark not in TONES))
    syllable = _SYLLABLE.fullmatch(bare.lower())
    if len(tones) != 1 or not syllable or word.lower() in _EXCEPTIONS:
        return word
    onset, vowels, ending = syllable.groups()
    if marked := [at for at, vowel in enumerate(vowels) if not vowel.isascii()]:
        places = marked[-1:]
    elif ending or len(vowels) != 2:
        places = [len(vowels) - 1 if ending else len(vowels) // 2]
    else:
        places = [0, 1] if vowels in ("oa", "oe", "uy") else [0]  # both hòa and hoà are right
    cuts = (len(onset) + at + 1 for at in places)
    spellings = [unicodedata.normalize("NFC", bare[:cut] + tones[0] + bare[cut:]) for cut in cuts]
    return word if word in spellings or rank(spellings[0]) < POSSIBLE else spellings[0]


def _join_torn(text: str, hints: list[int]) -> str:
    """Join syllables that a PDF tore at each change of font, as in "K ế ho ạ ch". `hints` are the likely places."""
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
            lines[at] = _RUN.sub(lambda run: " ".join(map("".join, _grouped_pieces(run[0]))), line)
        elif sure[at] and is_torn_here_and_there:
            lines[at] = _RUN.sub(lambda run: " ".join(map(_joined_if_sure, _grouped_pieces(run[0]))), line)
    return "\n".join(lines)


def _proves(joins: list[str], text: str, different: int, share: float) -> bool:
    return len(set(joins)) >= different and len(joins) >= share * len(text.split())


def _sure_joins(text: str) -> list[str]:
    runs = filter(_MAY_BE_SURE.search, _RUN.findall(text))
    return ["".join(pieces) for run in runs for pieces in _grouped_pieces(run) if _is_sure(pieces)]


def _joined_if_sure(pieces: tuple[str, ...]) -> str:
    return ("" if _is_sure(pieces) else " ").join(pieces)


def _is_sure(pieces: tuple[str, ...]) -> bool:
    """Whether it is torn beside a letter that needs another font, into pieces that nobody would write."""
    return any(
        (_SWITCHED.match(after) and (_CLUSTER.fullmatch(before) or not _OPENING_WORD.fullmatch(after)))
        or (
            _SWITCHED.match(before[-1]) and _CONSONANT_RUN.fullmatch(after) and (len(after) > 1 or not _is_word(before))
        )
        for before, after in pairwise(pieces)
    )


def _grouped_pieces(run: str) -> list[tuple[str, ...]]:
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
    if rank(joined) < POSSIBLE:
        return False
    if not all(map(_is_word, pieces)):
        return not joined.isascii() or any(map(_CLUSTER.fullmatch, pieces))  # else it may be English, or algebra
    # Each piece is a word too: "thu ế" is torn, but "thú y" and "sở y tế" are not.
    is_at_switch = not _odd_tears(pieces)
    starts_next_word = any(is_compound(pieces[-1], following[:length]) for length in range(2, _LONGEST_SYLLABLE))
    return is_at_switch and rank(joined) == LISTED and not starts_next_word and not is_compound(*pieces[-2:])


def _odd_tears(pieces: tuple[str, ...]) -> int:
    return sum(not _SWITCHED.search(before[-1] + after[0]) for before, after in pairwise(pieces))


@lru_cache(maxsize=1 << 16)
def _cost(pieces: tuple[str, ...]) -> int:
    joined = "".join(pieces)
    if len(pieces) == 1 and not _is_word(joined):
        return STRAY_COST
    oddity = UNLISTED_COST * (rank(joined) < LISTED) + NO_ONSET_COST * (not _CONSONANT_RUN.match(joined))
    return SYLLABLE_COST + oddity + ODD_TEAR_COST * _odd_tears(pieces)


@lru_cache(maxsize=1 << 16)
def _is_word(piece: str) -> bool:
    return rank(piece) == LISTED and not _CONSONANT_RUN.fullmatch(piece)
