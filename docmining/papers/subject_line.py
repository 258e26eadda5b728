"""Join the lines that a heading runs over, and write a paper's subject (trích yếu) from them."""

import re
from collections.abc import Sequence
from itertools import groupby

from docmining.language.casing import capitalise, is_syllable, sentence_case
from docmining.papers import cues
from docmining.papers.kinds import named_kind
from docmining.papers.tagger import Part

_WRAPPED_LINE = 110  # characters; a longer line that starts with a capital is a paragraph
_SHORT_LINE = 20  # and so is one that is this much longer than twice the line above, which had room for it
_FIRST_WORDS = 25  # characters
_MOSTLY = 0.6  # of a line's letters in capitals
_FULL_WIDTH, _INDENTED = 0.6, 0.016  # of the page's width: a paragraph's first line, and how far off centre it stands
COLUMN_END = 0.58  # of the page's width; the left column of a letterhead ends before it
_MARGIN = 0.2  # of the page's width; a line that keeps within it is a stamp's

_BY_WHOM = re.compile(r"(?:lien (?:tich|bo) )?cua (?:(?! ve ).)*")  # Nghị định của Chính phủ, with its subject to come
_LABEL = re.compile(r"(?!Về )[^:\d]{1,30}:")
_SECTION = re.compile(r"(?:chuong|phan|muc) (?:[ivx]+|\d+|[a-d])\b(?: ?[.:]|$)")
_DECIDER = cues.Cue("""
    chính phủ$|quốc hội|thủ tướng|ủy ban (?:nhân dân|thường vụ)|hội đồng|ubnd|hđnd
    |ban (?:chấp hành|thường vụ|giám đốc)""")
_OPENS_SENTENCE = re.compile(r"(?:thuc hien|de|nham|ngay|theo|trong|thoi gian|vua qua|sang|chieu|tren co so)\b.*,")
_CITES_FIRST = re.compile(r"(?:Thực hiện |Triển khai |Theo )?(?:\w+ ){1,4}số:? ?\d+ ?[/-]")
_FOOTNOTE_MARK = re.compile(r"(?:(?<=[a-zà-ỹ]{2})\d\d?|\[\d+\]| ?\(\d?\))$")


def heading_parts(parts: Sequence[Part], start: int, is_letter: bool) -> list[Part]:
    """Return the part that names a paper's kind, or starts a letter's subject, and those that go on from it."""
    block, has_passed_motto = [parts[start]], False
    for part in parts[start + 1 :]:
        has_passed_motto = has_passed_motto or part.role == "motto"
        if part.role == "rule" and not is_letter and not _awaits_subject(block):
            break
        is_wording = part.role in ("text", "detail") and not _is_beside(block[0], part)
        if is_wording and _goes_on(block, part) and not (has_passed_motto and part.text.isupper()):
            block.append(part)
        elif is_wording or part.role in ("addressee", "body"):
            return block[:-1] if "can cu" in part.bare[:10] and _ends_with_decider(block) else block
    return block


def _is_beside(first: Part, part: Part) -> bool:
    """Whether it is in another column: the motto beside a letter's subject, or a stamp beside a heading."""
    return (part.line.left >= first.line.right > 0 and first.line.right < COLUMN_END) or is_in_margin(part)


def is_in_margin(part: Part) -> bool:
    return part.is_scanned and (part.line.right < _MARGIN or part.line.left > 1 - _MARGIN)


def _ends_with_decider(block: Sequence[Part]) -> bool:
    """Whether the last line names who decides, as the line just above a decision's "Căn cứ" does."""
    is_named = cues.HEAD.match(block[-1].bare) or cues.STATE_BODY.fullmatch(block[-1].bare)
    return len(block) > 2 and bool(is_named) and not cues.UNFINISHED.search(block[-2].key)


def tidy_subject(lines: Sequence[str], body: str) -> str | None:
    """A line of capitals is rewritten as a sentence, with the capitals that the body gives its names."""
    runs = ((is_loud, " ".join(run)) for is_loud, run in groupby(filter(None, lines), is_capitals))
    joined = " ".join(sentence_case(run, body) if is_loud else run for is_loud, run in runs)
    subject = re.sub(r"(?:[.…_] ?){3,}|…+", "…", joined.replace(" Về việc", " về việc")).strip(" .,;:*-–_")
    subject = re.sub(r"^V(?: ?/ ?[/vV]?|[il]?v|y) ", "V/v ", subject.replace(" :", ":"))
    first = subject.partition(" ")[0]
    if first.isupper() and not first.isascii() and is_syllable(first):  # old fonts mix their cases
        subject = first.lower() + subject[len(first) :]
    if subject[:1] + subject[-1:] in ("()", "“”", '""') and not re.search('[()“”"]', subject[1:-1]):
        subject = subject[1:-1].strip()
    return capitalise(_FOOTNOTE_MARK.sub("", subject)) if cues.WORD.search(subject.removeprefix("Về việc")) else None


