"""One model-written text, and the means to save it in each format and encoding."""

import io
import os
import re
import struct
import time
import unicodedata
import zipfile
import zlib
from pathlib import Path
from xml.sax.saxutils import escape

import docx
import psutil
import xlsxwriter

from docmining.reading import formats
from docmining.reading.items import File, suffix_of

FILES = Path(__file__).parent / "files"
LINES = [
    "Báo cáo tình hình sản xuất nông nghiệp",
    "Ủy ban nhân dân huyện đã hướng dẫn bà con chăm sóc lúa, phòng trừ sâu bệnh và sử dụng nước tưới tiết kiệm.",
    "Đường vào các xã miền núi được sửa chữa, nhưng việc tiêu thụ rau quả vẫn gặp khó khăn vì thiếu kho lạnh.",
    "Kỹ sư của trạm sẽ mở lớp tập huấn kỹ thuật cho những hộ nuôi tôm ở vùng ngập mặn trước kỳ thu hoạch.",
]
TEXT = "\n".join(LINES)
# Typed out, not converted, so that they check the product's tables.
TCVN3 = [
    "B¸o c¸o t×nh h×nh s¶n xuÊt n«ng nghiÖp",
    "ñy ban nh©n d©n huyÖn ®· h\xadíng dÉn bµ con ch¨m sãc lóa, phßng trõ s©u bÖnh vµ sö dông "
    "n\xadíc t\xadíi tiÕt kiÖm.",
    "§\xadêng vµo c¸c x· miÒn nói ®\xadîc söa ch÷a, nh\xadng viÖc tiªu thô rau qu¶ vÉn gÆp khã kh¨n v× thiÕu kho l¹nh.",
    "Kü s\xad cña tr¹m sÏ më líp tËp huÊn kü thuËt cho nh÷ng hé nu«i t«m ë vïng ngËp mÆn tr\xadíc kú thu ho¹ch.",
]
VNI = [
    "Baùo caùo tình hình saûn xuaát noâng nghieäp",
    "UÛy ban nhaân daân huyeän ñaõ höôùng daãn baø con chaêm soùc luùa, phoøng tröø saâu beänh vaø söû duïng nöôùc "
    "töôùi tieát kieäm.",
    "Ñöôøng vaøo caùc xaõ mieàn nuùi ñöôïc söûa chöõa, nhöng vieäc tieâu thuï rau quaû vaãn gaëp khoù khaên vì "
    "thieáu kho laïnh.",
    "Kyõ sö cuûa traïm seõ môû lôùp taäp huaán kyõ thuaät cho nhöõng hoä nuoâi toâm ôû vuøng ngaäp maën tröôùc kyø "
    "thu hoaïch.",
]
FONTS = {"unicode": LINES, "tcvn3": TCVN3, "vni": VNI, "mixed": [LINES[0], TCVN3[1], VNI[2], LINES[3]]}


def words(text):
    """In lower case, because TCVN3 has no capitals with tones."""
    return re.findall(r"\w+", text.lower())


def cp1258(text):
    """Windows-1258 has the vowels whole, but most tones apart."""

    def encoded(letter):
        parts = unicodedata.normalize("NFD", letter)
        tone = "".join(re.findall("[\u0300\u0301\u0303\u0309\u0323]", parts))
        return (unicodedata.normalize("NFC", parts.replace(tone, "")) + tone).encode("cp1258")

    return b"".join(map(encoded, text))


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rar(members):
    """A RAR 5 archive that stores its members as they are."""

    def number(value):
        return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)

    def block(fields):
        sized = number(len(fields)) + fields
        return struct.pack("<I", zlib.crc32(sized)) + sized

    def entry(name, content):
        size, checksum = number(len(content)), struct.pack("<I", zlib.crc32(content))
        return block(b"\2\2" + size + b"\4" + size + b"\x20" + checksum + b"\0\0" + number(len(name)) + name) + content

    entries = (entry(name.encode(), content) for name, content in members.items())
    return b"Rar!\x1a\x07\x01\x00" + block(b"\1\0\0") + b"".join(entries) + block(b"\5\0\0")


