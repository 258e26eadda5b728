"""A title for each document: a heading that is its own, else its file's name, else the best clause of its opening."""

import re
from collections import Counter

import numpy as np

from docmining.language.casing import capitalise
from docmining.language.normalise import fold
from docmining.papers.cues import KIND, TITLED_CHAPTER, WORD
from docmining.papers.opening import SHORT_COMMENT, is_comment
from docmining.titles.clauses import best_clauses
from docmining.titles.file_names import has_part, is_telling, part_of, readable, stem_of, telling_words
from docmining.titles.name_titles import Names
from docmining.titles.openings import below_heads, first_section, numbered_starts
from docmining.values.documents import Document
from docmining.vectors.corpus import Corpus

_MANY = 3  # documents; a line that this many share does not tell them apart
_MOST_FIGURES = 0.2  # of a clause's pieces, that are numbers, codes and signs
_BARE_CHARACTERS = 40  # no longer heading is just a kind or a number
_ASIDE = re.compile(r"^\(.*\)$|\w@\w|://|\d[:/]\d\d|\?$")  # a gloss, an address, a time, a date or a question


def title_documents(corpus: Corpus) -> list[str]:
    """Return a title for each document. None is empty: a document without words goes by its name."""
    entries, uses, names = corpus.entries, _heading_uses(corpus), Names(corpus)
    is_bare = [bool(entry.heading and _is_bare(entry.heading, entry)) for entry in entries]
    titles = [_title(entry, is_bare[row], uses, names, row) for row, entry in enumerate(entries)]
    lacking = [
        row
        for row, (title, entry) in enumerate(zip(titles, entries, strict=True))
        if not title or (is_bare[row] and title == entry.heading)
    ]
    bodies = below_heads(corpus.select(np.array(lacking, int)))
    starts = numbered_starts(bodies)
    for at, (row, clause) in enumerate(zip(lacking, best_clauses(bodies), strict=True)):
        kind = titles[row]
        if entries[row].prominent and not entries[row].heading:
            kind, clause = kind or f"Bảng {stem_of(entries[row])}".strip(), ", ".join(entries[row].prominent)
        elif at in starts and entries[row].origin:
            clause = first_section(starts[at]) or clause
        if not names.is_serial(row) and _is_figures(clause):
            clause = names.spelt(row) or clause
        titles[row] = _joined(kind, clause) or entries[row].name
    return _told_apart(titles, corpus, names)


def _told_apart(titles: list[str], corpus: Corpus, names: Names) -> list[str]:
    """Add what a file's name says, where a title alone could be another file's: its part of a series, or all of it."""
    lengths = (corpus.ends - corpus.starts).tolist()
    bearers = Counter(title for title, _ in set(zip(titles, lengths, strict=True)))  # copies count once
    shared = {(title, readable(stem)) for title, stem in zip(titles, names.stems, strict=True) if bearers[title] > 1}
    namings = Counter(title for title, _ in shared)
    for row, (title, stem, entry) in enumerate(zip(titles, names.stems, corpus.entries, strict=True)):
        if not (stem and entry.origin) or (_is_stated(entry) and (entry.record.number or bearers[title] < _MANY)):
            continue
        if (part := part_of(stem)) and not has_part(title, part):
            is_said = telling_words(folder := names.folder(row)) <= telling_words(title)
            titles[row] = f"{part}: {title}" if is_said else f"{folder}, {part}: {title}"
        elif namings[title] > 1 and (name := names.spelt(row)) and telling_words(name) - telling_words(title):
            titles[row] = f"{title} ({name})"
    return titles


def _joined(kind: str, clause: str) -> str:
    if not kind or fold(clause).startswith(f"{fold(kind)} "):
        return clause
    return kind if fold(clause) in fold(kind) else f"{kind}: {clause}"


def _heading_uses(corpus: Corpus) -> Counter[str]:
    """How many documents offer each line as a heading. Copies, which have one length or one number, count once."""
    offers = {
        (line.lower(), entry.record.number or length)
        for entry, length in zip(corpus.entries, (corpus.ends - corpus.starts).tolist(), strict=True)
        if entry.heading
        for line in (entry.heading, *entry.prominent)
    }
    return Counter(line for line, _ in offers)


def _title(entry: Document, is_bare: bool, uses: Counter[str], names: Names, row: int) -> str:
    heading, record = entry.heading, entry.record
    if not heading or _is_stray(heading, entry):
        return _whole(entry.text) if is_comment(entry) else names.title(row)
    sharing = uses[heading.lower()]
    is_own = sharing < _MANY and not is_bare
    if is_own and _is_stated(entry):
        return heading
    if not is_own and record.kind and record.number:
        return f"{heading} số {record.number}"
    own = [line for line in entry.prominent if uses[line.lower()] < max(sharing / 2, _MANY) and not _ASIDE.search(line)]
    telling = [line for line in own if not _is_bare(line, entry)]
    line = names.agreeing(row, [heading] * is_own + telling)
    if is_own and line in (None, heading):
        return line or names.instead_of(row, heading) or heading
    if not line and not is_own and telling:
        line = telling[0]
    line = line or names.title(row, heading, is_bare)
    if not line:  # even a bare line, such as Bài 1: Giới thiệu, tells it from the others
        return " - ".join([heading, *own[:1]])
    is_kind = KIND.match(heading.lower()) and not KIND.match(line.lower()) and not TITLED_CHAPTER.match(line.lower())
    return _joined(heading, line) if is_kind or (is_bare and line in own) else line


def _is_figures(clause: str) -> bool:
    """Whether it is a run of a table's cells or a formula, which names nothing."""
    pieces = clause.split()
    return len(pieces) - len(WORD.findall(clause)) >= max(_MANY, _MOST_FIGURES * len(pieces))


def _is_stated(entry: Document) -> bool:
    return entry.record.is_paper or entry.fields is not None  # pages and e-mails have fields


def _is_stray(heading: str, entry: Document) -> bool:
    """One word is mostly a column's name or a logo, unless the file's name has it too."""
    is_lone = " " not in heading and entry.origin and not _is_stated(entry)
    return bool(is_lone) and not KIND.match(heading.lower()) and fold(heading) not in fold(entry.name)


def _whole(comment: str) -> str:
    """A comment is never cut down to one of its clauses, which could turn a complaint into praise."""
    line = re.sub(r"(?<=\w)\s*\n\s*", ". ", comment.strip())
    line = " ".join(line.split()).rstrip(".,;: ")
    line = line if len(line) <= SHORT_COMMENT else line[:SHORT_COMMENT].rsplit(" ", 1)[0].rstrip(".,;: ") + "…"
    return line and capitalise(line)


def _is_bare(heading: str, entry: Document) -> bool:
    """Whether it gives just a kind or a number, as Giấy mời and Bài tập chương 1 do."""
    if len(heading) > _BARE_CHARACTERS:
        return False
    return heading == entry.record.kind or bool(KIND.fullmatch(heading.lower())) or not is_telling(heading)
