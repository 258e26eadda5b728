"""The links in a list as people keep it: numbered, beside titles, or in the cells of a table."""

import re

_LINK = re.compile(r'https?://(?:(?![,;]https?://)[^\s<>"“”|])+', re.IGNORECASE)
BARE_LINK = re.compile(r"[\w-]+(\.[\w-]+)*\.[^\W\d_]{2,}(:\d+)?([/?]\S*)?")  # as typed: vnexpress.net/the-thao
# Among other words, "TP.HCM" and "a.txt" are no links.
_BARE_LINK_IN_LINE = re.compile(
    r"(?<![\w.@/-])(?:www\.[\w.-]+|[a-z\d.-]+\.(?:vn|com|net|org)(?![\w-]))(?:/[^\s<>\"]*)?"
)
_BRACKETS = {")": "(", "]": "["}


def links_in(text: str, is_table: bool = False) -> list[str]:
    """The links of a text. A line without one is given as it stands, so that it is listed as skipped."""
    lines = [line for line in map(str.strip, text.splitlines()) if not line.startswith("#")]
    if is_table:  # where a comma ends a link instead of being part of it
        from docmining.reading.tables.delimited import separated_rows

        lines = ["\t".join(row).strip() for row in separated_rows(iter(lines))]
    lines = [line.replace("](", "] (") for line in lines if line]  # Markdown
    found = (_LINK.findall(line) or _BARE_LINK_IN_LINE.findall(line) or [line] for line in lines)
    return [_without_punctuation(link) or link for links in found for link in links]


def _without_punctuation(link: str) -> str:
    link = link.rstrip(".,;:!?'’»…")
    for closing, opening in _BRACKETS.items():
        if link.endswith(closing) and link.count(closing) > link.count(opening):
            return link[:-1].rstrip(".,;")
    return link
