"""What a web address says by itself. Nothing here uses the network."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from urllib.parse import SplitResult, unquote, urljoin, urlsplit

from docmining.reading.timestamps import day_in

SLUG_WORDS = 5  # an address with so many words spells a headline, not the name of a section
_ID = re.compile(r"\d{5}")
_TRACKING = re.compile(r"(?i)(utm_\w+|vn_(source|medium|campaign|term|thumb)|fbclid|gclid|msclkid|zarsrc|gidzl)=")
_FEED = re.compile(r"(?i)([/.](rss2?|feed|atom)(/|\.xml|\.php)?|/sitemap[^/]*\.xml(\.gz)?)$")
_HOME = re.compile(r"(?i)(/(vi|vn|en|vi-vn|web|guest|pages|home|trang-?chu|index|default)(\.\w+)?)*/*")
_ERROR_PAGE = re.compile(r"(?i)/(404|error(-?404)?|(page-?)?not-?found|khong-tim-thay(-trang)?)(\.\w+)?/?$")
_DAY = re.compile(r"/(20\d\d/\d\d/\d\d)/")


def absolute(links: Iterable[str], base: str) -> Iterator[str]:
    """The web links among these, without what only tells the site how a reader came."""
    for link in filter(None, map(str.strip, links)):
        with suppress(ValueError):
            parts = urlsplit(urljoin(base, link))
            if parts.scheme in ("http", "https"):
                yield parts._replace(query=_query(parts), fragment="").geturl()


def identity(url: str) -> str:
    """The same for every way to write one page's address."""
    parts = _split(url)
    return f"{parts.netloc.lower().removeprefix('www.')}{unquote(parts.path).rstrip('/')}?{_query(parts)}".rstrip("?")


def fingerprint(url: str) -> bytes:
    """Stands for an address without holding its words."""
    return hashlib.sha256(identity(url).encode()).digest()


def site(url: str) -> str:
    return (_split(url).hostname or "").removeprefix("www.")


def is_on_site(url: str, other: str) -> bool:
    """A section may have a host of its own, such as thethao.example.vn."""
    shorter, longer = sorted((f".{site(url)}", f".{site(other)}"), key=len)
    return longer.endswith(shorter)


def is_home(url: str) -> bool:
    parts = _split(url)
    return _HOME.fullmatch(parts.path) is not None and not re.search(r"\d", _query(parts))


def is_error_page(url: str) -> bool:
    return _ERROR_PAGE.search(_split(url).path) is not None


def looks_like_article(url: str) -> bool:
    parts = _split(url)
    slug = max(part.count("-") + 1 for part in parts.path.split("/"))
    return slug >= SLUG_WORDS or has_id(url)


def looks_like_feed(url: str) -> bool:
    """True of sitemaps too."""
    return _FEED.search(_split(url).path) is not None


def has_id(url: str) -> bool:
    parts = _split(url)
    return _ID.search(f"{parts.path}?{_query(parts)}") is not None


def last_name(url: str) -> str:
    """The end of its path, without a suffix."""
    return unquote(_split(url).path).rstrip("/").rpartition("/")[2].partition(".")[0].lower()


def leads_elsewhere(asked: str, reached: str) -> bool:
    """Whether a redirect gave up the page that was asked for, instead of giving its new address."""
    if is_home(asked) or not (
        is_on_site(asked, reached) or looks_like_article(asked)
    ):  # a short link may lead anywhere
        return False
    name = last_name(asked)
    is_kept = name in unquote(_split(reached).path).lower() or f"{name}." in site(reached)
    return not is_kept or (bool(_query(_split(asked))) and is_home(reached))


def day(url: str) -> date | None:
    found = _DAY.search(url)
    return day_in(found[1]) if found else None


def _split(url: str) -> SplitResult:
    try:
        return urlsplit(url if "://" in url else f"//{url}")
    except ValueError:
        return SplitResult("", "", url, "", "")


def _query(parts: SplitResult) -> str:
    return "&".join(pair for pair in parts.query.split("&") if not _TRACKING.match(pair))
