"""Reading a model's reply. It is untrusted text, of which only two kinds of line count: a folder and a place."""

import re
from collections.abc import Iterator, Sequence

from docmining import limits
from docmining.errors import DocminingError
from docmining.language.normalise import clean
from docmining.language.wordlists import as_term, parse_terms
from docmining.translations import ungrouped_names
from docmining.values.arrangement import Advice, Folder

_MOST_FOLDERS, _MOST_WORDS = 300, 60
_LONGEST_TITLE, _LONGEST_DESCRIPTION = 120, 300  # characters

_KEY = r"F\d{1,3}(?:\.\d{1,3})?"
_MARKUP = re.compile(r"[*`\\]|^[\s>#|•-]+")  # what a chat page's Markdown adds to a line
_START = re.compile(r"REPLY\W{0,3}(\w+)", re.IGNORECASE)
_FOLDER = re.compile(rf"({_KEY}) ?\|(.+)", re.IGNORECASE)
_PLACE = re.compile(r"(\d{1,6})[ :.)=|>→-]{1,5}((?:F\d|none).*)", re.IGNORECASE)
_CHOICE = re.compile(rf"({_KEY}) ?(!?)", re.IGNORECASE)


def read_reply(reply: str, code: str, sample: Sequence[int]) -> Advice:
    """`code` and `sample` are those of the prompt, which numbers the sample's documents from 1."""
    if len(reply) > limits.REPLY_CHARACTERS:
        raise DocminingError("reply_too_long", most=limits.REPLY_CHARACTERS)
    lines = _own_lines(reply, code)
    folders = _folders(lines)
    filed, complaints = {}, {}
    for place in filter(None, map(_PLACE.match, lines)):
        choices = list(_choices(place[2], folders))
        if 1 <= int(place[1]) <= len(sample) and (choices or place[2].lower().startswith("none")):
            document = sample[int(place[1]) - 1]
            filed[document] = tuple(dict.fromkeys(folder for folder, _ in choices))
            complaints[document] = tuple(folder for folder, is_blamed in choices if is_blamed)
    if not filed:
        raise DocminingError("reply_unusable")
    return Advice(tuple(dict.fromkeys(folders.values())), filed, complaints)


def _own_lines(reply: str, code: str) -> list[str]:
    """Those between the last REPLY line with this code and END. A model may think aloud or start again before it."""
    lines = [" ".join(_MARKUP.sub("", line).split()) for line in clean(reply).splitlines()]
    codes = {at: start[1].lower() for at, line in enumerate(lines) if (start := _START.fullmatch(line))}
    starts = [at for at, found in codes.items() if found == code]
    if not starts:
        raise DocminingError("reply_to_other_prompt" if codes else "reply_unusable")
    lines = list(filter(None, lines[starts[-1] + 1 :]))
    # Without END the reply was cut off, and its last line may say F1 where it meant F12.
    return lines[: next((at for at, line in enumerate(lines) if line.upper() == "END"), -1)]


def _folders(lines: list[str]) -> dict[str, Folder]:
    """By key. A subfolder of an unknown folder is left out, and a name that comes twice is one folder."""
    folders: dict[str, Folder] = {}
    by_name: dict[tuple[str | None, str], Folder] = {}
    reserved = {"", *map(as_term, ungrouped_names())}
    for line in list(filter(None, map(_FOLDER.fullmatch, lines)))[:_MOST_FOLDERS]:
        key, (title, description, words, *_) = line[1].upper(), map(str.strip, [*line[2].split("|"), "", ""])
        parent = folders.get(key.partition(".")[0]) if "." in key else None
        if as_term(title) not in reserved and len(title) <= _LONGEST_TITLE and (parent or "." not in key):
            terms = tuple(word for word in parse_terms(words) if len(word) <= _LONGEST_TITLE)[:_MOST_WORDS]
            folder = Folder(title, parent.title if parent else None, description[:_LONGEST_DESCRIPTION], terms)
            folders.setdefault(key, by_name.setdefault((folder.parent, as_term(title)), folder))
    return folders


def _choices(text: str, folders: dict[str, Folder]) -> Iterator[tuple[Folder, bool]]:
    """Each known folder, and whether it is marked as blamed. An unknown subfolder counts as its folder."""
    for key, mark in _CHOICE.findall(text.upper()):
        if folder := folders.get(key) or folders.get(key.partition(".")[0]):
            yield folder, bool(mark)
