"""A language model drafts the scheme: the prompt, its reply, and the call to a server."""

import json
import random
import socket
import threading
from collections import Counter

import numpy as np
import pytest
from assistants import FOLDERS, chat_server, completion, reply_to, sample_of
from hypothesis import given, settings
from hypothesis import strategies as st

import docmining
from docmining import limits
from docmining.assistant import prompts
from docmining.errors import DocminingError

NAMES = {"Sân cỏ": 13, "Sống vui": 39, "Việc công": 52}


@pytest.fixture(scope="module")
def result(texts):
    return docmining.cluster(texts)


@pytest.fixture(scope="module")
def reply(result, topics):
    return reply_to(result.prompt(), topics)


def sizes(result):
    return {group.title: group.size for group in result.groups}


def titles(result):
    by_id = {group.id: group.title for group in result.groups}
    return [by_id.get(label) for label in result.labels]


def code_of(call, *arguments, **options):
    with pytest.raises(DocminingError) as raised:
        call(*arguments, **options)
    return raised.value.message.code


def test_a_reply_gives_folders_and_subfolders_that_are_the_models(result, reply):
    advised = result.with_reply(reply)
    assert sizes(advised) == NAMES
    life = next(group for group in advised.groups if group.title == "Sống vui")
    assert {part.title: part.size for part in life.subgroups} == {"Bếp": 13, "Đi xa": 13, "Thuốc thang": 13}
    assert (life.description, life.by_assistant, bool(life.terms)) == ("Ăn, chơi và khỏe", True, True)
    assert not advised.arrangement.by_user.any()
    assert not any(node.own_title for node in advised.arrangement.nodes.values())


def test_the_others_follow_a_sample(texts, topics, monkeypatch):
    monkeypatch.setattr(prompts, "_SAMPLE_CHARACTERS", 11_000)
    result = docmining.cluster(texts)
    assert len(sample_of(result.prompt())) < 45
    whole = titles(result.with_reply(reply_to(result.prompt(), topics)))
    assert whole[:13].count("Sân cỏ") >= 12
    assert all(abs(Counter(whole)[name] - size) <= 6 for name, size in NAMES.items())


def test_the_prompt_is_the_same_after_saving_and_names_the_users_groups_and_wish(result, tmp_path):
    result.save(tmp_path / "a.dresult")
    assert docmining.load(tmp_path / "a.dresult").prompt() == result.prompt()
    prompt = result.renamed(1, "Của tôi").prompt("theo phòng phải trả lời")
    assert "- Của tôi | " in prompt
    assert "theo phòng phải trả lời" in prompt


def test_what_the_user_decided_stays_and_the_reply_outlasts_their_edits(result, reply):
    football, cooking, health = (result.labels[at] for at in (0, 39, 78))
    edited = result.renamed(football, "Của tôi").merged(cooking, health).moved(20, None).moved(30, "Sân cỏ")
    advised = edited.with_reply(reply)
    for group in football, cooking:
        assert [label == group for label in advised.labels] == [label == group for label in edited.labels]
    assert (titles(advised)[0], titles(advised)[20], titles(advised)[30]) == ("Của tôi", None, "Sân cỏ")
    assert np.array_equal(advised.arrangement.by_user, edited.arrangement.by_user)


def test_review_goes_on_from_a_draft_and_another_draft_replaces_it(result, reply, tmp_path):
    result.with_reply(reply).save(tmp_path / "a.dresult")
    advised = docmining.load(tmp_path / "a.dresult")
    [question] = advised.questions(1)
    answered = advised.answered({question: "Sân cỏ"})
    assert sizes(answered).keys() == NAMES.keys()
    assert titles(answered)[question] == "Sân cỏ"
    assert "Sân cỏ" not in sizes(advised.with_reply(reply.replace("Sân cỏ", "Thể thao")))
    regrouped = advised.regrouped()
    assert not any(group.by_assistant for group in regrouped.groups)
    assert not regrouped.arrangement.by_assistant.any()


