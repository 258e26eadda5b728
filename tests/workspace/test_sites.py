from reading.servers import names, reply, serve
from workspace.driving import add, by_name, work

from docmining.workspace import browsing, erasing, sites

__all__ = ["names", "serve"]


def feed(paths):
    items = "".join(f"<item><link>{path}</link></item>" for path in paths)
    return reply(f'<?xml version="1.0"?><rss><channel><link>/</link>{items}</channel></rss>'.encode())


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
