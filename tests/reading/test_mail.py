"""E-mail. The messages are model-written."""

import html
import mailbox
import random
import re
import struct
from email.message import EmailMessage

import pytest
from compressed_rtf import compress
from reading import made
from reading.made import LINES, TEXT, outcomes, saved

from docmining import read
from docmining.reading import original

SUBJECT, BODY, EARLIER = LINES[:3]
FIELDS = {"date": "2024-03-05", "sender": "vanthu@example.vn"}
SIGNATURE = "Phòng Tài chính Kế hoạch\nSố 1 đường Lúa\nĐT: 0200 000 000"
HEADER = "Từ: Văn thư\nĐã gửi: 4/3/2024\nĐến: Trạm\nChủ đề: Đường\n"


def message(body=BODY, subject=SUBJECT, subtype="plain", attached=()):
    mail = EmailMessage()
    mail["From"], mail["Date"], mail["Subject"] = "Văn thư <vanthu@example.vn>", "5 Mar 2024 08:00 +0700", subject
    mail.set_content(body, subtype=subtype)
    for name, content in attached:
        mail.add_attachment(content, maintype="application", subtype="octet-stream", filename=name)
    return mail


def only(tmp_path, mail):
    [document] = read(saved(tmp_path, {"a.eml": mail if isinstance(mail, bytes) else mail.as_bytes()}))
    return document


def test_a_message_and_each_attachment_are_documents(tmp_path):
    word = made.as_docx(LINES)
    mail = message(attached=[("Báo cáo.docx", word), ("Báo cáo.docx", b""), ("a.zip", made.zipped({"a.txt": "Mưa"}))])
    mail.add_attachment(message(EARLIER, "Đường/cầu"))
    documents = list(read(saved(tmp_path, {"a.eml": mail.as_bytes()})))
    assert {name: text.strip() for name, text in outcomes(documents).items()} == {
        "a.eml": f"{SUBJECT}\n{BODY}",
        "a.eml/Báo cáo.docx": TEXT,
        "a.eml/Báo cáo (2).docx": "empty",
        "a.eml/a.zip/a.txt": "Mưa",
        "a.eml/Đường cầu.eml": f"Đường/cầu\n{EARLIER}",
    }
    assert (documents[0].heading, documents[0].fields) == (SUBJECT, FIELDS)
    with original(documents[1].origin) as stream:
        assert stream.read() == word


PIECES = [
    *LINES,
    SIGNATURE,
    HEADER,
    "",
    "--",
    "-- ",
    "Trân trọng,",
    "Xi măng 85.000 một bao",
    "From 8:00 to 9:00",
    f"Vào Th 2, 4 thg 3, 2024 lúc 09:00 Trạm <tram@example.vn> đã viết:\n> {EARLIER}",
    "-----Original Message-----",
    "Đã gửi từ iPhone của tôi",
    "Thư này là bảo mật. Nếu nhận nhầm, xin hãy xóa đi.",
]
WRAPPERS = ["<p>{}</p>", '<div class="gmail_signature">{}</div>', '<blockquote type="cite">{}</blockquote>']


def test_every_word_of_a_body_is_in_its_text(tmp_path):
    chance, box, bodies = random.Random(1), mailbox.mbox(tmp_path / "thư.mbox"), []
    for _ in range(150):
        pieces = chance.choices(PIECES, k=chance.randint(1, 8))
        markup = "".join(chance.choice(WRAPPERS).format(html.escape(piece)) for piece in pieces)
        mail = message(subject=chance.choice(["", "Re: ", "Fwd: "]) + "Đường")
        encoding = chance.choice(["8bit", "base64", "quoted-printable"])
        form = chance.choice(["plain", "html", "both"])
        mail.set_content("\n".join(pieces[: chance.randrange(9)] if form == "both" else pieces), cte=encoding)
        if form != "plain":
            (mail.set_content if form == "html" else mail.add_alternative)(markup, subtype="html", cte=encoding)
        box.add(mail)
        bodies.append(["Đường", *" ".join(pieces).split()])
    box.close()
    assert [(one.text.split(), one.warnings) for one in read(tmp_path)] == [(words, ()) for words in bodies]


def test_a_small_picture_is_a_logo_only_if_the_text_shows_it(tmp_path):
    mail = message(f'<p>{BODY}<img src="cid:logo">', subtype="html")
    for name in "logo", "fax":
        mail.add_attachment(b"", maintype="image", subtype="gif", filename=f"{name}.gif", cid=f"<{name}>")
    tree = {"__properties_version1.0": b"", **properties(p1000=BODY, p1013='<img src="cid:logo">')}
    tree |= {f"__attach_version1.0_{name}": properties(p3707=f"{name}.gif", p3712=name) for name in ("logo", "fax")}
    saved(tmp_path, {"a.eml": mail.as_bytes(), "b.msg": made.compound_file(tree)})
    assert list(outcomes(read(tmp_path))) == ["a.eml", "a.eml/fax.gif", "b.msg", "b.msg/fax.gif"]


