"""Which of the articles that a feed, a sitemap or a section page lists are wanted."""

from dataclasses import dataclass
from datetime import date

from docmining import limits
from docmining.errors import UsageError

DEFAULT_ARTICLES = 100  # a few days of a newspaper's section, read in well under a minute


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
    from docmining.reading.dates import day_in

    if day := day_in(text):
        return day
    raise UsageError("bad_day", day=text)
