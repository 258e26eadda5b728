"""Model-written pages for the tests of PDFs and scans: typed at given places, or drawn as pictures."""

import io
import re

import pytest
from PIL import Image, ImageDraw, ImageFont

from docmining.reading import Reading, scans
from docmining.reading.items import File, suffix_of

NOTICE = [
    "Ủy ban nhân dân xã thông báo lịch tiếp công dân trong tháng tới.",
    "Người dân có ý kiến về đất đai được tiếp vào sáng thứ hai tại trụ sở.",
    "Hồ sơ cần có đơn đề nghị và bản sao giấy chứng nhận quyền sử dụng đất.",
]
LEFT = [
    "Thư viện xã mở cửa từ thứ hai",
    "đến thứ sáu và cho mượn sách",
    "về nhà trong hai tuần, riêng",
    "báo và tạp chí đọc tại chỗ.",
]
RIGHT = [
    "Sân vận động được sửa lại để",
    "kịp đón giải bóng đá của các",
    "trường học vào cuối mùa xuân",
    "năm nay theo đúng kế hoạch.",
]
LETTERHEAD = [
    (70, 70, "UBND HUYỆN AN LÃO"),
    (270, 70, "CỘNG HÒA XÃ HỘI CHỦ NGHĨA VIỆT NAM"),
    (70, 88, "PHÒNG NỘI VỤ"),
    (310, 88, "Độc lập - Tự do - Hạnh phúc"),
    (70, 116, "Số: 286/TB-PNV"),
    (290, 116, "An Lão, ngày 26 tháng 8 năm 2024"),
]
SIGNATURE = [
    "Ký bởi: Ủy ban nhân dân",
    "huyện An Lão",
    "Email: vanthu@example.org",
    "Thời gian ký: 26.08.2024 09:15:02 +07:00",
]

needs_model = pytest.mark.skipif(scans.model_state() != "ready", reason="text recognition is not installed")


def placed(lines, x=60, y=200, step=20):
    """Each line as (x, y, text), in points from the top left corner."""
    return [(x, y + step * number, line) for number, line in enumerate(lines)]


def picture(lines, dpi=150):
    for name in ("DejaVuSerif.ttf", "times.ttf", "Times New Roman.ttf", None):
        if name is None:
            pytest.skip("no font with Vietnamese letters is installed")
        try:
            font = ImageFont.truetype(name, 10 * dpi / 72)
            break
        except OSError:
            continue
    page = Image.new("L", (595 * dpi // 72, 842 * dpi // 72), 255)
    for x, y, line in lines:
        ImageDraw.Draw(page).text((x * dpi / 72, y * dpi / 72), line, font=font, anchor="ls")
    return page


def encoded(image, kind="PNG", **options):
    stream = io.BytesIO()
    image.copy().save(stream, kind, **options)
    return stream.getvalue()


def pdf(*pages, annotations=(), size=(595, 842)):
    """Each page is a list of pictures that fill it, and of (x, y, text) or (x, y, text, size), drawn in that order.

    `annotations` go on the first page. Each is the source of its dictionary, in which %s stands for an appearance
    that shows the text given with it.
    """
    texts = [part[2] for page in pages for part in page if isinstance(part, tuple)] + [one[1] for one in annotations]
    codes = {" ": 32} | dict(zip(sorted(set("".join(texts)) - {" "}), range(33, 256), strict=False))
    objects = ["", ""]

    def added(source):
        objects.append(source)
        return f"{len(objects)} 0 R"

    def stream(content, keys=""):
        return added(f"<<{keys}/Length {len(content)}>>\nstream\n{content}\nendstream")

    def shown(x, y, text, points=10):
        return f"BT /F {points} Tf {x} {size[1] - y} Td <{bytes(map(codes.get, text)).hex()}> Tj ET "

    pairs = "".join(f"<{code:02x}> <{ord(letter):04x}>\n" for letter, code in codes.items())
    letters = stream(
        f"begincmap 1 begincodespacerange <00> <ff> endcodespacerange {len(codes)} beginbfchar\n{pairs}endbfchar"
    )
    widths = f"/FirstChar 0/LastChar 255/Widths[{'600 ' * 256}]"
    font = f"/Font<</F {added(f'<</Type/Font/Subtype/Type1/BaseFont/Courier/ToUnicode {letters}{widths}>>')}>>"

    def look(source, text):
        left, bottom, right, top = map(int, re.search(r"Rect\[(.*?)\]", source)[1].split())
        keys = f"/Subtype/Form/BBox[0 0 {right - left} {top - bottom}]/Resources<<{font}>>"
        return stream(shown(1, size[1] - 3, text), keys)

    fields = " ".join(added(source % look(source, text) if text else source) for source, text in annotations)
    kids = []
    for page in pages:
        content = image = ""
        for part in page:
            if isinstance(part, tuple):
                content += shown(*part)
                continue
            keys = f"/Subtype/Image/Width {part.width}/Height {part.height}/ColorSpace/DeviceGray/BitsPerComponent 8"
            image = "/I " + stream(encoded(part, "JPEG").hex() + ">", f"{keys}/Filter[/ASCIIHexDecode/DCTDecode]")
            content += f"q {size[0]} 0 0 {size[1]} 0 0 cm /I Do Q "
        resources = f"/Resources<<{font}/XObject<<{image}>>>>/Annots[{'' if kids else fields}]"
        kids.append(
            added(
                f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {size[0]} {size[1]}]{resources}/Contents {stream(content)}>>"
            )
        )
    objects[0] = f"<</Type/Catalog/Pages 2 0 R{f'/AcroForm<</Fields[{fields}]>>' if fields else ''}>>"
    objects[1] = f"<</Type/Pages/Count {len(kids)}/Kids[{' '.join(kids)}]>>"
    body = "".join(f"{number} 0 obj\n{source}\nendobj\n" for number, source in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def reading(files, **options):
    items = [File(name, suffix_of(name), len(data), None, data=data) for name, data in files.items()]
    return Reading(lambda: items).with_scans(scans.Options(**options))