@pytest.mark.parametrize(
    "personal",
    [
        *("0912345678", "0912.345.678", "0912 345 678", "+84 91 234 5678", "(028) 3823-4567", "079203001234"),
        *("B1234567", "lan.nguyen@congty.com.vn", "Lan_1990@gmail.com", "lan @ congty.vn"),
    ],
)
def test_personal_numbers_and_addresses_are_masked_wherever_the_line_ends(personal, texts, tmp_path):
    for length in range(0, 300, 7):
        text = f"{texts[length % 104][:length]} gọi {personal} nhé. {texts[length % 104]}"
        (tmp_path / f"{length:03} gửi {personal} .txt").write_text(text, encoding="utf-8")
    prompt = docmining.cluster(docmining.read(tmp_path)).renamed(1, f"Gửi {personal}").prompt(f"hỏi {personal}")
    assert "gửi" in prompt
    assert f"gọi {personal[:5]}" not in prompt
    assert personal[-7:] not in prompt


def test_dates_and_the_numbers_of_papers_are_not_masked():
    text = "Kế hoạch 15/2020/NĐ-CP ngày 12/03/2024 cho năm học 2023-2024"
    assert prompts.masked(text) == text


@pytest.mark.parametrize(
    "spoilt",
    [
        lambda reply: f"Dưới đây là sơ đồ:\n\n```text\n{reply}\n```\n\n1: F3 là nhóm lớn nhất. Bạn cần gì thêm?",
        lambda reply: reply.replace("\n", "\r\n\r\n").replace("REPLY ", "**REPLY:** ").replace("F1 |", "- **F1** |"),
        lambda reply: f"<think>\n{reply.replace('Sân cỏ', 'Nháp')}\n</think>\n{reply}",
        lambda reply: reply.replace("END", "999: F1\n0: F2\n7: F77\nF9.1 | Mồ côi | x\nF8 | Ungrouped | x\nEND"),
        lambda reply: reply.replace(": F", ". f"),
        lambda reply: reply[:-30],
    ],
    ids=["fenced", "markdown", "thinking", "unknown", "list", "cut off"],
)
def test_a_reply_as_models_write_it_gives_the_same(result, reply, spoilt):
    assert sizes(result.with_reply(spoilt(reply))) == NAMES


def test_a_reply_that_cannot_be_used_says_why(result, reply, texts):
    for unusable in "", "Tôi không thể giúp việc này.", result.prompt(), reply.partition("\n1:")[0]:
        assert code_of(result.with_reply, unusable) == "reply_unusable"
    assert code_of(docmining.cluster(texts[1:]).with_reply, reply) == "reply_to_other_prompt"
    assert code_of(result.with_reply, reply + " " * limits.REPLY_CHARACTERS) == "reply_too_long"


@settings(max_examples=25)
@given(st.integers(0, 2**32), st.lists(st.text(max_size=40), max_size=5))
def test_any_reply_can_only_name_groups_and_place_documents(result, reply, seed, noise):
    draw, (start, *lines) = random.Random(seed), reply.splitlines()
    lines = draw.sample(lines, draw.randrange(len(lines))) + [f"F{draw.randrange(5)} | {text}" for text in noise]
    draw.shuffle(lines)
    edited = result.answered({5: "Của tôi"})
    try:
        advised = edited.with_reply("\n".join([start, *lines]))
    except DocminingError:
        return
    assert titles(advised)[5] == "Của tôi"
    assert all(group.title and group.size for group in advised.groups)
    assert len({group.title.casefold() for group in advised.groups}) == len(advised.groups)


def test_a_server_is_sent_the_prompt_and_nothing_else(result, topics, monkeypatch):
    monkeypatch.setenv("DOCMINING_ASSISTANT_KEY", "bi-mat")
    with chat_server(lambda prompt: completion(reply_to(prompt, topics))) as server:
        monkeypatch.setenv("http_proxy", server.address)  # a proxy would be given the whole address as its path
        assistant = docmining.Assistant(server.address, "lớn")
        assert sizes(result.with_assistant(assistant, "theo chủ đề")) == NAMES
    message = {"role": "user", "content": result.prompt("theo chủ đề")}
    assert server.asked == [
        {"path": "/v1/chat/completions", "key": "Bearer bi-mat", "model": "lớn", "messages": [message]}
    ]
    assert "bi-mat" not in repr(assistant)


