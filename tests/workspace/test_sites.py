import random

import pytest
from reading.servers import names, reply, serve
from workspace.driving import add, by_name, give, work

from docmining.errors import DocminingError
from docmining.values.progress import no_progress
from docmining.workspace import erasing
from docmining.workspace.adding import sites
from docmining.workspace.database import jobs
from docmining.workspace.queries import browsing
from docmining.workspace.running import tasks

__all__ = ["names", "serve"]

MAINTENANCE = reply(
    "<html><body><p>Trang đang được bảo trì, xin quay lại sau.</p></body></html>".encode(), content_type="text/html"
)


def feed(paths, guids=(), next_page=None):
    guids = dict(zip(paths, guids, strict=False))
    items = "".join(f"<item><link>{path}</link><guid>{guids.get(path, '')}</guid></item>" for path in paths)
    more = f'<link rel="next" href="{next_page}"/>' if next_page else ""
    return reply(f'<?xml version="1.0"?><rss><channel><link>/</link>{more}{items}</channel></rss>'.encode())


def articles(count):
    """Model-written."""
    return {
        f"/tin/{number}": reply(f"Giá lúa ở huyện số {number} tăng mạnh sau mưa".encode()) for number in range(count)
    }


def refreshed(workspace, collection):
    sites.refresh(collection)
    work(workspace, collection)
    return {link.rpartition("/")[2]: why.code for link, why in sites.failures(collection).items()}


def test_refreshing_fetches_only_what_is_new(workspace, create, texts, serve):
    pages = {f"/tin/{name}": reply(text.encode()) for name, text in list(texts.items())[::12]}
    paths = list(pages)
    site = serve(pages | {"/rss": feed(paths[:5])})
    collection = add(workspace, create(), links=[f"{site.url}/rss", site.url + paths[-1]])
    assert (sites.followed(collection), collection.size()) == ([f"{site.url}/rss"], 6)
    erasing.remove(collection, [by_name(collection)[site.url + paths[0]].id])
    work(workspace, collection)

    site.routes["/rss"] = feed(paths[:7])
    site.requests.clear()
    job = sites.refresh(collection)
    work(workspace, collection)
    assert {path for path in site.paths() if path in pages} == set(paths[5:7])
    assert (browsing.added_by(collection, job).added, collection.size()) == (2, 7)

    add(workspace, collection, links=[site.url + paths[-1]])
    assert (collection.size(), collection["unchanged"], len(sites.followed(collection))) == (7, 1, 1)


def test_a_feed_is_followed_whatever_one_reading_gave(workspace, create, serve):
    paths = list(pages := articles(103))
    site = serve(pages | {"/moi": feed(paths[2:]), "/tin.rss": MAINTENANCE})
    collection = add(workspace, create(), links=(links := [f"{site.url}/moi", f"{site.url}/tin.rss"]))
    assert (sites.followed(collection), collection.size()) == (links, 100)
    site.routes |= {"/moi": MAINTENANCE, "/tin.rss": reply(status=403)}
    assert refreshed(workspace, collection) == {"moi": "not_a_list", "tin.rss": "page_refused"}
    site.routes |= {"/moi": feed(paths[1:]), "/tin.rss": feed(paths[:1])}
    assert (refreshed(workspace, collection), collection.size()) == ({}, 102)

    sites.stop_following(collection, links[0])
    site.requests.clear()
    assert (refreshed(workspace, collection), "/moi" in site.paths(), collection.size()) == ({}, False, 102)


def test_a_feed_that_is_down_at_first_is_read_by_refresh_and_goes_with_a_discarded_upload(workspace, create, serve):
    site = serve(articles(3))
    kept, discarded = create(), create()
    for collection in kept, discarded:
        job = give(workspace, collection, links=[f"{site.url}/rss"])
        with pytest.raises(DocminingError) as failure:
            work(workspace, collection)
        jobs.stop(collection, job, failure.value.message)
    jobs.discard(discarded, job)
    site.routes["/rss"] = feed(articles(3))
    assert (refreshed(workspace, kept), kept.size(), jobs.unfinished(kept)) == ({}, 3, [])
    assert sites.followed(discarded) == []


def test_an_article_is_known_by_its_guid_or_its_bare_address(workspace, create, serve):
    site = serve(articles(6) | {"/rss": feed(["/tin/0", "/tin/1"], "ab")})
    collection = add(workspace, create(), links=[f"{site.url}/rss", f"{site.url}/tin/2?utm_source=zalo"])
    erasing.remove(collection, [by_name(collection)[f"{site.url}/tin/1"].id])
    site.routes["/rss"] = feed(["/tin/0?v=2", "/tin/1?v=2", "/tin/2?fbclid=1", "/tin/3", "/tin/4"], "abcdd")
    refreshed(workspace, collection)
    assert {name.rpartition("/")[2][0] for name in by_name(collection)} == set("0234")
    assert collection.size() == 4


def test_a_feed_that_has_moved_on_says_that_articles_may_be_missing(workspace, create, serve):
    paths = list(pages := articles(6))
    site = serve(pages | {"/rss": feed(paths[:2])})
    collection = add(workspace, create(), links=[f"{site.url}/rss"])
    site.routes["/rss"] = feed(paths[4:])
    assert (refreshed(workspace, collection), collection.size()) == ({"rss": "list_gap"}, 4)


@pytest.mark.parametrize("seed", range(3))
def test_a_feed_that_fails_at_random_loses_no_article(workspace, create, serve, seed):
    chance, pages, site = random.Random(seed), articles(200), serve({})
    page_size, asked, count = 4, 2, 12

    def publish(share_that_fails):
        paths = list(pages)[:count][::-1]
        routes = {path: pages[path] for path in paths}
        for at in range(0, count, page_size):
            following = at + page_size < count and f"/rss?from={at + page_size}"
            routes[f"/rss?from={at}"] = feed(paths[at : at + page_size], next_page=following)
        for path in routes:
            if chance.random() < share_that_fails:
                routes[path] = chance.choice([reply(status=403), reply(status=404), *[MAINTENANCE] * ("rss" in path)])
        site.routes = routes

    def give_up(stage, *counts):
        if stage not in ("reading", "recognising"):
            raise InterruptedError

    publish(0)
    collection = add(workspace, create(), links=[f"{site.url}/rss?from=0"], most_articles=asked)
    first = count - asked
    for _ in range(8):
        count += chance.randrange(10)
        publish(0.3)
        job = sites.refresh(collection)
        try:
            jobs.claim(collection)
            tasks.carry_out(workspace, collection, job, True, chance.choice([no_progress, no_progress, give_up]))
        except InterruptedError:
            jobs.stop(collection, job)
            if chance.random() < 0.5:
                jobs.discard(collection, job)
                work(workspace, collection)
    publish(0)
    assert (refreshed(workspace, collection), browsing.count_skipped(collection)) == ({}, 0)
    read = sorted(int(name.rpartition("/")[2]) for name in by_name(collection))
    assert [number for number in read if number >= first] == list(range(first, count))
    assert read[0] > first - 2 * page_size  # and it does not go back through the whole site


def test_a_long_feed_that_schema_2_did_not_follow_is_followed(workspace, create, serve):
    site = serve(articles(101) | {"/moi": feed(articles(101))})
    collection = add(workspace, create(), links=[f"{site.url}/moi"])
    collection.run("DELETE FROM sites")
    sites.follow_long_feeds(collection)
    assert (sites.followed(collection), refreshed(workspace, collection)) == ([f"{site.url}/moi"], {})
