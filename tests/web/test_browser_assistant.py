"""Asking a language model from the page, by copy and paste or through a server."""

import threading

from assistants import FOLDERS, chat_server, completion, reply_to
from playwright.sync_api import expect
from web.browsing import follow, press, ready

from docmining.web.app import create_app
from docmining.workspace.running.runner import Runner
from docmining.workspace.store import Workspace

MARKUP = "<img src=x onerror=alert(1)>"


def titles(server, url):
    return sorted(group["title"] for group in server.get(url)["groups"])


def test_a_pasted_reply_is_previewed_accepted_and_undone(visit, server, url, topics):
    before, page = titles(server, url), visit(url)
    follow(page, "Ask an assistant")
    ready(page.get_by_label("Your wish")).fill("theo phòng ban")
    expect(page.locator("#prompted")).to_have_attribute("inert", "")
    press(page, "Put it in the prompt")
    expect(page.locator("#prompt")).to_contain_text("theo phòng ban")
    ready(page.get_by_label("The reply")).fill("Xin chào!")
    press(page, "Show the draft")
    expect(page.get_by_role("alert")).to_contain_text("does not have the form")
    expect(page.get_by_label("The reply")).to_have_value("Xin chào!")

    reply = reply_to(page.locator("#prompt").input_value(), topics, FOLDERS.replace("Sân cỏ", MARKUP))
    page.get_by_label("The reply").fill(reply)
    press(page, "Show the draft")
    expect(page.locator(".group h2")).to_have_text([MARKUP, "Sống vui", "Việc công"])
    assert titles(server, url) == before
    press(page, "Use these groups")
    expect(page.get_by_text("Named by the assistant")).to_have_count(3)
    assert not any(document["by_user"] for document in server.documents(url).values())
    press(page, "Undo")
    expect(page.get_by_text("Named by the assistant")).to_have_count(0)
    assert titles(server, url) == before


def test_a_server_shows_progress_can_be_cancelled_and_its_key_is_kept_nowhere(visit, server, url, topics):
    def answer(prompt):
        ready_to_answer.wait(60)
        return completion(reply_to(prompt, topics)) if chat.asked[-1]["key"] == "Bearer bi-mat" else (401, {})

    def send(key):
        ready(page.locator("details.options")).evaluate("fold => fold.open = true")
        for label, value in {"Address": chat.address, "Model": "m", "Key": key}.items():
            page.get_by_label(label).fill(value)
        press(page, "Send")

    ready_to_answer = threading.Event()
    with chat_server(answer) as chat:
        page = visit(f"{url}/assistant")
        assert chat.asked == []
        send("")
        expect(page.get_by_role("status")).to_have_text("Waiting for the assistant…")
        press(page, "Cancel")
        ready(page.locator("#prompt"))
        ready_to_answer.set()
        send("sai")
        expect(page.get_by_role("alert")).to_contain_text("needs a key")
        send("bi-mat")
        expect(page.locator(".group h2")).to_have_count(3)
    assert "bi-mat" not in page.content() + page.evaluate("JSON.stringify(sessionStorage)")
    press(page, "Use these groups")
    expect(page.get_by_text("Named by the assistant")).to_have_count(3)
    stored = server.folder.rglob(f"{url.rpartition('/')[2]}/**/*")
    assert {b"bi-mat" in path.read_bytes() for path in stored if path.is_file()} == {False}


def test_a_draft_is_accepted_only_as_it_was_shown_and_lapses_with_its_documents(server, url, topics):
    asked = server.get(f"{url}/assistant/prompt")
    server.post(f"{url}/assistant/reply", reply=reply_to(asked["prompt"], topics)).raise_for_status()
    assert len(server.get(f"{url}/assistant")["groups"]) == 3
    server.post(f"{url}/move", documents=[1], group="ungrouped").raise_for_status()
    assert server.post(f"{url}/assistant/accept", revision=asked["revision"]).json()["code"] == "advice_gone"
    server.post(f"{url}/remove", documents=[2]).raise_for_status()
    assert server.get(f"{url}/assistant")["groups"] is None


def test_an_application_that_is_open_to_other_computers_calls_no_server(tmp_path):
    workspace = Workspace(tmp_path)
    with workspace.held(), workspace.create() as collection, chat_server(None) as chat:
        client = create_app(workspace, Runner(workspace), "t", "0.0.0.0").test_client()
        path, headers = f"/api/collections/{collection.id}/assistant/send", {"Authorization": "Bearer t"}
        answer = client.post(path, json={"address": chat.address, "model": "m"}, headers=headers)
    assert (answer.json["code"], chat.asked) == ("assistant_not_allowed", [])
