"""The topics of comments in the pages and the API: their words, their complaints, and Review."""

import pytest
from comments.sheets import BOATS, PARKING, PRICE, STAFF, WIFI, as_csv, made
from playwright.sync_api import expect
from web.browsing import follow, press, ready

TEXTS, TRUTHS = made()
SHEET = {
    "góp ý.csv": as_csv(
        [*TEXTS, "Mạng ở tầng ba rớt suốt", "Gửi xe xong thì ví không cánh mà bay", "Tiền nong sòng phẳng"]
    )
}


@pytest.fixture
def url(server):
    return server.run("/collections", SHEET)


def ids(server, url):
    return {group["title"]: group["id"] for group in server.get(url)["groups"]}


def tally(server, url, title):
    return next(one for one in server.get(url)["topics"] if one["id"] == ids(server, url)[title])


def test_a_word_is_added_and_struck_and_the_count_follows(visit, server, url):
    count = sum(PRICE in truth for truth in TRUTHS)
    page = visit(f"{url}/groups/{ids(server, url)[PRICE]}")
    heading = page.locator(".card.group")
    expect(heading).to_contain_text(f"{count} comments")
    ready(page.locator("#new-words")).fill("tiền nong, <b>")
    page.keyboard.press("Enter")
    expect(heading).to_contain_text(f"{count + 1} comments")
    expect(page.locator(".toast")).to_contain_text(f"“{PRICE}” now has {count + 1} comments.")

    cheap = sum("rẻ" in text for text in TEXTS)
    follow(page, f"rẻ {cheap}")
    expect(page.locator(".documents > li")).to_have_count(cheap)
    press(page, "Strike “rẻ”")
    expect(heading).to_contain_text(f"{count + 1 - cheap} comments")
    press(page, "Undo")
    expect(heading).to_contain_text(f"{count + 1} comments")


def test_a_complaint_is_corrected_and_a_topic_dropped(visit, server, url):
    before = tally(server, url, WIFI)
    assert before["complaints"] == sum(truth.get(WIFI, False) for truth in TRUTHS) + 1
    page = visit(f"{url}/groups/{before['id']}")
    follow(page, f"Complaints {before['complaints']}")
    press(page, "Not a complaint")
    expect(page.locator(".documents > li")).to_have_count(before["complaints"] - 1)
    after = tally(server, url, WIFI)
    assert (after["comments"], after["complaints"]) == (before["comments"], before["complaints"] - 1)
    press(page, "Not this topic")
    expect(page.locator(".documents > li")).to_have_count(before["complaints"] - 2)
    assert tally(server, url, WIFI)["comments"] == before["comments"] - 1
    for _ in range(2):
        server.post(f"{url}/undo")
    assert tally(server, url, WIFI) == before


def test_names_with_words(visit, server, url):
    page = visit(f"{url}/scheme")
    ready(page.locator("textarea")).fill("Mất cắp: không cánh mà bay, trộm\nCon người")
    press(page, "Use these names")
    ready(page.locator(".review"))
    assert tally(server, url, "Mất cắp")["comments"] == 1
    assert tally(server, url, "Con người")["comments"] == sum(STAFF in truth for truth in TRUTHS)
    assert {PRICE, WIFI, PARKING} < ids(server, url).keys()


