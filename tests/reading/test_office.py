"""What office files say beside their text: merged parts, damage, titles and pages."""

import io
import random
import zipfile

import docx
import pytest
from docx.shared import Pt
from PIL import Image
from reading import made
from reading.made import LINES, TCVN3, TEXT, read_bytes, words
from reading.printed import encoded

from docmining.reading import formats
from docmining.reading.parsing import DEFAULT_OPTIONS

SAVED = made.unzipped((made.FILES / "saved.zip").read_bytes())


def codes(document):
    return [warning.code for warning in document.warnings]


def saved_docx(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


CHUNKS = {
    "a.docx": made.as_docx(LINES[1:3]),
    "merged/a.rtf": made.as_rtf(LINES[1:3]),
    "/a.txt": "\n".join(LINES[1:3]).encode(),
    "a.html": f'<p><a href="/">{LINES[1]}</a></p><footer>{LINES[2]}</footer>'.encode(),
}


@pytest.mark.parametrize("name", CHUNKS)
def test_a_merged_file_is_read_in_its_place(name):
    chunk = '<w:altChunk r:id="c0"><w:altChunkPr/></w:altChunk>'
    body = made.word_paragraphs(LINES[:1]) + chunk + made.word_paragraphs(LINES[3:])
    document = read_bytes("a.docx", made.with_chunks(body, {name: CHUNKS[name]}))
    assert (words(document.text), document.warnings) == (words(TEXT), ())


def test_a_merged_file_that_is_damaged_is_told_of():
    body = made.word_paragraphs(LINES[:1]) + '<w:altChunk r:id="c0"/><w:altChunk r:id="none"/>'
    document = read_bytes("a.docx", made.with_chunks(body, {"a.docx": b"PK\3\4"}))
    assert (document.text.strip(), codes(document)) == (LINES[0], ["part_damaged"])


@pytest.mark.parametrize("write", [made.as_rtf, made.as_word_xml, made.as_mht, made.as_html])
def test_a_file_that_is_cut_off_says_so(write):
    name, data = "a.doc", write(LINES * 3)
    assert read_bytes(name, data).warnings == ()
    for end in random.Random(1).sample(range(len(data) // 3, len(data) * 3 // 4), 12):
        document = read_bytes(name, data[:end])
        assert (codes(document), bool(document.checksum)) == (["cut_off"], True)


@pytest.mark.parametrize("data", [TEXT.encode()[:-4], TEXT.encode()[:99] + bytes(99)], ids=["in a letter", "unfilled"])
def test_plain_text_that_is_cut_off_says_so(data):
    document = read_bytes("a.txt", data)
    assert TEXT.startswith(document.text)
    assert codes(document) == ["cut_off"]


@pytest.mark.parametrize(
    ("name", "part"),
    [("a.docx", "word/document.xml"), ("unicode.odt", "content.xml"), ("unicode.pptx", "ppt/slides/slide1.xml")],
)
def test_a_damaged_part_gives_what_is_left_and_says_so(name, part):
    parts = made.unzipped(SAVED.get(name) or made.as_docx(LINES))
    cut = read_bytes(name, made.zipped(parts | {part: parts[part][: parts[part].index("Kỹ sư".encode())]}))
    assert (words(cut.text), codes(cut)) == (words(" ".join(LINES[:3])), ["part_damaged"])
    stray = read_bytes(name, made.zipped(parts | {part: parts[part].replace(b"kho ", b"kho & \x0b")}))
    assert (words(stray.text), stray.warnings) == (words(TEXT), ())


def test_a_damaged_picture_does_not_cost_a_file_its_text():
    parts = made.docx_parts(made.word_paragraphs(LINES) + '<w:p><w:pict><v:imagedata r:id="p"/></w:pict></w:p>')
    links = "word/_rels/document.xml.rels"
    parts[links] = parts[links].replace(b"</Rel", b'<Relationship Id="p" Type="image" Target="media/a.png"/></Rel')
    data = made.zipped(parts | {"word/media/a.png": b"pixels"}, zipfile.ZIP_STORED)
    document = read_bytes("a.docx", data.replace(b"pixels", b"pixel5"))
    assert (words(document.text), codes(document)) == (words(TEXT), ["part_damaged"])


def test_an_alignment_tab_parts_words():
    body = '<w:p><w:r><w:t>Sở Nội vụ</w:t><w:ptab w:alignment="right"/><w:t>Trang 1</w:t></w:r></w:p>'
    assert read_bytes("a.docx", made.zipped(made.docx_parts(body))).text == "Sở Nội vụ\tTrang 1"


def test_a_header_that_is_missing_is_told_of():
    document = docx.Document()
    document.add_paragraph(LINES[1])
    document.sections[0].header.add_paragraph(LINES[0])
    parts = made.unzipped(saved_docx(document))
    del parts["word/header1.xml"]
    assert codes(read_bytes("a.docx", made.zipped(parts))) == ["part_damaged"]


@pytest.mark.parametrize("spoil", ["missing", "cut"])
def test_a_picture_or_a_footer_that_is_missing_or_cut_is_told_of(spoil):
    document = docx.Document()
    document.add_paragraph(LINES[1])
    document.add_picture(io.BytesIO(encoded(Image.new("L", (8, 8)))))
    document.sections[0].footer.add_paragraph(LINES[0])
    parts = made.unzipped(saved_docx(document))
    assert read_bytes("a.docx", made.zipped(parts)).warnings == ()
    if spoil == "missing":
        del parts["word/media/image1.png"]
    else:
        parts["word/footer1.xml"] = parts["word/footer1.xml"][:-20]
    assert codes(read_bytes("a.docx", made.zipped(parts))) == ["part_damaged"]


def test_a_slides_notes_that_are_missing_are_told_of():
    parts, links = made.unzipped(SAVED["unicode.pptx"]), "ppt/slides/_rels/slide1.xml.rels"
    link = b'<Relationship Id="n" Type="notesSlide" Target="../notesSlides/notesSlide9.xml"/>'
    parts[links] = parts[links].replace(b"</Rel", link + b"</Rel")
    assert codes(read_bytes("a.pptx", made.zipped(parts))) == ["part_damaged"]


AS_PROGRAMS_WRITE = {
    "another prefix": lambda xml: xml.replace("w:", "ns0:").replace("xmlns:w=", "xmlns:ns0=").encode(),
    "UTF-16": lambda xml: xml.replace("UTF-8", "UTF-16").encode("utf-16"),
    "falsely UTF-16": lambda xml: xml.replace("UTF-8", "UTF-16").encode(),
    "indented": lambda xml: xml.replace("><", ">\n  <").encode(),
    "character references": lambda xml: xml.encode("ascii", "xmlcharrefreplace"),
    "CDATA": lambda xml: xml.replace("a &lt; b", "<![CDATA[a < b]]>").encode(),
    "unescaped": lambda xml: xml.replace("&lt;", "<").encode(),
}


@pytest.mark.parametrize("way", AS_PROGRAMS_WRITE)
def test_words_xml_is_read_however_a_program_wrote_it(way):
    parts = made.docx_parts(made.word_paragraphs([*LINES, "a < b"]))
    parts["word/document.xml"] = AS_PROGRAMS_WRITE[way](parts["word/document.xml"].decode())
    document = read_bytes("a.docx", made.zipped(parts))
    assert (document.text, document.warnings) == (f"{TEXT}\na < b", ())


def test_a_letterhead_in_a_table_keeps_its_columns_and_an_empty_cell_its_place():
    document = docx.Document()
    document.add_paragraph("Bản lưu")
    left, right, _, date = document.add_table(2, 2)._cells
    left.paragraphs[0].add_run("SỞ Y TẾ").bold, left.paragraphs[0].alignment = True, 1
    right.text, date.text = "CỘNG HÒA\nĐộc lập", "ngày 5"
    content = formats.parse(".docx", saved_docx(document), DEFAULT_OPTIONS)
    assert content.text == "Bản lưu\nSỞ Y TẾ\tCỘNG HÒA\nĐộc lập\n\tngày 5"
    assert [(line.text, line.left, line.right, line.is_bold, line.is_centred) for line in content.lines] == [
        ("Bản lưu", 0, 1, False, False),
        ("SỞ Y TẾ", 0, 0.5, True, True),
        *((text, 0.5, 1, False, False) for text in ("CỘNG HÒA", "Độc lập", "ngày 5")),
    ]


@pytest.mark.parametrize("write", [made.as_docx, made.as_rtf, made.as_word_xml])
def test_the_opening_lines_are_repaired(write):
    assert [line.text for line in formats.parse(".doc", write([*TCVN3, "Sè 1"]), DEFAULT_OPTIONS).lines][2:] == [
        *LINES[2:],
        "Số 1",
    ]


def test_what_a_word_file_sets_off_is_prominent_in_the_files_own_font():
    document = docx.Document()
    document.add_heading("Môc mét", 1).runs[0].font.size = Pt(11)
    centred = document.add_paragraph()
    centred.alignment, centred.add_run("Sè 1").bold = 1, True
    document.add_paragraph().add_run(TCVN3[0]).font.size = Pt(18)
    for line in TCVN3[1:]:
        document.add_paragraph(line).runs[0].bold = line == TCVN3[1]
    read = read_bytes("a.docx", saved_docx(document))
    assert read.prominent == (LINES[0], "Số 1", "Mục một")
    assert read.pages is None  # the figures in the file are its template's


def test_what_an_opendocument_file_sets_off_is_prominent():
    parts = made.unzipped(SAVED["unicode.odt"])
    style = b'<style:style style:name="Big"><style:text-properties fo:font-size="20pt"/></style:style>'
    content = parts["content.xml"].replace(
        b"<office:automatic-styles/>", b"<office:automatic-styles>%b</office:automatic-styles>" % style
    )
    title = LINES[0].encode()
    parts["content.xml"] = content.replace(title, b'<text:span text:style-name="Big">%b</text:span>' % title)
    read = read_bytes("a.odt", made.zipped(parts))
    assert (read.prominent, read.pages) == ((LINES[0],), 1)


@pytest.mark.parametrize("name", ["unicode.pptx", "unicode.ppt", "unicode.odp"])
def test_slides_count_as_pages(name):
    assert read_bytes(name, SAVED[name]).pages == 1


@pytest.mark.parametrize(("characters", "pages"), [(len(TEXT), 2), (9, None)])
def test_a_stated_number_of_pages_counts_if_the_figures_fit_the_text(characters, pages):
    figures = b"{\\info\\nofpages2\\nofchars%d}\\f0 " % characters
    assert read_bytes("a.rtf", made.as_rtf(LINES).replace(b"\\f0 ", figures)).pages == pages
