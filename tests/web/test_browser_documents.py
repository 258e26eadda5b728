"""What the pages show of documents."""

import html

from playwright.sync_api import expect
from web.browsing import follow, press, write


def test_a_hit_deep_in_a_long_document_is_brought_into_view(visit, server):
    lines = [f"Điều {number}. Các bên thực hiện đúng hợp đồng đã ký." for number in range(2000)]
    lines[1200] = "Tranh chấp do trọng tài giải quyết."
    url = server.run("/collections", texts=["\n".join(lines)])
    page = visit(url)
    page.goto(f"{url}/search?q=trong tai")
    page.locator(".hits .title").click()
    expect(page.locator(".pager")).to_contain_text("Page 2 of 3")
    expect(page.locator("mark")).to_be_in_viewport()
    assert page.locator(".text p").first.inner_text() in lines


def test_adding_reports_duplicates_and_they_can_be_removed_at_once(visit, server, url, few, tmp_path):
    again = write(
        tmp_path, {"a.txt": few["nau-an/nau-an-01.txt"], "b.txt": few["bong-da/bong-da-01.txt"], "c.txt": b""}
    )
    page = visit(f"{url}/add")
    page.get_by_label("Choose files").set_input_files(sorted(again.glob("*.txt")))
    press(page, "Add to the collection")
    expect(page.locator(".toast")).to_have_text("Added 2 documents. 2 are duplicates. 1 item was skipped.")
    follow(page, "See all")
    page.get_by_label("Select the duplicates").check()
    press(page, "Remove")
    expect(page.locator("dialog[open]")).to_contain_text("Selected: 2")
    press(page, "Remove for good")
    expect(page.locator(".nothing")).to_have_text("There are no duplicates.")
    assert server.documents(url).keys() == few.keys()


def contract(number, buyer):
    terms = [f"Điều {n}. Hai bên cam kết thực hiện đúng điều khoản thứ {n} của hợp đồng mua bán." for n in range(1, 30)]
    return "\n".join([f"Hợp đồng số {number}", f"Bên mua: {buyer}.", *terms]).encode()


def test_every_copy_is_listed_and_versions_show_what_differs(visit, server, few):
    copies = {f"z{number:02}.txt": few["nau-an/nau-an-01.txt"] for number in range(23)}
    contracts = {"hd-1.txt": contract(17, "Công ty An Phú"), "hd-2.txt": contract(18, "Công ty An Phú")}
    url = server.run("/collections", few | copies | contracts, k=4)
    server.post(f"{url}/move", documents=[server.documents(url)["z22.txt"]["id"]], group="new", title="Nơi khác")
    page = visit(f"{url}/duplicates")
    page.get_by_label("Select the duplicates").check()
    expect(page.locator(".copies input:checked")).to_have_count(23)
    expect(page.locator(".documents .group-link")).to_have_text("Nơi khác")
    expect(page.locator(".documents")).not_to_contain_text("hd-")
    follow(page, "Versions 1")
    assert sorted(page.locator(".differences :is(del, ins)").all_inner_texts()) == ["17", "18"]
    expect(page.locator("#content [type=checkbox]")).to_have_count(0)


def test_removing_a_document_says_that_its_duplicate_stays(visit, server, few):
    url = server.run("/collections", few | {"z.txt": few["nau-an/nau-an-01.txt"]}, k=3)
    documents = server.documents(url)
    copy = next(one for one in documents.values() if one["duplicate_of"])
    page = visit(f"{url}/documents/{copy['duplicate_of']}")
    press(page, "Remove")
    press(page, "Remove for good")
    expect(page.locator(".toast")).to_contain_text(f"Its duplicate “{copy['name']}” stays")


def test_a_document_that_was_read_in_part_says_so_wherever_it_is_shown(server, few):
    text = few["nau-an/nau-an-01.txt"].decode()
    cut_off = "{\\rtf1 " + "".join(c if c.isascii() else f"\\u{ord(c)}?" for c in text)
    url = server.run("/collections", few | {"dở dang.rtf": cut_off.encode()}, k=3)
    document = server.documents(url)["dở dang.rtf"]
    [warning] = document["warnings"]
    paths = f"/documents/{document['id']}", f"/groups/{document['group']}", "/search?q=do dang", "/documents"
    for path in *paths, "/read-in-part":
        assert warning["reason"] in html.unescape(server.client.get(url + path).text), path
    assert "1 read in part" in server.client.get(url).text