@pytest.mark.parametrize("size", [(1280, 720), (360, 640)])
def test_review_by_keyboard_alone(visit, server, url, size):
    page = visit(f"{url}/review", viewport=dict(zip(("width", "height"), size, strict=True)))

    def after(*keys):
        """Return the comment that was asked about, as it is once these keys have been pressed."""
        asked = ready(page.locator("#topics")).get_attribute("action").removesuffix("/topics")
        page.locator(".review").evaluate("old => old.classList.add('old')")
        for key in keys:
            (page.keyboard.type if key.endswith("\n") else page.keyboard.press)(key)
        expect(page.locator(".review:not(.old)")).to_be_visible()
        return server.get(asked)

    def offered(state=""):
        return (
            ready(page.locator("#topics"))
            .locator(f"[name=topics]{state}")
            .evaluate_all("all => all.map(one => +one.value)")
        )

    def topics(comment):
        return [one["group"] for one in comment["topics"]]

    ticked, listed = offered(":checked"), offered()
    assert sorted(topics(after("1", "5", "Enter"))) == sorted([*ticked[1:], listed[4]])
    assert topics(after("-")) == []
    assert not after("ArrowRight")["by_user"]
    ticked = offered(":checked")
    assert set(topics(after("0", "cho de\n", "Enter"))) == {*ticked, ids(server, url)[PARKING]}
    ticked = offered(":checked")
    answered = after("+", "Bãi tắm\n")
    assert set(topics(answered)) == {*ticked, ids(server, url)["Bãi tắm"]}
    after("ArrowLeft")
    assert "Bãi tắm" not in ids(server, url)
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]


def test_a_draft_shows_the_counts_that_it_will_give_and_calls_only_the_users_topics_theirs(visit, server):
    url = server.run("/collections", {"góp ý.csv": as_csv([*TEXTS, "ok", "tệ quá"])})
    server.post(f"{url}/groups/{ids(server, url)[WIFI]}/rename", title="Mạng").raise_for_status()
    code = server.get(f"{url}/assistant/prompt")["prompt"].split()[1]
    server.post(f"{url}/assistant/reply", reply=f"REPLY {code}\nF1 | Chi phí | Tiền | giá, rẻ, đắt\n1: F1\nEND")
    page = visit(f"{url}/assistant")
    expect(page.locator(".group", has_text="Your group").locator("h2")).to_have_text(["Mạng"])
    shown = page.locator(".group", has_text="Chi phí").locator(".size").inner_text()
    server.post(f"{url}/assistant/accept").raise_for_status()
    assert shown.strip() == f"{tally(server, url, 'Chi phí')['comments']} comments"


def test_the_api(server, url):
    topic = ids(server, url)[STAFF]
    blaming = server.get(f"{url}/documents", topic=topic, tone="blame")
    assert blaming["total"] == sum(truth.get(STAFF, False) for truth in TRUTHS)
    comment = blaming["documents"][0]
    assert topic in comment["complaints"]
    server.post(f"{url}/documents/{comment['id']}/topics", topics=[topic, ids(server, url)[PRICE]], complaints=[])
    corrected = server.get(f"{url}/documents/{comment['id']}")
    assert (corrected["group"], corrected["also"], corrected["complaints"]) == (topic, [ids(server, url)[PRICE]], [])
    server.run(f"{url}/regroup")
    assert server.get(f"{url}/documents/{comment['id']}")["topics"] == corrected["topics"]


def test_followers_wait_to_be_accepted_and_bring_their_words(server, url):
    count = tally(server, url, PARKING)["comments"]
    listed = server.get(f"{url}/documents", topic=ids(server, url)[PARKING])["documents"]
    for comment in [one for one in listed if not one["also"]][:5]:
        server.post(f"{url}/documents/{comment['id']}/topics", title="Mục A").raise_for_status()
    assert tally(server, url, "Mục A")["comments"] == 5
    assert server.get(f"{url}/review/followers")["total"]
    server.post(f"{url}/review/follow").raise_for_status()
    assert tally(server, url, "Mục A")["comments"] == count
    server.post(f"{url}/undo")
    assert tally(server, url, PARKING)["comments"] == count - 5


def test_erased_comments_take_their_words_out_of_the_topics(server, url):
    boats = server.get(f"{url}/documents", topic=ids(server, url)[BOATS], per_page=1000)["documents"]
    server.post(f"{url}/remove", documents=[one["id"] for one in boats]).raise_for_status()
    server.wait(url)
    assert "thúng" not in str(server.get(url)["groups"])
