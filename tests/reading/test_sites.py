"""Feeds, sitemaps and section pages, on the test's own servers."""

import gzip
import json
from datetime import date

import pytest
from reading.made import LINES, outcomes
from reading.servers import PRIVATE, PUBLIC, fetched, redirect, reply

from docmining.errors import UsageError
from docmining.reading import Sites, read_links
from docmining.reading.links import link_listing
from docmining.reading.timestamps import day_in

DAYS = range(12, 0, -1)  # one article on each of these days of March 2024


def headline(day):
    return f"Giá lúa ở huyện số {day} tăng mạnh sau mưa"


def path(day):
    return f"/tin/gia-lua-tang-manh-sau-mua-{day}.html"


def html(title, body, head=""):
    markup = f'<html><head><title>{title}</title>{head}</head><body><nav><a href="/">Trang chủ</a></nav>{body}</body>'
    return reply(markup.encode(), content_type="text/html")


def article(day, dated=True):
    stamp = f'<meta property="article:published_time" content="2024-03-{day:02}T08:00:00+07:00">' * dated
    paragraphs = "".join(f"<p>{line}</p>" for line in LINES[1:])
    return html(headline(day), f"<article><h1>{headline(day)}</h1>{paragraphs}</article>", stamp)


def section(days, more="", head=""):
    teasers = "".join(f'<h3><a href="{path(day)}#binh-luan">{headline(day)}</a></h3>' for day in days)
    return html("Nông nghiệp", teasers + more, head)


def rss(days):
    items = (
        f"<item><link>{path(day)}?utm_source=rss&utm_id=a</link><pubDate>{day} Mar 2024 08:00 +0700</pubDate></item>"
        for day in days
    )
    return reply(f'\n<?xml version="1.0"?><rss><channel><link>/</link>{"".join(items)}</channel></rss>'.encode())


def atom(days):
    entries = (
        f'<entry><link rel="replies" href="/c"/><link href="{path(day)}"/><updated>2024-03-{day:02}</updated></entry>'
        for day in days
    )
    return reply(f'<feed xmlns="http://www.w3.org/2005/Atom">{"".join(entries)}</feed>'.encode())


