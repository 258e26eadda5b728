"""The Review page, by keyboard alone and by touch."""

import re

import pytest
from playwright.sync_api import expect
from web.browsing import follow, press, ready, tab_to, tap

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


def after(page, act):
    """Do something that loads the next question, and return that question."""
    page.locator(".review").evaluate("old => old.classList.add('old')")
    act()
    expect(page.locator(".review:not(.old)")).to_be_visible()
    return page.locator("#asked").text_content()


def unmoved(place):
    """Firefox may scroll an element into view by half a pixel, and round that a moment later by itself."""
    return pytest.approx(place, abs=1)


def placed(server, url):
    return {one["title"]: one["group"] for one in server.documents(url).values() if one["by_user"]}


@pytest.mark.parametrize("locale", ["en", "vi"])
@pytest.mark.parametrize("size", [(1280, 500), (360, 640)])
def test_by_keyboard_alone(visit, server, url, locale, size):
    page = visit(url, locale=locale, viewport=dict(zip(("width", "height"), size, strict=True)))
    keys = page.keyboard
    tab_to(page, ".bar a[href$='/review']")
    keys.press("Enter")
    first = ready(page.locator("#asked")).text_content()
    tab_to(page, "#guess-1")
    guess, scroll = int(page.locator("#guess-1").get_attribute("value")), page.evaluate("scrollY")

    second = after(page, lambda: keys.press("Enter"))
    assert second != first
    assert placed(server, url) == {first: guess}
    third = after(page, lambda: keys.press("ArrowRight"))
    assert third not in (first, second)
    assert after(page, lambda: keys.press("ArrowLeft")) == second
    assert after(page, lambda: keys.press("ArrowLeft")) == first
    assert placed(server, url) == {}

    keys.press("+")
    asked = after(page, lambda: keys.type("Đề án 06\n"))
    keys.press("0")
    after(page, lambda: keys.type("de an\n"))
    [new] = [group["id"] for group in server.get(url)["groups"] if group["title"] == "Đề án 06"]
    assert placed(server, url) == {first: new, asked: new}
    after(page, lambda: keys.press("2"))
    assert len(placed(server, url)) == 3
    expect(page.locator("#guess-1")).to_be_focused()
    assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [unmoved(scroll), size[0]]
    expect(page.locator("#accuracy")).to_contain_text({"en": "of the last 3", "vi": "trong 3 lần"}[locale])


@pytest.mark.parametrize("locale", ["en", "vi"])
def test_on_a_phone_the_buttons_stay_under_the_finger(visit, server, url, locale):
    page = visit(f"{url}/review", locale=locale, **PHONE)
    page.locator(".question").evaluate("card => card.scrollIntoView()")
    expect(page.locator("#guess-1")).to_be_in_viewport(ratio=1)
    box = page.locator("#guess-1").bounding_box()
    for _ in range(3):
        after(page, lambda: tap(page, box["x"] + 50, box["y"] + 20))
        assert page.locator("#guess-1").bounding_box() == unmoved(box)
        page.wait_for_timeout(500)  # or the next tap is half of a double one, which must not answer for a new document
    assert len(placed(server, url)) == 3


def test_followers_are_shown_first_and_move_as_one_change(visit, server, few):
    url = server.run("/collections", few, k=2)
    documents = server.documents(url)
    for topic in "bong-da", "nau-an", "ngan-hang":
        taught = [documents[f"{topic}/{topic}-0{number}.txt"]["id"] for number in (1, 2, 3)]
        server.post(f"{url}/move", documents=taught, group="new", title=topic).raise_for_status()
    before = {name: one["group"] for name, one in server.documents(url).items()}
    page = visit(f"{url}/review")
    count = int(page.locator("#followers h2").inner_text().split()[0])
    follow(page, "See where they would go")
    rows = page.locator(".followers > li")
    expect(rows).to_have_count(count)
    left = rows.first.locator(".name").inner_text()
    rows.first.get_by_role("button", name="Leave it").click()
    expect(rows.filter(has_text=left)).to_have_count(0)
    assert [server.documents(url)[left][key] for key in ("group", "by_user")] == [before[left], True]
    server.post(f"{url}/undo").raise_for_status()
    page.reload()
    press(page, "Move the ticked ones")
    expect(page.locator(".toast")).to_contain_text(re.compile(f"{count} documents? followed"))
    moved = {name for name, one in server.documents(url).items() if one["group"] != before[name]}
    assert len(moved) == count
    page.locator(".toast").get_by_role("button", name="Undo").click()
    expect(page.locator("#followers")).to_be_visible()
    assert {name: one["group"] for name, one in server.documents(url).items()} == before


