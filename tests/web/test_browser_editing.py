"""Correcting groups and categories."""

import re
from pathlib import Path

from playwright.sync_api import expect
from web.browsing import export, follow, press, tab_to


def test_comparing_methods_adopting_one_and_cutting_its_tree(visit, server, url):
    page = visit(url)
    page.get_by_title("More actions").click()
    follow(page, "Compare methods")
    page.get_by_label("Right answers").select_option(label="The subfolders")
    press(page, "Compare")
    expect(page.get_by_role("button", name="Use this")).to_have_count(10)
    expect(page.get_by_role("columnheader", name="NMI")).to_be_visible()
    page.get_by_role("row", name="agnes").get_by_role("button").click()
    follow(page, "Tree")
    assert server.get(url)["options"]["method"] == "agnes"
    follow(page, "5")
    expect(page.locator(".dendrogram-branches li")).to_have_count(5)
    press(page, "Cut into this many groups")
    expect(page.locator(".groups .group")).to_have_count(5)


def test_categorising_by_a_collection_and_correcting(visit, server, url, few, samples):
    kitchen = server.documents(url)["nau-an/nau-an-01.txt"]["group"]
    server.post(f"{url}/groups/{kitchen}/rename", title="Bếp núc")
    page = visit(url)
    page.get_by_title("More actions").click()
    follow(page, "Categorise by these groups")
    page.get_by_text("Paste text").click()
    page.get_by_label("Text of a document").fill((samples / "nau-an-10.txt").read_text("utf-8"))
    press(page, "Another box")
    page.keyboard.insert_text("Lorem ipsum dolor")
    press(page, "Categorise")
    rows = page.locator("tbody tr")
    expect(rows.first.locator(".pill")).to_have_text("Bếp núc")
    follow(page, "Unsure 1")
    expect(rows).to_have_count(1)
    expect(rows.locator(".guess")).to_have_count(0)  # it has no known word to guess from
    press(page, "Choose the category")
    press(page, "Bếp núc")
    expect(page.locator(".nothing")).to_be_visible()
    follow(page, "Bếp núc 2")
    expect(rows.last).to_contain_text("Set by you")
    assert Path(export(page, "CSV").path()).read_text("utf-8-sig").count("Bếp núc") >= 2


def test_a_stale_tab_is_told_what_happened(visit, server, url):
    first, second, _ = (group["id"] for group in server.get(url)["groups"])
    page = visit(f"{url}/groups/{second}")
    server.post(f"{url}/merge", groups=[first, second]).raise_for_status()
    press(page, "Rename")
    page.keyboard.type("Muộn rồi\n")
    expect(page.get_by_role("alert")).to_contain_text("This group no longer exists")
    expect(page.locator(".groups .group")).to_have_count(2)


def test_the_second_half_of_a_double_click_does_nothing_on_the_next_page(visit, server, url):
    for title in "Một", "Hai":
        server.post(f"{url}/groups/1/rename", title=title).raise_for_status()
    page = visit(f"{url}/history")
    page.get_by_role("button", name="Undo").first.click()
    expect(page.locator(".toast")).to_contain_text("undone")
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    page.wait_for_load_state()
    page.locator("main").get_by_role("button", name="Undo").first.dispatch_event("click", {"detail": 2})
    follow(page, "Groups")
    expect(page.locator(".groups")).to_contain_text("Một")
    assert posts == []


def test_search_hits_can_be_moved_together(visit, server, url):
    hits = {one["id"] for one in server.get(f"{url}/search", q="thu mon")["documents"]}
    page = visit(url)
    page.goto(f"{url}/search?q=thu mon")
    page.get_by_label("Select all").check()
    page.get_by_label("Move to").select_option("new")
    page.get_by_label("Name of the new group").fill("Thủ môn")
    press(page, "Move")
    expect(page.locator(".toast")).to_contain_text(re.compile(f"Moved {len(hits)} documents from .* to “Thủ môn”"))
    assert {one["id"] for one in server.documents(url).values() if one["by_user"]} == hits


def test_a_change_keeps_the_readers_place(visit, url):
    page = visit(url, viewport={"width": 360, "height": 500})
    last = page.locator(".groups .group").last
    last.get_by_title("Rename").click()
    page.keyboard.type("Cuối trang\n")
    expect(page.locator(".toast")).to_contain_text("Cuối trang")
    expect(last.locator("header h2")).to_be_in_viewport()


