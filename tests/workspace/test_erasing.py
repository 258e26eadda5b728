import threading
from email.message import EmailMessage

import pytest
from reading.made import compound_file
from workspace.driving import add, by_name, give, start, work, zipped

from docmining import read
from docmining.values.documents import Document
from docmining.workspace import categorising, erasing
from docmining.workspace.database import jobs
from docmining.workspace.editing import edits, history
from docmining.workspace.queries import browsing, search
from docmining.workspace.queries.group_lists import shown_groups
from docmining.workspace.running.runner import Runner

# The indexes store only how a word differs from the one before it, so the search is for the words' ends.
SECRET = "Hồ sơ Zyxquorb\nÔng Zyxquorb nợ kwyjibô 987650123 đồng. Zyxquorb giấu kwyjibô, và kwyjibô của Zyxquorb mất."
TRACES = ["quorb", "yjib", "7650123", "wqname"]


def traces(workspace):
    contents = [path.read_bytes().lower() for path in workspace.folder.rglob("*") if path.is_file()]
    return [trace for trace in TRACES if any(trace.encode() in content for content in contents)]


@pytest.mark.parametrize("given_as", ["file", "zip", "row", "text"])
def test_a_removed_documents_words_are_in_no_file(workspace, create, texts, given_as):
    others = dict(list(texts.items())[::4])
    table = "tin,ghi chú\n" + "".join(f'"{text.replace(chr(34), "")}",x\n' for text in others.values())
    given = {
        "file": {"files": others | {"wqname.txt": SECRET}},
        "zip": {"files": {"all.zip": zipped(others | {"wqname.txt": SECRET})}},
        "row": {"files": {"all.csv": f'{table}"{SECRET}",wqname\n'}},
        "text": {"texts": [*others.values(), SECRET]},
    }
    collection = add(workspace, create(), **given[given_as])
    [secret] = search.search(collection, "zyxquorb").ids
    start(workspace, collection, "compare", k=27)
    edits.move(collection, [secret], None)  # a group that is titled with its words
    edits.rename_document(collection, secret, "Về wqname")
    edits.rename_document(collection, secret, "Về Zyxquorb")
    edits.merge(collection, list(shown_groups(collection))[::-1][:2])
    start(workspace, collection, "regroup", k=5)
    assert traces(workspace) == TRACES

    erasing.remove(collection, [secret])
    assert search.search(collection, "zyxquorb").ids == []
    work(workspace, collection)
    assert traces(workspace) == []

    while history.count_edits(collection):
        history.undo(collection)
    assert len(by_name(collection)) == len(others)
    assert search.search(collection, "cầu thủ").ids
    if given_as in ("file", "zip"):
        name, content = browsing.original_file(collection, 1)
        assert content.decode() == others[name.removeprefix("all.zip/")]


@pytest.mark.parametrize("name", ["all.zip", "all.csv"])
def test_a_file_that_was_given_twice_keeps_no_removed_words(workspace, create, name):
    def pack(*others):
        if name == "all.zip":
            return zipped({"wqname.txt": SECRET} | {f"{n}.txt": text for n, text in enumerate(others)})
        return "".join(f'"{text}"\n' for text in ("Nội dung", SECRET, *others))

    collection = add(workspace, create(), {name: pack("Giá vàng tăng mạnh", "Đội tuyển thắng lớn")})
    add(
        workspace,
        collection,
        {name: pack("Giá vàng giảm nhẹ", "Đội tuyển thắng lớn", "Mưa to ở miền núi")},
        earlier_table="add",
    )
    assert collection.size() == (5 if name == "all.zip" else 7)
    erasing.remove(collection, search.search(collection, "zyxquorb").ids)
    work(workspace, collection)
    assert traces(workspace) == []


def as_eml(body, attached):
    mail = EmailMessage()
    mail["To"] = "tram@example.vn"
    mail.set_content(body)
    for name, text in attached.items():
        mail.add_attachment(text.encode(), maintype="application", subtype="octet-stream", filename=name)
    return mail.as_bytes()