def test_only_the_ticked_flows_move_and_an_unticked_one_stays_so(visit, server, url):
    documents = server.documents(url)
    for topic, title in ("bong-da", "Một"), ("nau-an", "Hai"):
        for number in 1, 2, 3:
            answer = {"document": documents[f"{topic}/{topic}-0{number}.txt"]["id"], "group": "new", "title": title}
            server.post(f"{url}/review/answer", **answer).raise_for_status()
    page = visit(f"{url}/followers")
    expect(page.locator("#emptied .badge")).to_have_count(2)
    page.get_by_label("→ Hai").uncheck()
    page.locator(".followers > li", has_text="→ Hai").first.get_by_role("button", name="Leave it").click()
    expect(page.locator(".flows > li", has_text="→ Hai")).not_to_contain_text("5 documents")
    press(page, "Move the ticked ones")
    sizes = {group["title"]: group["size"] for group in server.get(url)["groups"]}
    assert (sizes["Một"], sizes["Hai"]) == (8, 3)


def test_typing_a_groups_very_name_picks_that_group(visit, server, url):
    ids = [group["id"] for group in server.get(url)["groups"]]
    for id, title in zip(ids, ["Tầm giá", "Gia", "Giá"], strict=True):
        server.post(f"{url}/groups/{id}/rename", title=title).raise_for_status()
    page = visit(f"{url}/review")
    page.keyboard.press("0")
    page.locator("#choose input[type=search]").fill("giá")
    after(page, lambda: page.keyboard.press("Enter"))
    assert list(placed(server, url).values()) == ids[2:]


def test_starting_from_names_or_from_sorted_folders(visit, server, url):
    page = visit(f"{url}/review")
    page.locator("#accuracy").get_by_role("link").click()
    page.get_by_label("The names of your groups").fill("Bóng đá\n\nNgân hàng\nLưu trữ")
    press(page, "Use these names")
    expect(page.locator(".toast")).to_contain_text("“Bóng đá”, “Ngân hàng”, “Lưu trữ”")
    assert {"Bóng đá", "Ngân hàng", "Lưu trữ"} <= set(page.locator("#choose .choices button").all_text_contents())
    follow(page, "Groups")
    follow(page, "Lưu trữ")
    expect(page.locator(".group h2").first).to_have_text("Lưu trữ")
    press(page, "Delete this group")
    expect(page.locator(".toast")).to_contain_text("Deleted the empty group “Lưu trữ”")
    page.goto(f"{url}/scheme")
    press(page, "Use my folders")
    expect(page.locator(".toast")).to_contain_text("bong-da")
    titles = {group["id"]: group["title"] for group in server.get(url)["groups"]}
    assert all(name.startswith(titles[one["group"]]) for name, one in server.documents(url).items())


def test_a_categorised_list_is_reviewed_and_corrected_in_place(visit, server):
    url = server.run("/categorise", texts=[f"Lorem ipsum dolor {number}" for number in range(30)])
    page = visit(url)
    row = page.locator("tbody tr").nth(25)
    row.scroll_into_view_if_needed()
    scroll = page.evaluate("scrollY")
    row.locator("[data-opens]").click()
    press(page, "Du lịch")
    expect(row).to_contain_text("Set by you")
    assert page.evaluate("scrollY") == unmoved(scroll)
    expect(row.locator(".pill")).to_be_focused()
    follow(page, "Review")
    expect(page.locator("#new")).to_have_count(0)
    after(page, lambda: page.keyboard.press("1"))
    assert server.get(url)["corrected"] == 2
    follow(page, "Documents")
    count = int(page.locator("#followers h2").inner_text().split()[0])
    follow(page, "See where they would go")
    press(page, "Move the ticked ones")
    rows = server.get(f"{url}/documents")["documents"]
    assert [sum(one[key] for one in rows) for key in ("corrected", "followed")] == [2, count]
    expect(page.locator("tbody")).to_contain_text("Guessed from your answers")