def test_moving_a_document_with_the_keyboard_alone(visit, url):
    page = visit(url)
    tab_to(page, ".group h2 a")
    page.keyboard.press("Enter")
    expect(page.locator(".documents")).to_be_visible()
    tab_to(page, ".documents input")
    page.keyboard.press("Space")
    tab_to(page, ".selection select")
    page.keyboard.press("ArrowDown")
    tab_to(page, ".selection .primary")
    page.keyboard.press("Enter")
    expect(page.locator(".toast")).to_contain_text("Moved “")


def test_enter_on_a_tick_moves_nothing_and_a_mistake_keeps_the_ticks(visit, server, url):
    group = server.get(url)["groups"][0]
    page = visit(f"{url}/groups/{group['id']}")
    ticks = page.locator(".documents > li > input")
    ticks.nth(1).check()
    ticks.nth(3).check()
    page.get_by_label("Move to").select_option("new")
    ticks.nth(3).press("Enter")
    page.get_by_label("Name of the new group").fill("Ungrouped")
    press(page, "Move")
    expect(page.locator(".toast.error")).to_be_visible()
    expect(page.locator(".documents input:checked")).to_have_count(2)
    expect(ticks.nth(3)).to_be_checked()
    expect(page.get_by_label("Name of the new group")).to_have_value("Ungrouped")
    assert server.get(f"{url}/history")["total"] == 0


def test_a_refused_name_stays_in_its_dialog_and_history_tells_the_old_names(visit, server, url):
    first, second, _ = server.get(url)["groups"]
    server.post(f"{url}/groups/{first['id']}/rename", title="Sức khỏe").raise_for_status()
    page = visit(f"{url}/groups/{second['id']}")
    press(page, "Rename")
    page.keyboard.type("Sức khoẻ\n")
    expect(page.locator("dialog[open] .problem")).to_contain_text("already called")
    expect(page.locator("dialog[open] input")).to_have_value("Sức khoẻ")
    server.post(f"{url}/groups/{first['id']}/rename", title="Y tế").raise_for_status()
    page.goto(f"{url}/history")
    expect(page.locator("ol li")).to_contain_text(["“Sức khỏe” to “Y tế”", f"“{first['title']}” to “Sức khỏe”"])


def test_the_default_linkage_can_be_chosen_again(visit, server, url):
    server.run(f"{url}/regroup", method="agnes", linkage="single", k=3)
    page = visit(f"{url}/regroup")
    page.get_by_label("Linkage").select_option(label="Default")
    press(page, "Group again")
    expect(page.locator(".toast")).to_contain_text("Grouped again")
    assert server.get(url)["options"]["linkage"] is None


def test_deleting_a_source_names_the_lists_that_use_it(visit, server, url):
    server.run("/categorise", texts=["Cầu thủ ghi bàn"], categories=url.rpartition("/")[2], name="Tin tuần này")
    page = visit(url)
    page.get_by_title("More actions").click()
    press(page, "Delete the collection")
    expect(page.locator("dialog[open] .caution")).to_contain_text("Tin tuần này")


def test_subgroups_are_opened_renamed_filled_merged_and_promoted(visit, server, samples):
    url = server.run("/collections", {path.name: path.read_bytes() for path in samples.iterdir()}, k=2)
    parent = max(server.get(url)["groups"], key=lambda group: len(group["subgroups"]))
    first, second, third, *_ = parent["subgroups"]
    page = visit(url)
    toast = page.locator(".toast")
    page.locator(f".parts a[href$='/groups/{first['id']}']").click()
    expect(page.locator(".back")).to_have_text(parent["title"])
    press(page, "Rename")
    page.keyboard.type("Phần một\n")
    expect(page.locator(".group h2").first).to_have_text("Phần một")

    page.goto(f"{url}/groups/{second['id']}")
    page.locator(".documents > li > input").first.check()
    page.get_by_label("Move to").select_option(label=f"{parent['title']} › Phần một")
    press(page, "Move")
    expect(toast).to_contain_text("Phần một")
    press(page, "Merge")
    page.get_by_role("checkbox", name="Phần một").check()
    press(page, "Merge")
    expect(page.locator(".group").first).to_contain_text(f"{first['size'] + second['size']} documents")

    page.goto(f"{url}/groups/{third['id']}")
    press(page, "Make it a main group")
    expect(page.locator(".groups .group")).to_have_count(3)
    expect(toast).to_contain_text(f"Took “{third['title']}” out of “{parent['title']}”")