def compound_file(tree):
    """An OLE file of these streams and storages. Each stream is padded with zeros to the smallest plain size."""
    none, last = 0xFFFFFFFF, 0xFFFFFFFE
    sectors, chains, entries = bytearray(), [], []

    def store(data):
        start, count = len(chains), -(-len(data) // 512)
        sectors.extend(data.ljust(count * 512, b"\0"))
        chains.extend([*range(start + 1, start + count), last])
        return start

    def enter(name, content, sibling, kind):
        at, child, start, size = len(entries), none, last, 0
        entries.append(b"")
        if isinstance(content, dict):
            for inner_name, inner in content.items():
                child = enter(inner_name, inner, child, 1 if isinstance(inner, dict) else 2)
        else:
            start, size = store(content.ljust(4096, b"\0")), max(len(content), 4096)
        wide = name.encode("utf-16-le")
        entries[at] = struct.pack("<64sHBBIII36xIQ", wide, len(wide) + 2, kind, 1, none, sibling, child, start, size)
        return at

    enter("Root Entry", tree, none, 5)
    directory, tables = store(b"".join(entries)), range(len(chains), len(chains) + len(chains) // 127 + 1)
    table = [*chains, *[0xFFFFFFFD] * len(tables)]
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H10x8I", 62, 3, 0xFFFE, 9, 6, len(tables), directory, 0, 4096, last, 0, last, 0
    )
    header += struct.pack(f"<{len(tables)}I", *tables)
    return (
        header.ljust(512, b"\xff") + sectors + struct.pack(f"<{len(table)}I", *table).ljust(512 * len(tables), b"\xff")
    )


def word_runs(line):
    """Word keeps a soft hyphen as an element of its own."""
    parts = (f'<w:t xml:space="preserve">{escape(part)}</w:t>' for part in line.split("\xad"))
    return f"<w:r>{'<w:softHyphen/>'.join(parts)}</w:r>"


def word_paragraphs(lines):
    return "".join(f"<w:p>{word_runs(line)}</w:p>" for line in lines)


def docx_parts(body):
    stream = io.BytesIO()
    docx.Document().save(stream)
    parts = unzipped(stream.getvalue())
    parts["word/document.xml"] = parts["word/document.xml"].replace(b"<w:body>", b"<w:body>" + body.encode())
    return parts


def as_docx(lines):
    return zipped(docx_parts(word_paragraphs(lines)))


def with_chunks(body, chunks):
    """A .docx whose body merges in these files, by the ids c0, c1 and so on."""
    parts, links = docx_parts(body), "word/_rels/document.xml.rels"
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/aFChunk"
    added = "".join(f'<Relationship Id="c{at}" Type="{kind}" Target="{name}"/>' for at, name in enumerate(chunks))
    parts[links] = parts[links].replace(b"</Rel", f"{added}</Rel".encode())
    return zipped(parts | {name[1:] if name[0] == "/" else f"word/{name}": data for name, data in chunks.items()})


def as_word_xml(lines):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml">'
        f"<w:body>{word_paragraphs(lines)}</w:body></w:wordDocument>"
    ).encode()


def as_rtf(lines):
    def spelt(letter):
        code = ord(letter)
        return letter if code < 128 else "\\-" if code == 0xAD else f"\\'{code:x}" if code < 256 else f"\\u{code}?"

    body = "\\par\n".join("".join(map(spelt, line)) for line in lines)
    return ("{\\rtf1\\ansi\\ansicpg1252{\\fonttbl{\\f0\\fcharset0 Arial;}}\\f0 " + body + "\\par}").encode()


def as_html(lines):
    body = "".join(f"<p>{escape(line)}</p>" for line in lines)
    return f'<html><head><meta charset="utf-8"></head><body>{body}</body></html>'.encode()


def as_mht(lines):
    from email.message import EmailMessage

    message = EmailMessage()
    message.add_related(as_html(lines).decode(), subtype="html", cte="quoted-printable")
    return b"MIME-Version: 1.0\n" + message.as_bytes()


def workbook(**sheets):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True, "default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return stream.getvalue()


def as_xlsx(lines):
    return workbook(Sheet1=[[line] for line in lines])


def excel_xml(rows):
    body = "".join(
        "<Row>" + "".join(f'<Cell><Data ss:Type="String">{escape(cell)}</Data></Cell>' for cell in row) + "</Row>"
        for row in rows
    )
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    return (
        f'<?xml version="1.0"?>\n<Workbook xmlns="{space}" xmlns:ss="{space}">'
        f'<Worksheet ss:Name="Sheet1"><Table>{body}</Table></Worksheet></Workbook>'
    ).encode()


def saved(folder, files):
    """Write files, given by relative path, as bytes or as UTF-8 text."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read_bytes(name, data):
    return formats.read_item(File(name, suffix_of(name), len(data), None, data=data))


def outcomes(reading):
    """Each input's text, or the code of the reason why it was skipped."""
    return {one.name: one.text if hasattr(one, "text") else one.message.code for one in reading}


def faulty_parser(batch):
    """Fails as a native library would, on the files that are named so."""
    for one in batch:
        if hasattr(one, "text") and one.name.startswith("crash"):
            os.abort()
        if hasattr(one, "text") and one.name.startswith("hang"):
            re.match("(a*)*b", "a" * 99)  # holds the interpreter's lock for ever
    return batch


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return met


def have_ended(processes):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return wait_until(lambda: all(map(has_ended, processes)))