def sitemap(root, kind, places):
    body = "".join(f"<{kind}><loc>{place}</loc><lastmod>2024-03-{day:02}</lastmod></{kind}>" for place, day in places)
    return reply(gzip.compress(f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{body}</{root}>'.encode()))


def urlset(days):
    return sitemap("urlset", "url", [("/", 30), ("/tin/", 30), *((path(day), day) for day in days)])


@pytest.fixture
def site(serve):
    elsewhere = '<aside><a href="/xem-nhieu-nhat-tuan-nay-tren-bao.html">Bài được xem nhiều nhất tuần này</a></aside>'
    return serve(
        {
            **{path(day): article(day) for day in range(1, 14)},
            "/rss": rss(DAYS),
            "/atom": atom(reversed(DAYS)),
            "/sitemap.xml": sitemap("sitemapindex", "sitemap", [("/old.gz", 6), ("/new.gz", 12), ("/tags.xml", 30)]),
            "/old.gz": urlset(DAYS[6:]),
            "/new.gz": urlset(DAYS[:6]),
            "/tin": section(DAYS[:6], f'{elsewhere}<a href="/tin?page=2">2</a>'),
            "/tin?page=2": section(DAYS[6:], '<a href="/tin">1</a>'),
            "/": html("Báo Quê", "<div id=app></div>"),
            "/robots.txt": reply(b"Sitemap: /sitemap.xml"),
        }
    )


def named(site, days):
    return [site.url + path(day) for day in days]


@pytest.mark.parametrize("start", ["/rss", "/atom", "/sitemap.xml", "/tin", "/"])
@pytest.mark.parametrize(
    ("wanted", "days"), [({}, DAYS), ({"articles": 3}, DAYS[:3]), ({"since": date(2024, 3, 5)}, DAYS[:8])]
)
def test_the_newest_articles_are_read(site, start, wanted, days):
    sites = Sites(follow=start in ("/tin", "/"), **wanted)
    documents = list(read_links(site.url + start, sites=sites))
    assert [(one.name, one.heading, one.fields) for one in documents] == [
        (site.url + path(day), headline(day), {"date": f"2024-03-{day:02}", "site": "news.test"}) for day in days
    ]
    if "articles" in wanted:
        assert {"/old.gz", "/tin?page=2", path(9)}.isdisjoint(site.paths())


@pytest.mark.parametrize("order", [DAYS, DAYS[::-1]], ids=["newest first", "oldest first"])
def test_the_parts_of_a_sitemap_need_no_days(site, order):
    parts = "".join(f"<sitemap><loc>/part-{day}</loc></sitemap>" for day in order)
    site.routes |= {f"/part-{day}": urlset([day]) for day in DAYS}
    site.routes["/parts"] = reply(f"<sitemapindex>{parts}</sitemapindex>".encode())
    assert list(outcomes(read_links(f"{site.url}/parts", sites=Sites(articles=2)))) == named(site, DAYS[:2])
    assert ("/part-1" in site.paths()) == (order[0] == 1)


def test_a_section_is_followed_only_if_asked_and_an_article_never(site):
    assert list(outcomes(read_links(f"{site.url}/tin"))) == [f"{site.url}/tin"]
    assert list(outcomes(read_links(named(site, [3]), sites=Sites(follow=True)))) == named(site, [3])


def test_reading_again_fetches_only_what_is_new(site):
    given = [f"{site.url}/rss", f"{site.url}/atom", *named(site, [1])]
    known = list(outcomes(read_links(given)))
    assert sorted(known) == sorted(named(site, DAYS))
    site.routes["/rss"] = rss([13, *DAYS])
    site.requests.clear()
    assert list(outcomes(read_links(given, known=known))) == named(site, [13])
    assert sorted(site.paths()) == ["/atom", "/robots.txt", "/rss", path(13)]
    assert not list(read_links(given, known=known + named(site, [13])))


def test_a_list_says_why_it_gave_nothing_or_less(site, monkeypatch):
    site.routes |= {"/none": rss([]), "/old.gz": reply(status=403)}
    assert fetched(f"{site.url}/none") == ["nothing_listed"]
    assert fetched(f"{site.url}/sitemap.xml")[6:] == ["list_in_part"]
    late = Sites(follow=True, since="1/1/2025")
    assert set(outcomes(read_links([f"{site.url}/rss", f"{site.url}/tin"], sites=late)).values()) == {"nothing_since"}
    monkeypatch.setattr(link_listing, "DEFAULT_ARTICLES", 2)
    assert outcomes(read_links(f"{site.url}/rss", sites=Sites(articles=2)))[f"{site.url}/rss"] == "more_listed"
    with pytest.raises(UsageError, match="between 1 and"):
        Sites(articles=0)


def test_listed_articles_stay_within_robots_txt_and_off_private_addresses(serve):
    office = serve({"/": reply(b"minutes")}, PRIVATE)
    feed = f"<rss><item><link>{office.url}/</link></item><item><link>/kin</link></item></rss>"
    site = serve({"/rss": reply(feed.encode()), "/robots.txt": reply(b"User-agent: *\nDisallow: /kin")})
    assert fetched(f"{site.url}/rss", allow_private=True) == ["private_address", "robots_forbid"]
    assert office.requests == []


def test_a_page_that_cannot_be_parsed_costs_only_itself(site):
    site.routes[path(12)] = site.routes["/tin"] = reply(b"<!-- ", content_type="text/html")
    found = outcomes(read_links([f"{site.url}/tin", f"{site.url}/rss"], sites=Sites(follow=True, since="11/3/2024")))
    assert list(found) == [f"{site.url}/tin", *named(site, [12, 11])]
    assert found[site.url + path(11)].startswith(headline(11))


def test_an_undated_article_takes_its_feeds_day(site):
    site.routes[path(12)] = article(12, dated=False)
    [document] = read_links(f"{site.url}/rss", sites=Sites(articles=1))
    assert document.fields["date"] == "2024-03-12"


def test_a_dead_article_is_gone_and_a_moved_one_is_read(site):
    dead = [redirect("/"), redirect("/tin"), redirect("/404.html"), html("Báo Quê", "<p>Bài viết không tồn tại.</p>")]
    site.routes |= {path(day): page for day, page in enumerate([*dead, redirect(path(9))], 1)}
    site.routes |= {"/muc/tin.htm": redirect("/tin"), "/404.html": section(DAYS)}
    *gone, moved, renamed = fetched(*named(site, range(1, 6)), f"{site.url}/muc/tin.htm")
    assert gone == ["page_gone"] * 4
    assert moved.startswith(headline(9))
    assert renamed.startswith("Nông nghiệp")
    assert outcomes(read_links(named(site, [2]), sites=Sites(follow=True))) == {site.url + path(2): "page_gone"}


def test_the_commands_follow_a_section(site, run):
    link = f"http://{PUBLIC}:{site.server_port}/tin"
    done = run("categorise", link, "--follow", "--articles", "9", "--since", "6/3/2024", "--out", "-")
    assert [one["name"].rpartition("-")[2] for one in json.loads(done.stdout)["documents"]] == [
        f"{day}.html" for day in DAYS[:7]
    ]


@pytest.mark.parametrize(
    "stamp",
    ["2024-03-05T23:30:00+07:00", "2024-03-04T18:00:00Z", "Mon, 04 Mar 2024 18:00:00 GMT", "Thứ ba, 5/3/2024, 08:00"],
)
def test_a_time_stamp_gives_the_day_in_vietnam(stamp):
    assert day_in(stamp) == date(2024, 3, 5)


@pytest.mark.parametrize("stamp", ["", "0001-01-01T00:00:00", "3/5/2024 8:00:00 AM", "31/2/2024"])
def test_a_doubtful_time_stamp_gives_no_day(stamp):
    assert day_in(stamp) is None
