"""Which links the user wants: those in a typed list, and which articles of a feed, a sitemap or a section page."""

import re
from dataclasses import dataclass
from datetime import date

from docmining import limits
from docmining.errors import UsageError

DEFAULT_ARTICLES = 100  # a few days of a newspaper's section, read in well under a minute

_LINK = re.compile(r'https?://(?:(?![,;]https?://)[^\s<>"“”|])+', re.IGNORECASE)
BARE_LINK = re.compile(r"[\w-]+(\.[\w-]+)*\.[^\W\d_]{2,}(:\d+)?([/?]\S*)?")  # as typed: vnexpress.net/the-thao
# Among other words, "TP.HCM" and "a.txt" are no links.
_BARE_LINK_IN_LINE = re.compile(
    r"(?<![\w.@/-])(?:www\.[\w.-]+|[a-z\d.-]+\.(?:vn|com|net|org)(?![\w-]))(?:/[^\s<>\"]*)?"
)
_BRACKETS = {")": "(", "]": "["}


@dataclass(frozen=True)
class Sites:
    """A feed or a sitemap always stands for its articles. With `follow`, a section or home page does too.

    Of each, the newest `articles` are read, and none from before the day `since`.
    """

    follow: bool = False
    articles: int = DEFAULT_ARTICLES
    since: date | None = None

    def __post_init__(self) -> None:
        if isinstance(self.since, str):
            object.__setattr__(self, "since", typed_day(self.since))
        if not 1 <= self.articles <= limits.SITE_ARTICLES:
            raise UsageError("bad_article_count", most=limits.SITE_ARTICLES)

    def is_too_old(self, day: date | None) -> bool:
        return day is not None and self.since is not None and day.toordinal() < self.since.toordinal()


DEFAULT_SITES = Sites()


def typed_day(text: str) -> date:
    """A day as a user writes it: the year first, or as in Vietnam the day first."""
    from docmining.reading.timestamps import day_in

    if day := day_in(text):
        return day
    raise UsageError("bad_day", day=text)


def links_in(text: str, is_table: bool = False) -> list[str]:
    """The links of a list, which may have numbers and titles. A line without one is kept, to be listed as skipped."""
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
