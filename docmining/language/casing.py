"""Capital letters: giving a title its first, and taking them from a line that was typed all in capitals."""

import re

from docmining.language.normalise import fold

_TOKEN = re.compile(r"[^\W_]+(?:[/-][^\W_]+)*")
_SYLLABLE = re.compile(r"(?:ngh?|[cgknpt]h|tr|qu|[bcdghklmnprstvx])?[aeiouy]{1,3}(?:ng|nh|ch|[cmnpt])?")
_CAPITALS = re.compile(r"\b[^\W\d_a-z]+(?:,? [^\W\d_a-z]+\b)+")  # a lone word in capitals is an abbreviation
_NUMERAL = re.compile(r"[IVX]+")
# The provinces, present and former. Hòa Bình is left out, since it is more often the word for peace.
_PLACES = """
    an giang|bà rịa|vũng tàu|bạc liêu|bắc giang|bắc kạn|bắc ninh|bến tre|bình dương|bình định|bình phước|
    bình thuận|cà mau|cao bằng|cần thơ|đà nẵng|đắk lắk|đắk nông|điện biên|đồng nai|đồng tháp|gia lai|
    hà giang|hà nam|hà nội|hà tây|hà tĩnh|hải dương|hải phòng|hậu giang|hồ chí minh|huế|hưng yên|khánh hòa|
    khánh hoà|kiên giang|kon tum|lai châu|lạng sơn|lào cai|lâm đồng|long an|nam định|nghệ an|ninh bình|
    ninh thuận|phú thọ|phú yên|quảng bình|quảng nam|quảng ngãi|quảng ninh|quảng trị|sóc trăng|sơn la|tây ninh|
    thái bình|thái nguyên|thanh hóa|thanh hoá|thừa thiên|tiền giang|trà vinh|tuyên quang|vĩnh long|vĩnh phúc|
    yên bái|việt nam"""
PLACES = re.sub(r"\n *", "", _PLACES).split("|")
_PLACE = re.compile(r"\b(?:{})\b".format("|".join(PLACES)), re.IGNORECASE)


def capitalise(title: str) -> str:
    """Start with a capital, unless the first word has its own, as iPhone has."""
    return title[0].upper() + title[1:] if title.partition(" ")[0].islower() else title


def is_syllable(word: str) -> bool:
    """Whether it has the shape of a Vietnamese syllable, as an abbreviation, a code and most English words do not."""
    return _SYLLABLE.fullmatch(fold(word)) is not None


def lower_syllables(line: str) -> str:
    """Put a line in lower case, but for abbreviations, codes and the names of provinces."""

    def lower(token: re.Match[str]) -> str:
        parts = token[0].split("-")
        is_word = all(map(is_syllable, parts)) and (not _NUMERAL.fullmatch(token[0]) or token[0] == "VI")
        return token[0].lower() if is_word else token[0]

    return _PLACE.sub(lambda place: place[0].title(), _TOKEN.sub(lower, line))


def without_capitals(text: str) -> str:
    """Lower the Vietnamese syllables that are written in capitals, and leave abbreviations and names."""
    return _CAPITALS.sub(lambda run: lower_syllables(run[0]) if run[0].isupper() else run[0], text)


def sentence_case(line: str, body: str) -> str:
    """Rewrite a line of capitals. A syllable keeps its capital if `body` gives it one beside the same neighbour."""
    lowered, written = lower_syllables(line), " ".join(body.replace("\n", " . ").split())
    key, searched = fold(lowered), fold(written)
    letters, tokens = list(lowered), list(_TOKEN.finditer(lowered))
    for at, token in enumerate(tokens):
        for before, after in (2, 2), (1, 1), (0, 2), (2, 0), (1, 0):  # the widest context that the body has decides
            start, end = tokens[max(at - before, 0)].start(), tokens[min(at + after, len(tokens) - 1)].end()
            if end - start > len(token[0]) and (form := _form(key, start, end, token, searched, written)):
                if form.lower() == token[0].lower() and form != form.lower():
                    letters[token.start() : token.end()] = form
                break
    return capitalise("".join(letters))


def _form(key: str, start: int, end: int, token: re.Match[str], searched: str, written: str) -> str | None:
    """How the body writes a token where it has the same stretch of words, in the middle of a sentence."""
    found = searched.find(f" {key[start:end]}")
    while found >= 0:
        place = found + 1 + token.start() - start
        if written[max(place - 2, 0)].isalnum() and not written[found : found + end - start].isupper():
            return written[place : place + len(token[0])]
        found = searched.find(f" {key[start:end]}", found + 1)
    return None
