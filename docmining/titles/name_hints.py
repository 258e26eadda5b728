"""What a file's name tells that its heading often leaves out: which part of a series it is, or what sort of file."""

import re

from docmining.language.normalise import fold
from docmining.titles.file_names import readable

_SORTS = ("Bài tập", "Thực hành", "Đáp án", "Đề thi mẫu", "Đề thi", "Đề cương", "Dự thảo", "Giới thiệu", "Nhập môn")
_PARTS = ("Chương", "Bài", "Tuần", "Buổi", "Phần", "Đề", "Phụ lục", "Chapter", "Lecture", "Lab", "Part")
_SAMPLE = "Mẫu"
_STARTS_SAMPLE = r"^m[ẫa]u(?! s[ốo]| ?\d)"  # not the end of Cà Mau, nor the number of a form that has been filled in
_SPELLINGS = {key.replace(" ", ""): word for word in (*_SORTS, *_PARTS, _SAMPLE) for key in (word.lower(), fold(word))}


def _any_of(words: tuple[str, ...]) -> str:
    """With the right accents or none, so that Tuấn is no week."""
    return "|".join(key.replace(" ", " ?") for word in words for key in (word.lower(), fold(word)))


_HINT = re.compile(rf"\b(?:({_any_of(_PARTS)}) ?0?(\d\d?(?:[.&]\d)?)|({_any_of(_SORTS)}|{_STARTS_SAMPLE}))\b")
_NUMBERED = re.compile(rf"\b(?:{_any_of(_PARTS)})\W*(?:số )?(?:\d|[ivx]+\b)")
_SIGN = re.compile("|".join(_SPELLINGS))


def may_hint(letters: str) -> bool:
    """A quick test of a name's letters, without its spaces, which most names fail."""
    return bool(_SIGN.search(letters.lower()))


def hints(stem: str, title: str) -> tuple[str, str]:
    """Return the sort and the part that a name gives, such as Đáp án and Tuần 3, unless the title has them."""
    sort = part = ""
    key = fold(title)
    for part_word, number, sort_word in reversed(_HINT.findall(readable(stem).lower())):
        word = _SPELLINGS[(part_word or sort_word).replace(" ", "")]
        if sort_word and fold(word) not in key:
            sort = word
        elif part_word and not _NUMBERED.search(title.lower()) and not re.search(rf"\b0?{number}\b", key):
            part = f"{word} {number}"
    return sort, part
