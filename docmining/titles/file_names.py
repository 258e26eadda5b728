"""A file's name as a title, where its owner wrote words there and not a code."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from docmining.language.casing import capitalise, is_syllable
from docmining.language.normalise import clean, fold
from docmining.values.documents import Document

_LONGEST_WORD = 3  # syllables that are looked up together, when accents are put back
_SHORTEST_GLUED = 6  # letters; a shorter word could be cut into known syllables by chance
# A hash or a time stamp, as a site adds to what it serves.
_CODE = re.compile(r"\b(?:(?:[a-z]*\d+[a-z]+){3,}\d*|[\da-f]{8,})\b")
_SUFFIX = re.compile(r"\.[A-Za-z0-9]{1,5}$")
_GLUED = re.compile(
    r"(?<=[a-z])(?=[A-ZĐ]\w|\d)|(?<=[A-Z]{2})(?=[A-Z][a-z](?:[a-z]|[A-Z][a-z]))|(?<=\d)(?=[A-Z][a-z])"
    r"|(?<=\d)(?=[a-zA-Z]{4})"
)
_CLUTTER = re.compile(
    r"^(?:copy of|bản sao của)|^\W*\d{1,8}(?:[.)]|\s+-|(?<=0\d)|(?<=\d{5}))\s+|^\d\d?\.-?(?=[^\W\d])"
    r"|(?:[\s.-]+(?:\(\d+\)|copy|bản sao|new|final|update|signed|v ?\d+|\d{5,}|\d\d? \d\d \d{2,4}))+$",
    re.IGNORECASE,
)
# Folded. These say which file it is, or what program made it, and nothing of its subject.
_GENERIC = (
    r"\b(?:de bai|bai(?: tap| giang)?|chuong|tuan|buoi|phan|de(?: thi| cuong)?|tai lieu|van ban|ly thuyet|thuc hanh"
    r"|chapter|lecture|lab|part|slides?|scan(?:ned)?|img|image|photo|doc(?:ument)?|file|book|sheet|untitled|new|text"
    r"|microsoft|word|excel|presentation|download|index|page|data|test|cam ?scanner|screenshot|so|moi|anh"
    r"|on tap|mot so|vi du|tong hop|noi dung|gioi thieu(?: chung)?|mo dau|the|cua|va|cac|ve"
    r"|yeu cau|chung|mon hoc|hoc phan|cau hoi|khai niem(?: co ban)?|tong quan|nhom|mau|bt|ch"
    r"|(?:nam|(?:hoc )?k[iy]|hk)(?= \d)|task|bai lam|ban (?:nhap|thao)|loi (?:cam on|cam doan|noi dau))\b"
)
_TELLING_WORD = re.compile(rf"{_GENERIC}|\b(?![ivx]+\b)([a-z]{{2,}})\b")  # in the group, or else generic
_PARTS = {"bai": "bài", "chuong": "chương", "tuan": "tuần", "buoi": "buổi", "phan": "phần"}
_PART = re.compile(
    rf"\b({'|'.join([*_PARTS, *_PARTS.values()])}|chapter|lecture|lab) ?0?(\d\d?(?:\.\d|(?:(?:, ?| - )\d\d?)*))\b"
)
_CHAPTER = re.compile(r"(?<![a-z])(?:chuong|chapter|ch|bai(?: thuc hanh)?|lecture|lab)(?: so)?[ _-]*(\d\d?)(?!\d)")


def stem_of(document: Document) -> str:
    """Return a file's name without its folder and suffix. A row, a link or a string has none."""
    name = document.name.rpartition("/")[2]
    suffix = _SUFFIX.search(name)
    return name[: suffix.start()] if suffix and document.row is None and "://" not in document.name else ""


def folders_of(document: Document) -> list[str]:
    """Return the readable names of a file's folders, but for those such as Tuần 3 that say nothing of a subject."""
    folders = document.name.split("/")[:-1] if stem_of(document) else []
    return list(filter(None, map(_folder_name, folders)))


@lru_cache(maxsize=1024)
def _folder_name(folder: str) -> str:
    return name if is_telling(name := readable(folder.removesuffix(".zip"))) else ""


def readable(stem: str) -> str:
    """Part the words, and drop serial numbers and the marks of a copy."""
    spaced = _CODE.sub("", clean(stem).replace("_", " "))
    spaced = re.sub(r"(?<=\w)-(?=\w)", " ", spaced) if spaced.count("-") > spaced.count(" ") - 1 else spaced
    return " ".join(_CLUTTER.sub("", _GLUED.sub(" ", spaced)).split()).strip(" .-")


def telling_words(title: str) -> set[str]:
    """Return, folded, the words that say something of a subject."""
    return set(_TELLING_WORD.findall(fold(title))) - {""}


def is_telling(title: str) -> bool:
    return any(found[1] for found in _TELLING_WORD.finditer(fold(title)))


def chapter_number(title: str) -> int | None:
    """3, for chuong03 and for Chương 3: Quan hệ."""
    found = _CHAPTER.search(fold(title))
    return int(found[1]) if found else None


def part_of(stem: str) -> str:
    """Tuần 3, for TT_tuan03."""
    found = _PART.search(readable(stem).lower())
    return f"{_PARTS.get(found[1], found[1]).capitalize()} {found[2]}" if found else ""


def has_part(title: str, part: str) -> bool:
    """Whether a title has the part's number, or numbers such a part in its own way: Chương II, for Chương 2."""
    word, _, number = part.partition(" ")
    return bool(re.search(rf"(?<!\d)0?{re.escape(number)}(?!\d)|^{word}\b", title, re.IGNORECASE))


def spellings_of(words: Iterable[str]) -> dict[str, str]:
    """Map words as a file's name has them, with no accents and no spaces, to their commonest spelling."""
    spelt = [word for word, _ in reversed(Counter(map(str.lower, words)).most_common())]
    spelt = [word for word in spelt if word.isascii() or " " in word or is_syllable(word)]  # not two run together
    return dict(zip(fold("\t".join(spelt)).replace(" ", "").split("\t"), spelt, strict=False))


def respelt(name: str, spellings: Mapping[str, str]) -> str:
    """Give a name that was typed without accents or spaces those that known words have."""
    pieces, spelt = name.split(), []
    while pieces:
        size = next((n for n in range(_LONGEST_WORD, 1, -1) if "".join(pieces[:n]).lower() in spellings), 1)
        typed, pieces = " ".join(pieces[:size]), pieces[size:]
        key = typed.lower().replace(" ", "")
        is_abbreviation = typed.isupper() and not name.isupper()
        own = None if is_abbreviation else spellings.get(key) or _PARTS.get(key) or _unglued(key, spellings)
        spelt.append(typed if not own or own.isascii() else own.capitalize() if typed[0].isupper() else own)
    return capitalise(" ".join(spelt))


def _unglued(key: str, spellings: Mapping[str, str]) -> str | None:
    """Return the fewest known words that make it up, if any do."""
    if len(key) < _SHORTEST_GLUED or not key.isalpha():
        return None
    best: dict[int, list[str]] = {0: []}
    for end in range(2, len(key) + 1):
        ways = (
            [*words, spellings[key[at:end]]] for at, words in best.items() if key[at:end] in spellings and end > at + 1
        )
        if way := min(ways, key=len, default=None):
            best[end] = way
    return " ".join(best.get(len(key), ()))