@pytest.mark.parametrize(
    "stated",
    [
        "Báo cáo quý 1.txt",
        "=?UTF-8?Q?B=C3=A1o_c=C3=A1o_qu=C3=BD_1.txt?=",
        '"=?UTF-8?Q?B=C3=A1o_c=C3=A1o?=\n =?UTF-8?Q?_qu=C3=BD_1.txt?="',
    ],
)
def test_an_attachments_name_need_not_be_quoted(tmp_path, stated):
    mail = message(attached=[("a.txt", "Mưa".encode())])
    mail.set_boundary("--=_1")
    data = mail.as_bytes().replace(b'"a.txt"', stated.encode()).replace(b'"--=_1"', b"--=_1")
    assert outcomes(read(saved(tmp_path, {"a.eml": data})))["a.eml/Báo cáo quý 1.txt"] == "Mưa"


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r", b" \n"])
def test_line_ends_make_no_difference(tmp_path, line_end):
    data = message(BODY, attached=[("a.txt", "Mưa".encode())]).as_bytes()
    documents = read(saved(tmp_path, {"a.eml": re.sub(rb"(?<=.)\n(\n?)", lambda end: line_end + end[1] * 2, data)}))
    assert outcomes(documents) == {"a.eml": f"{SUBJECT}\n{BODY}", "a.eml/a.txt": "Mưa"}


def test_a_cut_message_says_so(tmp_path):
    data = message(attached=[("a.txt", TEXT.encode())]).as_bytes()
    first, *_ = read(saved(tmp_path, {"a.eml": data[:-200]}))
    assert [warning.code for warning in first.warnings] == ["cut_off"]


@pytest.mark.parametrize(
    ("encoding", "end"), [*(("base64", -cut) for cut in range(8, 12)), ("quoted-printable", -2), ("8bit", -2)]
)
def test_a_cut_message_of_one_part_says_so_and_keeps_its_start(tmp_path, encoding, end):
    (mail := message()).set_content(f"{BODY} Hết giờ", cte=encoding)
    cut = only(tmp_path, mail.as_bytes()[:end])
    assert (BODY in cut.text, [warning.code for warning in cut.warnings]) == (True, ["cut_off"])


@pytest.mark.parametrize(
    ("name", "separator"),
    [("Đến.mbox/mbox", "From a@example.vn Tue Mar  5 08:00:00 2024"), ("Inbox", "From "), ("Năm 3.2024", "From - ")],
)
def test_the_mailboxes_of_apple_and_thunderbird(tmp_path, name, separator):
    entries = {"Lúa": "0001", "Xóa": "0009", "Đường": "0000"}
    data = b"".join(
        f"{separator}\nX-Mozilla-Status: {status}\n".encode() + message(BODY, subject).as_bytes() + b"\n"
        for subject, status in entries.items()
    )
    found = outcomes(read(saved(tmp_path, {name: data, "z.zip": made.zipped({name: data})})))
    assert list(found.values()) == [f"Lúa\n{BODY}", "deleted_message", f"Đường\n{BODY}"] * 2


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_mailbox_gives_each_message(tmp_path, line_end):
    box = mailbox.mbox(tmp_path / "thư.mbox")
    box.add(message(f"{BODY}\nFrom 8:00", "Lúa"))
    box.add(message(EARLIER, "Đường", attached=[("a.txt", "Mưa".encode())]))
    box.close()
    (tmp_path / "thư.mbox").write_bytes(line_end.join((tmp_path / "thư.mbox").read_bytes().splitlines()) + line_end)
    assert outcomes(read(tmp_path)) == {
        "thư.mbox/1 Lúa.eml": f"Lúa\n{BODY}\nFrom 8:00",
        "thư.mbox/2 Đường.eml": f"Đường\n{EARLIER}",
        "thư.mbox/2 Đường.eml/a.txt": "Mưa",
    }


def properties(**texts):
    return {f"__substg1.0_{number[1:]}001F": text.encode("utf-16-le") for number, text in texts.items()}


@pytest.mark.parametrize(
    "body",
    [
        properties(p1000=BODY),
        {"__substg1.0_10130102": made.as_html([BODY])},
        {"__substg1.0_10090102": compress(made.as_rtf([BODY]))},
    ],
)
def test_outlooks_own_format(tmp_path, body):
    sent = struct.pack("<32xIIQ", 0x00390040, 0, (1_709_600_400 + 11_644_473_600) * 10**7)
    inner = properties(p001A="IPM.Note", p0037="Đường", p1000=EARLIER)
    tree = {
        "__properties_version1.0": sent,
        **properties(p0037=SUBJECT, p5D01=FIELDS["sender"]),
        **body,
        "__attach_version1.0_#00000000": properties(p3707="Báo cáo.docx")
        | {"__substg1.0_37010102": made.as_docx(LINES)},
        "__attach_version1.0_#00000001": {"__substg1.0_3701000D": inner},
    }
    documents = list(read(saved(tmp_path, {"a.msg": made.compound_file(tree)})))
    assert {name: text.strip() for name, text in outcomes(documents).items()} == {
        "a.msg": f"{SUBJECT}\n{BODY}",
        "a.msg/Báo cáo.docx": TEXT,
        "a.msg/Đường.eml": f"Đường\n{EARLIER}",
    }
    assert documents[0].fields == FIELDS


def test_what_is_no_message_is_skipped(tmp_path):
    files = {"a.eml": "Mưa to", "b.msg": made.compound_file({"a": b""}), "c.mbox": "", "d.eml": "To: a@example.vn\n\n"}
    assert list(outcomes(read(saved(tmp_path, files))).values()) == ["damaged", "damaged", "empty", "blank_text"]
