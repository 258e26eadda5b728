"""E-mail. The messages are model-written."""

import mailbox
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
    assert documents[0].checksum  # two replies may have the same words
    with original(documents[1].origin) as stream:
        assert stream.read() == word


@pytest.mark.parametrize(
    "rest",
    [
        f"\nVào Th 2, 4 thg 3, 2024 lúc 09:00 Trạm <\ntram@example.vn> đã viết:\n\n> {EARLIER}\n>> {TEXT[:30]}",
        f"\nOn Mon, 4 Mar 2024, Trạm wrote:\n> {EARLIER}\n\n-- \nVăn thư",
        f"-----Original Message-----\n{HEADER}\n{EARLIER}",
        f"Trân trọng,\n{SIGNATURE}\n\n________________\n{HEADER}\n{EARLIER}",
        f"\n{SIGNATURE}\n\nThư này là bảo mật. Nếu nhận nhầm, xin hãy xóa đi.",
        "\nĐã gửi từ iPhone của tôi",
    ],
)
def test_quoted_replies_and_signatures_are_left_out(tmp_path, rest):
    assert only(tmp_path, message(f"{BODY}\n{rest}", f"RE: Re: {SUBJECT}")).text == f"{SUBJECT}\n{BODY}"


@pytest.mark.parametrize(
    "body",
    [
        f"Kính gửi Trạm,\nTrân trọng thông báo:\n{BODY}",
        f"{BODY}\n-----\nGiờ họp là tám giờ.",
        "Chào anh,\nChân thành cảm ơn anh!\nBên em đồng ý thuê kho từ tháng sau.",
        f"Lịch tập huấn\nTừ: 5/3\nĐến: 7/3\n{BODY}",
        f"Kính gửi Trạm,\nGửi từ hôm qua mà chưa thấy ai trả lời.\n{EARLIER[:40]}",
    ],
)
def test_the_senders_own_words_stay(tmp_path, body):
    assert only(tmp_path, message(body)).text == f"{SUBJECT}\n{body}"


@pytest.mark.parametrize("subject", ["Fwd: Đường", "Đường"])
def test_a_forwarded_message_is_kept(tmp_path, subject):
    body = f"Gửi anh.\n\n---------- Forwarded message ---------\n{HEADER}\n{EARLIER}\nTrân trọng.\n{SIGNATURE}"
    assert only(tmp_path, message(body, subject)).text == f"Đường\nGửi anh.\n{EARLIER}"


def test_a_small_picture_is_a_logo_only_if_the_text_shows_it(tmp_path):
    mail = message(f'<p>{BODY}<img src="cid:logo">', subtype="html")
    for name in "logo", "fax":
        mail.add_attachment(b"", maintype="image", subtype="gif", filename=f"{name}.gif", cid=f"<{name}>")
    tree = {"__properties_version1.0": b"", **properties(p1000=BODY, p1013='<img src="cid:logo">')}
    tree |= {f"__attach_version1.0_{name}": properties(p3707=f"{name}.gif", p3712=name) for name in ("logo", "fax")}
    saved(tmp_path, {"a.eml": mail.as_bytes(), "b.msg": made.compound_file(tree)})
    assert list(outcomes(read(tmp_path))) == ["a.eml", "a.eml/fax.gif", "b.msg", "b.msg/fax.gif"]


def test_a_message_is_not_taken_for_its_own_signature_or_disclaimer(tmp_path):
    assert only(tmp_path, message(f'<div id="Signature">{BODY}</div>', subtype="html")).text.endswith(BODY)
    request = "Văn bản này là bí mật, đề nghị người nhận thư báo cáo trước thứ sáu."
    assert only(tmp_path, message(f"Chào anh,\n\n{request}")).text.endswith(request)


def test_html_is_read_where_the_plain_form_is_a_stub(tmp_path):
    mail = message("Xem thư.")
    quoted = f'<div>On 4/3/2024 Trạm wrote:</div><blockquote type="cite"><p>{EARLIER}</p></blockquote>'
    mail.add_alternative(f'<p>{BODY}</p><div class="gmail_signature">Văn thư</div>{quoted}', subtype="html")
    assert only(tmp_path, mail).text == f"{SUBJECT}\n{BODY}"


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r", b" \n"])
def test_line_ends_make_no_difference(tmp_path, line_end):
    data = message(f"{BODY}\n> {EARLIER}", attached=[("a.txt", "Mưa".encode())]).as_bytes()
    documents = read(saved(tmp_path, {"a.eml": re.sub(rb"(?<=.)\n(\n?)", lambda end: line_end + end[1] * 2, data)}))
    assert outcomes(documents) == {"a.eml": f"{SUBJECT}\n{BODY}", "a.eml/a.txt": "Mưa"}


def test_a_cut_message_says_so(tmp_path):
    data = message(attached=[("a.txt", TEXT.encode())]).as_bytes()
    first, *_ = read(saved(tmp_path, {"a.eml": data[:-200]}))
    assert [warning.code for warning in first.warnings] == ["cut_off"]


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
