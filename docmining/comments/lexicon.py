"""What is known of comments in any field: everyday aspects, words that judge, and chat spellings."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from docmining.language.normalise import fold
from docmining.language.pyvi_model import word_list
from docmining.language.wordlists import as_term, corpus_text, parse_sections, word_set

_DRAWN_OUT = re.compile(r"([^\W\d])\1+")
_SUM, _ANY_SUM = re.compile(r"\d+(k|đ|vnđ|vnd)"), "50k"  # so that one word of a topic stands for every price
_SYLLABLE = re.compile(r"\w+|[\u2600-\u27bf\U0001f300-\U0001faff]")  # or an emoji


@dataclass(frozen=True, eq=False)
class Aspect:
    """Something that people often praise or blame."""

    title: str
    field: str  # such as "Schools"
    names: tuple[str, ...]  # that a user may give it, the closest first
    sure: tuple[str, ...]  # words that show that comments raise it
    likely: tuple[str, ...]  # words with other meanings too

    @property
    def words(self) -> tuple[str, ...]:
        return self.sure + self.likely


@cache
def aspects() -> tuple[Aspect, ...]:
    found = []
    for field, _, text in (part.partition("\n") for part in corpus_text("aspects").split("\n## ")[1:]):
        for header, words in parse_sections(text):
            sure, _, likely = ",".join(words).partition("+")
            lists = re.split(r" / |\|", as_term(header)), sure.split(","), likely.split(",")
            found.append(Aspect(header.partition(" / ")[0], field, *map(_read_list, lists)))
    return tuple(found)


@cache
def aspects_by_word() -> dict[str, set[Aspect]]:
    found: dict[str, set[Aspect]] = {}
    for aspect in aspects():
        for word in aspect.words:
            found.setdefault(word, set()).add(aspect)
    return found


@cache
def listed(section: str) -> tuple[str, ...]:
    """The words of one section of opinions.txt or comment-words.txt."""
    return _read_list(_sections()[section])


@cache
def dictionary() -> frozenset[str]:
    return frozenset(as_term(",".join(word_list())).split(","))


@cache
def known_syllables() -> frozenset[str]:
    words = [*dictionary(), *(word for words in _sections().values() for word in words), corpus_text("aspects")]
    return frozenset(_SYLLABLE.findall(as_term(" ".join(words))))


@cache
def by_plain_spelling() -> dict[str, str]:
    """The listed words by how they are typed without accents. Of two alike, the one that is listed first."""
    sections = "negation", "degree", "praise", "blame", "wish", "neutral", "idioms", "wholes"
    words = [word for aspect in aspects() for word in aspect.sure]
    words += [word for section in sections for word in listed(section)]
    common = word_set("stopwords-vi")
    taken = set(map(fold, common))  # toi is nearly always tôi (I), and not tồi (bad)
    return {fold(word): word for word in reversed(words) if word in common or fold(word) not in taken}


def reading(word: str) -> str:
    """Spell a typed word as comments are read, so that NV and nhân viên are one word."""
    return " ".join(read_term(as_term(word)))


def read_term(term: str) -> list[str]:
    return [syllable for written in _SYLLABLE.findall(term) for syllable in _read_syllable(written)]


def _read_list(terms: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (" ".join(read_term(term)) for term in terms))))


@lru_cache(100_000)
def _read_syllable(written: str) -> tuple[str, ...]:
    spellings = _chat_spellings()
    if _SUM.fullmatch(written):
        return (_ANY_SUM,)
    if written not in spellings and _DRAWN_OUT.search(written) and written not in known_syllables():
        short = _DRAWN_OUT.sub(r"\1", written)  # as in đẹpppp (niiice)
        written = short if short in spellings or short in known_syllables() else written
    return spellings.get(written, (written,))


@cache
def _chat_spellings() -> dict[str, tuple[str, ...]]:
    lines = (as_term(line).partition(": ") for line in corpus_text("chat-spellings").splitlines()[1:])
    return {spelling: tuple(word.split()) for word, _, spellings in lines for spelling in spellings.split(", ")}


@cache
def _sections() -> dict[str, list[str]]:
    return dict(parse_sections(corpus_text("opinions")) + parse_sections(corpus_text("comment-words")))
