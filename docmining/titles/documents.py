"""A title for each document: a heading that is its own, else its file's name, else the best clause of its opening."""

import re
from collections import Counter
from itertools import permutations

import numpy as np

from docmining.language.casing import capitalise
from docmining.language.normalise import fold
from docmining.papers.cues import KIND, TITLED_CHAPTER
from docmining.papers.opening import SHORT_COMMENT, is_comment
from docmining.titles.clauses import best_clauses
from docmining.titles.file_names import chapter_number, is_telling, stem_of, telling_words
from docmining.titles.named_files import MANY, Names
from docmining.titles.openings import below_heads, first_section, numbered_starts, sort_of_list
from docmining.values.documents import Document
from docmining.vectors.corpus import Corpus

_BARE_CHARACTERS = 40  # no longer heading is just a kind or a number
_SLIGHT_SYLLABLES = 3  # a heading no longer than this may be a section's
_BROAD_SYLLABLES = 4  # a kind and a field, as Báo cáo tài chính is, which fits many documents


def title_documents(corpus: Corpus) -> list[str]:
    """Return a title for each document. None is empty: a document without words goes by its name."""
    entries, uses, names = corpus.entries, _heading_uses(corpus), Names(corpus)
    is_bare = [bool(entry.heading and _is_bare(entry.heading, entry)) for entry in entries]
    titles = [_title(entry, is_bare[row], uses, names, row) for row, entry in enumerate(entries)]
    lacking = [
        row
        for row, (title, entry) in enumerate(zip(titles, entries, strict=True))
        if not title or (is_bare[row] if title == entry.heading else entry.heading and _is_bare(title, entry))
    ]
    bodies = below_heads(corpus.select(np.array(lacking, int)))
    starts = numbered_starts(bodies)
    for at, (row, clause) in enumerate(zip(lacking, best_clauses(bodies), strict=True)):
        kind = titles[row] or names.kind(row) or names.hints(row, clause)[0]
        if entries[row].prominent and not entries[row].heading:
            kind, clause = kind or f"Bảng {stem_of(entries[row])}".strip(), ", ".join(entries[row].prominent)
        elif at in starts and entries[row].origin:
            kind, clause = kind or sort_of_list(starts[at]), first_section(starts[at]) or clause
        titles[row] = _joined(kind, clause) or entries[row].name
    for row in names.hinting:
        if not _is_stated(entries[row]) and (hints := ", ".join(filter(None, names.hints(row, titles[row])))):
            titles[row] += f" ({hints})"
    return titles


def _joined(kind: str, clause: str) -> str:
    if not kind or fold(clause).startswith(f"{fold(kind)} "):
        return clause
    return kind if fold(clause) in fold(kind) else f"{kind}: {clause}"


def _heading_uses(corpus: Corpus) -> Counter[str]:
    """How many documents offer each line as a heading. Copies, which have one length or one number, count once."""
    offers = {
        (part.lower(), entry.record.number or length)
        for entry, length in zip(corpus.entries, (corpus.ends - corpus.starts).tolist(), strict=True)
        if entry.heading
        for line in (entry.heading, *entry.prominent)
        for part in (line, line.partition(" - ")[0])  # a course's name may stand before the lesson's
    }
    return Counter(line for line, _ in offers)


def _title(entry: Document, is_bare: bool, uses: Counter[str], names: Names, row: int) -> str:
    heading, record = entry.heading, entry.record
    if not heading:
        return _whole(entry.text) if is_comment(entry) else names.title(row, "", is_bare=True) or ""
    sharing = uses[heading.lower()]
    own = [line for line in entry.prominent if uses[line.lower()] < max(sharing / 2, MANY)]
    if sharing < MANY and not is_bare:
        return heading if _is_stated(entry) or not names.stems[row] else _agreeing_with_name(heading, own, names, row)
    if record.kind and record.number:
        return f"{heading} số {record.number}"
    if own and not _is_bare(own[0], entry):
        return f"{heading}: {own[0]}" if is_bare else own[0]
    if name := names.title(row, heading, is_bare):
        return name if is_bare or not KIND.match(heading.lower()) or KIND.match(name.lower()) else f"{heading}: {name}"
    return " - ".join([heading, *own[:1]])  # even a bare line, such as Bài 1: Giới thiệu, tells it from the others


def _is_stated(entry: Document) -> bool:
    return entry.record.is_paper or entry.fields is not None  # pages and e-mails have fields


def _agreeing_with_name(heading: str, others: list[str], names: Names, row: int) -> str:
    """The name that its owner gave a file tells its title from a slogan, a preface or a first question above that."""
    is_slight = not heading.isupper() and (heading.count(" ") < _SLIGHT_SYLLABLES or heading.endswith("?"))
    if others and (chapter := names.chapter(row)) and not TITLED_CHAPTER.match(heading.lower()):
        heading = next((line for line in others if chapter_number(line) == chapter), heading)
    is_broad = heading.count(" ") < _BROAD_SYLLABLES and heading[-1] != ")" and KIND.match(heading.lower())
    named = names.words(row) if others or is_slight or is_broad else set()
    if not named or _bears_out(heading, named, wholly=heading.endswith("?") or bool(is_broad)):
        return heading
    for line in others:
        if _bears_out(line, named) and not line.endswith("?"):
            return f"{heading}: {line}" if KIND.match(heading.lower()) and not KIND.match(line.lower()) else line
    if is_broad and (rest := names.beyond(row, heading)):
        return f"{heading} ({rest})"
    is_named = is_slight and len(named) > 1 and not TITLED_CHAPTER.match(heading.lower())
    return (is_named and names.title(row, heading, is_bare=heading.endswith("?"))) or heading


def _bears_out(line: str, named: set[str], wholly: bool = False) -> bool:
    """Whether a line has half or all of a name's words. It may write two of them as one, as in Map Box."""
    words = telling_words(line)
    found = named & words | {part for pair in permutations(named, 2) if "".join(pair) in words for part in pair}
    return len(found) == len(named) if wholly else 2 * len(found) >= len(named)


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