@pytest.mark.parametrize(
    "overflow",
    [
        lambda prompt, topics: completion(reply_to(prompt[-9000:], topics)),
        lambda prompt, topics: completion(reply_to(prompt, topics)[:200], "length"),
        lambda prompt, topics: (400, {"error": {"type": "exceed_context_size_error"}}),
    ],
    ids=["cuts the prompt", "cuts the reply", "refuses"],
)
def test_a_model_with_a_small_context_is_asked_in_parts(result, topics, overflow):
    def answer(prompt):
        return overflow(prompt, topics) if len(prompt) > 9000 else completion(reply_to(prompt, topics))

    with chat_server(answer) as server:
        assert sizes(result.with_assistant(docmining.Assistant(server.address, "nhỏ"))) == NAMES
    assert "- Sống vui > Bếp | Món ăn" in server.asked[-1]["messages"][0]["content"]


def test_a_second_round_asks_about_other_documents(texts, topics, monkeypatch):
    monkeypatch.setattr(prompts, "_SAMPLE_CHARACTERS", 8000)
    with chat_server(lambda prompt: completion(reply_to(prompt, topics))) as server:
        advised = docmining.cluster(texts).with_assistant(docmining.Assistant(server.address, "m"), second_round=True)
    first, second = ({line for _, line in sample_of(one["messages"][0]["content"])} for one in server.asked)
    assert not first & second
    assert advised.arrangement.by_assistant.sum() == len(first) + len(second)


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ((401, {"error": "wrong key bi-mat"}), "assistant_key"),
        ((404, {"error": "no such model"}), "assistant_not_found"),
        ((429, {"error": "too many tokens in this context"}), "assistant_busy"),
        ((500, {"error": "failed for bi-mat"}), "assistant_failed"),
        ((307, {}), "assistant_failed"),
        ((200, "<html>"), "assistant_not_found"),
        (completion(None, refusal="No."), "assistant_refused"),
        (completion("Tôi không thể giúp."), "reply_unusable"),
        (completion(FOLDERS, "length"), "assistant_context"),
    ],
)
def test_each_failure_has_its_own_message_without_the_key(result, answer, code):
    with chat_server(lambda prompt: answer) as server, pytest.raises(DocminingError) as raised:
        result.with_assistant(docmining.Assistant(server.address, "m", "bi-mat"))
    assert raised.value.message.code == code
    assert "bi-mat" not in str(raised.value)
    assert {one["path"] for one in server.asked} == {"/v1/chat/completions"}


def test_a_silent_server_times_out_or_is_cancelled_and_a_closed_one_is_named(result, monkeypatch):
    def cancel(stage, done, total):
        raise KeyError(stage)

    over = threading.Event()
    with chat_server(lambda prompt: (over.wait(30), completion(""))[1]) as server:
        assistant = docmining.Assistant(server.address, "m")
        with pytest.raises(KeyError, match="asking"):
            result.with_assistant(assistant, progress=cancel)
        monkeypatch.setattr(limits, "ASSISTANT_SECONDS", 0.3)
        assert code_of(result.with_assistant, assistant) == "assistant_timeout"
        over.set()
    monkeypatch.undo()
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        closed = docmining.Assistant(f"http://127.0.0.1:{unused.getsockname()[1]}", "m")
        assert code_of(result.with_assistant, closed) == "assistant_unreachable"


@pytest.mark.parametrize(
    "address", ["localhost:1", "ftp://localhost", "http://a:b@localhost", "http://localhost?key=1"]
)
def test_an_address_is_checked_before_anything_is_sent(address):
    assert code_of(docmining.Assistant, address, "m") == "assistant_address"


def test_the_command_saves_the_drafted_groups_and_never_the_key(run, samples, topics, tmp_path):
    saved, key = tmp_path / "a.dresult", {"DOCMINING_ASSISTANT_KEY": "bi-mat"}
    with chat_server(lambda prompt: completion(reply_to(prompt, topics))) as server:
        asking = "cluster", samples, "--assistant", server.address, "--assistant-model", "m"
        done = run(*asking, "--save", saved, "--out", "-", env=key)
        assert run(*asking, "-k", 3).returncode == 2
    groups = json.loads(done.stdout)["groups"]
    assert [(one["id"], one["size"], one["by_assistant"]) for one in groups] == [(1, 52, 1), (2, 39, 1), (3, 13, 1)]
    assert "[bong-da-01.txt]" in server.asked[0]["messages"][0]["content"]
    assert sizes(docmining.load(saved)) == NAMES
    assert b"bi-mat" not in saved.read_bytes() + (done.stdout + done.stderr).encode()