def is_capitals(line: str) -> bool:
    """Mostly so, or for its first words: a name that was pasted into such a line may have kept its small letters."""
    words = "".join(word for word in line.split() if "/" not in word)  # a symbol is in capitals in any line
    is_mostly = sum(map(str.isupper, words)) > _MOSTLY * sum(map(str.isalpha, words))
    return not line[0].islower() and (is_mostly or line[:_FIRST_WORDS].isupper())


def _awaits_subject(block: Sequence[Part]) -> bool:
    """Whether it only names the kind, and perhaps whose paper it is."""
    bare = " ".join(part.bare for part in block)
    named = named_kind(bare) or cues.ABOUT.fullmatch(bare.rstrip(": "))
    rest = bare[named[1] :] if isinstance(named, tuple) else "" if named else bare
    return not cues.WORD.search(rest) or bool(_BY_WHOM.fullmatch(rest.strip()))


def _goes_on(block: Sequence[Part], part: Part) -> bool:
    text, last, awaits_subject = part.text, block[-1], _awaits_subject(block)
    if text[0].islower() and part.role == "text":
        is_apart = part.follows_gap and part.line.right - part.line.left > _FULL_WIDTH and part.line.top is not None
        return awaits_subject or not (is_apart or (last.text[-1] == "." and last.text[-2:-1].islower()))
    if _SECTION.match(part.bare) or text[-1] == ":" or _is_note(part):
        return False
    if cues.ABOUT.match(part.bare):
        return len(last.text) < _WRAPPED_LINE and not cues.ABOUT.match(block[0].bare)
    is_heading = _is_set_as_heading(block, part)
    if is_heading is False or (_LABEL.match(text) and not is_heading):
        return False
    if cues.UNFINISHED.search(last.key):
        return True
    if _decides(block, part) or (last.text[-1] == "." and not awaits_subject):
        return False
    if awaits_subject:
        is_sentence = text[-1] in ".;" and (len(text) > 2 * _WRAPPED_LINE or _OPENS_SENTENCE.match(part.bare))
        is_long = len(text) > _WRAPPED_LINE or block[0].bare.startswith("giay")  # a certificate goes straight on
        has_doer = is_long and cues.names_body(part.key) and not is_capitals(text)
        return is_heading or not (is_sentence or has_doer)
    if not text[0].isupper():
        return text[0] != "(" or not part.follows_gap
    if is_heading and (is_capitals(last.text) or not is_capitals(text)):
        return True
    if is_capitals(last.text) or (is_capitals(text) and text.count(" ") > 1 and len(block) > 1 and not is_heading):
        return is_capitals(last.text) and is_capitals(text)
    is_long = len(text) > min(_WRAPPED_LINE, _SHORT_LINE + 2 * len(last.text))
    is_sentence = (text[-1] in ".;" and len(text) > len(last.text)) or _OPENS_SENTENCE.match(part.bare)
    return not (part.follows_gap or is_long or is_sentence or _CITES_FIRST.match(text))


def _is_note(part: Part) -> bool:
    """Whether it is a note such as "(Kèm theo Quyết định …)". In capitals, those words may be part of a subject."""
    return part.role == "detail" and (
        ":" in part.text or (" theo" in part.key and (part.text[0] == "(" or not is_capitals(part.text)))
    )


def _is_set_as_heading(block: Sequence[Part], part: Part) -> bool | None:
    """A heading's lines are centred and close together. The body's first is plain, indented, and runs to the margin.

    Return None where the place and the style do not tell.
    """
    line, first = part.line, block[0].line
    may_be_plain = line.text.lstrip().startswith("(") or (part.text.isupper() and not part.follows_gap)
    if len(block) > 1 and block[-1].line.is_bold and line.is_bold is False and not may_be_plain:
        return False
    if line.top is None:
        if line.right - line.left < first.right - first.left:  # in a cell of a table below it
            return False
        is_paragraph = len(part.text) > _WRAPPED_LINE or part.text[-1] in ".;"  # a short line may be centred by spaces
        if is_paragraph and first.is_centred and line.is_centred is False and not line.is_bold:
            return False
        return True if line.is_centred and line.is_bold else None
    shift, is_full = (line.left + line.right - first.left - first.right) / 2, line.right - line.left > _FULL_WIDTH
    if is_full and shift > _INDENTED and not line.is_bold:
        return False
    is_close = not part.follows_gap or _awaits_subject(block)
    return (
        True
        if is_close
        and abs(shift) <= _INDENTED
        and (line.is_bold or not is_full or (len(block) == 1 and not part.follows_gap))
        else None
    )


def _decides(block: Sequence[Part], part: Part) -> bool:
    """Whether this line names who decides, which in a decision stands under the subject and ends it."""
    if not cues.names_body(part.bare):
        return False
    if is_capitals(part.text):
        return bool(cues.HEAD.match(part.bare) or _DECIDER.match(part.bare)) or not is_capitals(block[-1].text)
    return bool(cues.STATE_BODY.fullmatch(part.bare)) if _awaits_subject(block) else part.follows_gap