def as_msg(body, attached):
    tree = {"__properties_version1.0": bytes(32), "__substg1.0_1000001F": body.encode("utf-16-le")}
    for number, (name, text) in enumerate(attached.items()):
        parts = {"__substg1.0_3707001E": name.encode(), "__substg1.0_37010102": text.encode().ljust(4096)}
        tree[f"__attach_version1.0_#{number:08}"] = parts
    return compound_file(tree)


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize(("name", "write"), [("thư.eml", as_eml), ("thư.msg", as_msg)])
def test_a_removed_attachment_leaves_its_e_mail_which_stays(workspace, create, tmp_path, name, write, is_zipped):
    body, other = "Gửi anh hai tệp", "Giá vàng tăng mạnh"
    files = {name: write(body, {"wqname.txt": SECRET, "vang.txt": other}), "mua.txt": "Mưa to ở miền núi"}
    collection = add(workspace, create(), {"all.zip": zipped(files)} if is_zipped else files)
    for words in "miền núi", "zyxquorb":  # the first takes the zip apart
        erasing.remove(collection, search.search(collection, words).ids)
        work(workspace, collection)
    assert traces(workspace) == []
    mail, attachment = (browsing.original_file(collection, one.id)[1] for one in by_name(collection).values())
    assert attachment.decode().strip() == other
    (tmp_path / name).write_bytes(mail)
    assert [one.text.strip() for one in read(tmp_path / name) if isinstance(one, Document)] == [body]


def test_a_removed_messages_subject_leaves_its_attachments_names(workspace, create):
    def message(subject, attached):
        return b"From a@example.vn Mon Jan  1 00:00:00 2024\nSubject: " + subject + b"\n" + as_eml("Xin gửi", attached)

    attached = {"vang.txt": "Giá vàng tăng mạnh", "trong.txt": ""}
    box = message(b"wqname", attached) + b"\n" + message(b"Mua", {"mua.txt": "Mưa to ở miền núi"})
    collection = add(workspace, create(), {"thư.mbox": box})
    browsing.details(collection)  # as any page does
    erasing.remove(collection, [by_name(collection)["thư.mbox/1 wqname.eml"].id])
    work(workspace, collection)
    assert traces(workspace) == []
    [attachment] = search.search(collection, "giá vàng").ids
    assert browsing.details(collection)[attachment].name == "thư.mbox/… (1)/vang.txt"
    assert browsing.original_file(collection, attachment)[1].decode() == attached["vang.txt"]


def test_a_discarded_upload_leaves_nothing(workspace, collection):
    def cancel(stage, done, total):
        if stage == "comparing":
            raise KeyboardInterrupt

    job = give(workspace, collection, {"wqname.txt": SECRET}, [SECRET])
    with pytest.raises(KeyboardInterrupt):
        work(workspace, collection, cancel)
    assert traces(workspace) == TRACES
    jobs.stop(collection, job)
    jobs.discard(collection, job)
    work(workspace, collection)
    assert (traces(workspace), collection.size()) == ([], 30)


def test_a_removed_correction_teaches_nothing_more(workspace, create):
    collection = add(workspace, create("categories"), texts=[SECRET, "Giá vàng tăng"])
    categorising.correct(collection, 1, "Xe")
    assert categorising.taught_model(workspace, None)[0].corrections
    erasing.remove(collection, [1])
    work(workspace, collection)
    assert not categorising.taught_model(workspace, None)[0].corrections
    assert traces(workspace) == []


def test_a_deleted_collection_leaves_nothing(workspace, create, texts):
    with workspace.create("wqname") as collection:
        add(workspace, collection, texts=[SECRET, SECRET.upper() + " nữa", texts["bong-da-01.txt"]], k=2)
        add(workspace, create("categories", collection.id), texts=[texts["bong-da-02.txt"]])
    Runner(workspace).delete(collection.id)
    assert traces(workspace) == []


def test_erasing_outlasts_the_checkpoints_that_other_edits_set_off(workspace, collection):
    is_over = threading.Event()

    def keep_checkpointing():
        with workspace.open(collection.id) as other:
            while not is_over.is_set():
                other.value("PRAGMA wal_checkpoint(PASSIVE)")

    (thread := threading.Thread(target=keep_checkpointing)).start()
    try:
        for document in range(1, 6):
            erasing.remove(collection, [document])
            work(workspace, collection)
    finally:
        is_over.set()
        thread.join()
    assert (jobs.unfinished(collection), collection.size()) == ([], 25)


def test_no_edit_waits_while_the_texts_are_rewritten(workspace, collection):
    with workspace.open(collection.id) as eraser, eraser.writing_texts():
        collection.run("PRAGMA busy_timeout = 0")
        edits.rename_group(collection, 1, "Không chờ")
        erasing.remove(collection, [1])
    assert (shown_groups(collection)[1].title, collection.size()) == ("Không chờ", 29)
