import csv
import io
import unicodedata

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import made
from reading.made import FONTS, LINES, TCVN3, TEXT, VNI, outcomes, read_bytes, saved, words
from reading.printed import pdf, placed

from docmining import read
from docmining.reading.formats import Scan
from docmining.values.documents import Document

WRITERS = {
    "docx": made.as_docx,
    "rtf": made.as_rtf,
    "html": made.as_html,
    "mht": made.as_mht,
    "xml": made.as_word_xml,
    "xlsx": made.as_xlsx,
    "xls": lambda lines: made.excel_xml([[line] for line in lines]),
    "pdf": lambda lines: pdf(placed(lines), size=(842, 595)),
    "txt": lambda lines: "\r\n".join(lines).encode(),
}
SAVED = made.unzipped((made.FILES / "saved.zip").read_bytes())
LOCKED = made.unzipped((made.FILES / "locked.zip").read_bytes())
PARTS = made.docx_parts(made.word_paragraphs(LINES))
SAME_TEXT = {
    **{f"{font}.{suffix}": write(lines) for font, lines in FONTS.items() for suffix, write in WRITERS.items()},
    **{f"saved/{name}": data for name, data in SAVED.items()},
    **{f"{code}.txt": TEXT.encode(code) for code in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")},
    "cp1258.txt": made.cp1258(TEXT),
    "decomposed.md": unicodedata.normalize("NFD", TEXT).encode(),
    "tcvn3-ansi.txt": "\n".join(TCVN3).encode("cp1252"),
    "vni-ansi.txt": "\r".join(VNI).encode("cp1252"),
    "misread-utf-8.txt": TEXT.encode().decode("latin-1").encode(),
    "references.txt": TEXT.encode("latin-1", "xmlcharrefreplace"),
    "symbol-font.docx": made.as_docx(["".join(chr(0xF000 + ord(c)) for c in line) for line in TCVN3]),
    "vietnamese-windows.rtf": made.as_rtf(VNI).replace(b"1252", b"1258"),
    "false-charset.htm": made.as_html(TCVN3).decode().replace("utf-8", "windows-1258").encode("cp1252"),
    "marked.rtf": b"\xef\xbb\xbf\r\n" + made.as_rtf(LINES),
    "part-missing.docx": made.zipped({name: part for name, part in PARTS.items() if "styles" not in name}),
    "wrapped-page.docx": made.with_chunks('<w:altChunk r:id="c0"/>', {"/afchunk.mht": made.as_mht(LINES)}),
    "CAPITALS.DOCX": made.as_docx(LINES),
    "Báo cáo 3.2019": SAVED["unicode.doc"],
    **{f"really-{suffix}.doc": write(LINES) for suffix, write in WRITERS.items()},
    "really-utf-16-html.doc": made.as_html(LINES).decode().encode("utf-16"),
    "linking-html.doc": '<div class="title">{}</div><p>{}<p><a href="/">{}</a><footer>{}'.format(*LINES).encode(),
    "really-doc.docx": SAVED["unicode.doc"],
    "really-docx.txt": made.as_docx(LINES),
}
UNUSABLE = {
    **dict.fromkeys(LOCKED.items(), "password"),
    ("nothing.docx", b""): "empty",
    ("blank.txt", b" \r\n"): "no_text",
    ("blank.docx", made.as_docx([])): "no_text",
    ("cut.docx", made.as_docx(LINES)[:-300]): "damaged",
    ("cut.doc", SAVED["unicode.doc"][:9000]): "damaged",
    ("cut.pdf", b"%PDF-1.4\n1 0"): "damaged",
    ("zeros.doc", bytes(5000)): "damaged",
    ("zeros.txt", bytes(5000)): "not_text",
    ("accents-lost.txt", TEXT.encode("cp1252", "replace")): "garbled",
    ("other-font.txt", "\n".join(TCVN3 * 4).translate(str.maketrans("íêÖ×ËÕñ¸", "Õ×íÉêñËÞ")).encode()): "garbled",
    ("files.rar", b"Rar!"): "damaged",
    ("files.tar", b"a"): "other_archive",
    ("setup.exe", b"MZ"): "unknown_format",
    ("settings.xml", b"<?xml version='1.0'?><a>b</a>"): "unknown_format",
    ("scripts.html", b"<html><body><script>go()</script></body></html>"): "page_without_text",
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    files = SAME_TEXT | dict(UNUSABLE.keys())
    return outcomes(read(saved(tmp_path_factory.mktemp("formats"), files)))


@pytest.mark.parametrize("name", SAME_TEXT)
def test_one_text_gives_the_same_words_in_every_format_and_encoding(found, name):
    assert words(found[name]) == words(TEXT)


@pytest.mark.parametrize(("name", "reason"), [(name, reason) for (name, _), reason in UNUSABLE.items()])
def test_an_unusable_file_is_skipped_with_its_reason(found, name, reason):
    assert found[name] == reason


def test_word_tables_boxes_notes_and_insertions_are_read_but_not_deletions():
    run, paragraphs = made.word_runs, made.word_paragraphs
    parts = made.docx_parts(
        f"<w:tbl><w:tr><w:tc>{paragraphs(['bảng'])}</w:tc></w:tr></w:tbl>"
        f"<w:p><w:r><w:pict><v:shape><v:textbox><w:txbxContent>{paragraphs(['hộp'])}</w:txbxContent></v:textbox>"
        "</v:shape></w:pict></w:r></w:p>"
        f'<w:p><w:ins w:id="1">{run("chèn")}</w:ins><w:del w:id="2"><w:r><w:delText>xóa</w:delText></w:r></w:del>'
        '<w:r><w:footnoteReference w:id="5"/></w:r></w:p>'
    )
    space = "http://schemas.openxmlformats.org"
    parts["word/footnotes.xml"] = (
        f'<w:footnotes xmlns:w="{space}/wordprocessingml/2006/main">'
        f'<w:footnote w:id="5">{paragraphs(["cước"])}</w:footnote></w:footnotes>'
    )
    link = f'<Relationship Id="n" Type="{space}/officeDocument/2006/relationships/footnotes" Target="footnotes.xml"/>'
    links = "word/_rels/document.xml.rels"
    parts[links] = parts[links].replace(b"</Rel", f"{link}</Rel".encode())
    assert words(read_bytes("a.docx", made.zipped(parts)).text) == ["bảng", "hộp", "chèn", "cước"]


def test_the_paragraphs_of_a_word_cell_stay_apart():
    cell, after = made.word_paragraphs(LINES[:2]), made.word_paragraphs(LINES[2:])
    parts = made.docx_parts(f"<w:tbl><w:tr><w:tc>{cell}</w:tc></w:tr></w:tbl>{after}")
    assert read_bytes("a.docx", made.zipped(parts)).text.strip().split("\n") == list(LINES)


def test_rtf_deletions_are_left_out():
    assert words(read_bytes("a.rtf", rb"{\rtf1 one {\deleted two }{\revised three}\par}").text) == ["one", "three"]


def test_a_title_is_the_heading_and_a_comment_brings_no_label():
    document, stream = docx.Document(), io.BytesIO()
    document.add_heading(LINES[0], 0)
    document.add_comment(document.add_paragraph(LINES[1]).runs, text=LINES[2], author="Tác giả")
    document.save(stream)
    result = read_bytes("a.docx", stream.getvalue())
    assert (result.heading, words(result.text)) == (LINES[0], words(" ".join(LINES[:3])))


@settings(max_examples=150)
@given(st.sampled_from([name for name in SAME_TEXT if "ppt" not in name]), st.floats(0, 1), st.binary(max_size=9))
def test_damage_anywhere_gives_text_or_a_reason(name, where, noise):
    data = SAME_TEXT[name]
    at = int(where * len(data))
    result = read_bytes(name, data[:at] + noise + data[at + len(noise) :] if noise else data[:at])
    if isinstance(result, Scan):  # a page whose text is garbled is recognised instead
        assert result.content.scanned_pages
    else:
        assert result.text.strip() if isinstance(result, Document) else result.reason


def test_real_files_hold_their_phrases(shared):
    from docmining.language.normalise import normalise

    with open(shared / "files" / "index.tsv", encoding="utf-8") as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    texts = {one.name: one.text for one in read(shared / "files") if isinstance(one, Document)}
    for row in rows:
        if row["expect"] == "text":  # the others are scans
            phrase, text = (" ".join(normalise(one.lower()).split()) for one in (row["phrase"], texts[row["file"]]))
            assert phrase in text, row["file"]
