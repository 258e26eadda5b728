"""Correcting what Tesseract read: wrong accents, as in "QUYÉT ĐỊNH", and a paper's handwritten number and date."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from docmining.language.normalise import fold, move_tones
from docmining.language.pyvi_model import word_list
from docmining.language.wordlists import corpus_text
from docmining.reading.scans.tesseract import Letters, Word

SURE = 94  # of Tesseract's 100; a real syllable that is read so surely is left as it is
UNSURE = 88  # under this, any accent of the syllable may be wrong

_SYLLABLE = re.compile(r"\b([^\W\d_]+)\b")
_SPECKS = re.compile(r"[ˆ¬`]|(?<!\S)[_|]+|[_|]+(?!\S)")
_TALL_VOWEL = re.compile(r"\b([a-zđA-ZĐ][a-z]*)([ẤẦẨẪẾỀỂỄỐỒỔỖẮẰẲẴ])(?=[a-z]+\b|\s[a-zđ])")  # taken for a capital
_MONTH = re.compile(r"(?<=[Nn]gày)(\s\S{1,3}\s)th[ắảàâấa]ng(?=\s)")
_TONELESS_STOP = re.compile(r"[âêô](?:c|ch|p|t)$")  # no Vietnamese syllable ends so

# The usual slips, from what is read to what was printed: one of two stacked accents is lost or misread, a hook is
# read as an acute accent, and the dot of an i as a hook.
_USUAL_SLIPS = {
    **dict.fromkeys("áàảãâấầẩẫắằẳẵ", "ấầẩẫ"),
    **dict.fromkeys("éèẻẽêếềểễ", "ếềểễ"),
    **dict.fromkeys("óòỏõôốồổỗ", "ốồổỗ"),
    **{"ă": "ắằẳẵ", "ú": "ủ", "ỉ": "i"},
}
_AFTER_CHI = ("tiết", "phí", "cục", "nhánh", "bộ", "hội", "đoàn")  # before these nouns, "chỉ" is a misread "chi"

DOUBT = "…"
SURE_LETTER = 98.5  # Tesseract's confidence in a single letter runs from about 80, for a guess, to 99.6

# Both are matched on folded text.
_NUMBER = re.compile(
    r"""\W*(?P<label>(?:[a-z]+\ ){0,3}?)(?:[s§$][o06](?:\ ?:|(?=[\W\d].*[/'-]))[\ .,:;_„]*|(?:\S{0,2}:\ ?)?(?=\d+\ ?/))
    (?P<number>.{0,8}?)\ ?(?P<symbol>[/'-]\ ?(?:\d{4}/\ ?)?[a-z]{2}[\w/&.-]*(?:\ ?-\ ?\w+)*)?[\W_]*""",
    re.VERBOSE,
)
_DATE = re.compile(
    r"""(?P<place>[^\d]{2,40}?)[,.]\ ?ngay[\ ._]*(?P<day>.{0,7}?)[\ ._-]*th[a-z]ng[\ ._]*(?P<month>.{0,5}?)[\ ._]*
    n[a-z]m\ ?(?P<year>\S{0,6}?)[\W_]*""",
    re.VERBOSE,
)
_OPENING = re.compile(r"\W*[s§$][o06]\b|[^\d]{2,40}[,.] ?ngay")
_ONES = str.maketrans("lIÌÍ]|", "111111")
_SYMBOL_SLIPS = str.maketrans("'", "/", " ")
_RANGES = {"day": range(1, 32), "month": range(1, 13), "year": range(1900, 2100), "number": range(1, 10**7)}


def mend_tones(text: str, words: Iterable[Word]) -> str:
    """`words` are those of the text, as they were read."""
    evidence = _Evidence(words)
    text = _TALL_VOWEL.sub(lambda found: found[1] + found[2].lower(), _SPECKS.sub("", text))
    parts = _SYLLABLE.split(_MONTH.sub(r"\1tháng", text))  # syllables at the odd places
    keys = [move_tones(part.lower()) for part in parts]

    def beside(at: int, step: int) -> str:
        """The next syllable, unless a sign or a new name comes between."""
        first, second = sorted((at, at + 2 * step))
        if first < 0 or second >= len(keys) or not keys[at + step].isspace():
            return ""
        return "" if parts[first].islower() and parts[second].istitle() else keys[at + 2 * step]

    for at in range(1, len(parts), 2):
        before, after = beside(at, -1), beside(at, 1)
        if _bonds(before, keys[at], after):
            continue
        if _is_listed(keys[at]):  # then a neighbour that is half of another word is no evidence against it
            before = "" if before and _bonds(beside(at - 2, -1), before, "") else before
            after = "" if after and _bonds("", after, beside(at + 2, 1)) else after
        mended = evidence.likeliest(before, keys[at], after, may_be_name=parts[at].istitle())
        if mended != keys[at]:
            parts[at] = mended.upper() if parts[at].isupper() else mended.title() if parts[at].istitle() else mended
            keys[at] = mended
    return "".join(parts)


class _Evidence:
    """How surely each syllable was read on the page."""

    def __init__(self, words: Iterable[Word]) -> None:
        self._lowest: dict[str, int] = {}
        self._sure: Counter[str] = Counter()
        for word in words:
            for syllable in _SYLLABLE.findall(move_tones(word.text.lower())):
                self._lowest[syllable] = min(word.confidence, self._lowest.get(syllable, SURE))
                self._sure[syllable] += word.confidence >= SURE

    def likeliest(self, before: str, syllable: str, after: str, may_be_name: bool) -> str:
        lowest, is_listed = self._lowest.get(syllable, SURE), _is_listed(syllable)
        if syllable == "chỉ" and after in _AFTER_CHI:  # Tesseract makes this slip with full confidence
            return "chi"
        if is_listed and lowest >= SURE:
            return syllable
        is_unsure = lowest < UNSURE and not self._sure[syllable]
        slips = {
            other: _is_usual_slip(syllable, other)
            for other in _alike().get(fold(syllable), ())
            if sum(map(str.__ne__, syllable, other)) == 1
        }
        if bonded := [other for other in slips if _bonds(before, other, after) and (slips[other] or is_unsure)]:
            return max(bonded, key=lambda other: (_bonds(before, other, after), slips[other], self._sure[other]))
        usual = [other for other in slips if slips[other]]
        best = max(usual, key=lambda other: (self._sure[other], _syllables()[other]), default=syllable)
        if _TONELESS_STOP.search(syllable):
            return best
        is_outweighed = (is_unsure and self._sure[best]) or (not is_listed and lowest < SURE)
        return best if is_outweighed and not may_be_name else syllable


def _is_usual_slip(read: str, printed: str) -> bool:
    return all(one == other or other in _USUAL_SLIPS.get(one, "") for one, other in zip(read, printed, strict=True))


def _is_listed(syllable: str) -> bool:
    return syllable in _syllables() and not _TONELESS_STOP.search(syllable)


def _bonds(before: str, syllable: str, after: str) -> int:
    """With how many of its neighbours a syllable makes a word."""
    return ((before, syllable) in _pairs()) + ((syllable, after) in _pairs())


@cache
def _words() -> list[list[str]]:
    """pyvi's list lacks many words of today, which the thesaurus has."""
    listed = move_tones("\n".join([*word_list(), corpus_text("subjects")]).lower())
    return [word.split() for word in re.split("[,\n]", listed)]


@cache
def _pairs() -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(word) for word in _words() if len(word) == 2)


@cache
def _syllables() -> Counter[str]:
    """In how many words each syllable stands."""
    return Counter(syllable for word in _words() for syllable in word)


@cache
def _alike() -> dict[str, list[str]]:
    alike = defaultdict(list)
    for syllable in _syllables():
        alike[fold(syllable)].append(syllable)
    return alike


def may_open_figures(line: str) -> bool:
    """Whether a line may be the first part of a number or a date that gaps have broken up."""
    return bool(_OPENING.match(bare := fold(line)) or _NUMBER.fullmatch(bare) or _DATE.fullmatch(bare))


def vote_on_figures(readings: Sequence[Letters]) -> tuple[str, str] | None:
    """What is sure of a line and its likeliest reading, or None if the readings show neither a number nor a date.

    These are often handwritten. The engine is sure of many a misread figure, but seldom misreads one in the same way
    at different sizes, so the readings vote. A figure that is in doubt becomes "…".
    """
    if dates := _matched(_DATE, readings):
        place = _commonest(dates, "place")[0]
        both = zip(*(_figure(dates, part) for part in ("day", "month", "year")), strict=True)
        sure, likely = (f"{place}, ngày {day} tháng {month} năm {year}" for day, month, year in both)
        return sure, likely
    if numbers := _matched(_NUMBER, readings):
        label = _commonest(numbers, "label")[0]
        label += "số" if label else "Số"
        symbol, votes = _commonest(numbers, "symbol")
        symbol = symbol.translate(_SYMBOL_SLIPS).rstrip(".")
        number, likely_number = _figure(numbers, "number")
        # With no "Số" before it, a stamp may hide the first digits as well.
        is_whole = any(re.search("[a-z§]|:", found.string[: found.start("number")]) for _, found in numbers)
        sure_line = f"{label}: {number if is_whole else DOUBT}{symbol if votes > 1 else f'/{DOUBT}'}"
        return sure_line, f"{label}: {likely_number}{symbol}"
    return None


_Matches = list[tuple[Letters, re.Match[str]]]


def _matched(pattern: re.Pattern[str], readings: Sequence[Letters]) -> _Matches:
    return [(reading, found) for reading in readings if (found := pattern.fullmatch(fold(reading.text)))]


def _commonest(matches: _Matches, part: str) -> tuple[str, int]:
    return Counter(reading.text[slice(*found.span(part))] for reading, found in matches).most_common(1)[0]


def _figure(matches: _Matches, part: str) -> tuple[str, str]:
    """The figure if it is sure, and the likeliest of those that are possible."""
    confidences: dict[str, list[float]] = {}
    for reading, found in matches:
        place = slice(*found.span(part))
        figure = reading.text[place].translate(_ONES)
        if part in ("day", "month") and re.fullmatch("4[0-9]", figure):  # a handwritten 1 is often read as 4
            figure = f"1{figure[1]}"
        digits = re.fullmatch(r"([0-9]+)[a-z]?" if part == "number" else "([0-9]+)", figure)
        if digits and int(digits[1]) in _RANGES[part]:
            confidences.setdefault(figure, []).append(min(reading.confidences[place]))
    if not confidences:
        return DOUBT, DOUBT
    figure, votes = max(confidences.items(), key=lambda pair: sum(pair[1]))
    if len(votes) > 1 and max(votes) >= SURE_LETTER:
        return figure, figure
    return DOUBT, DOUBT if part == "day" and len(figure) == 1 else figure  # a day is written with two digits
