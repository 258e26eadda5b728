"""Pages as pictures: the parser of picture files, which only counts their pages, and any file's page as an image."""

import math
from itertools import islice

from PIL import Image, ImageOps

from docmining.errors import UnreadableError
from docmining.reading.formats import OLE_SIGNATURE, ZIP_SIGNATURE
from docmining.reading.office.pasted_scans import pasted_pages
from docmining.reading.parsing import Content, Options, check_pixels, open_picture

ICON_PIXELS = 300  # a picture whose longer side is shorter holds no document
MOST_ENLARGED = 3  # beyond this, enlarging shows nothing new


def read_picture(data: bytes, options: Options) -> Content:
    picture = open_picture(data)
    if max(picture.size) < ICON_PIXELS:
        raise UnreadableError("picture")
    count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1  # other frames are previews
    return Content("", pages=count, typed_pages=("",) * count, scanned_pages=tuple(range(1, count + 1)))


def page_picture(data: bytes, number: int, pixels: float, for_recognition: bool) -> Image.Image:
    """Page `number`, from 1, in about so many pixels. For recognition it is grey, and lacks digital signatures."""
    if data.startswith((ZIP_SIGNATURE, OLE_SIGNATURE)):
        picture = next(islice(pasted_pages(data), number - 1, None))
    elif b"%PDF-" in data[:1024]:
        return _rendered(data, number, pixels, for_recognition)
    else:
        picture = open_picture(data)
        picture.seek(number - 1)
        check_pixels(*picture.size)
    return _scaled(picture, pixels, "L" if for_recognition else "RGB")


def _scaled(picture: Image.Image, pixels: float, mode: str) -> Image.Image:
    across, down = picture.info.get("dpi", (1, 1))
    stretch = float(across / down) if 0 < down < across <= 3 * down else 1  # a fax has half as many rows as columns
    scale = min(math.sqrt(pixels / (picture.width * picture.height * stretch)), MOST_ENLARGED)
    size = (max(round(picture.width * scale), 1), max(round(picture.height * scale * stretch), 1))
    picture.draft(mode, size)  # a JPEG is then decoded at a fraction of its size
    picture.load()
    stored_size = picture.size
    picture = ImageOps.exif_transpose(picture)
    size = size if picture.size == stored_size else size[::-1]
    if picture.mode.startswith("I"):  # 16 bits, which convert() would clip and not scale
        picture = picture.convert("I").point(lambda shade: shade / 256)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture.convert(mode).resize(size, Image.Resampling.BICUBIC, reducing_gap=2)


def _rendered(data: bytes, number: int, pixels: float, for_recognition: bool) -> Image.Image:
    import pypdfium2

    from docmining.reading.pdf.text_layer import hide_seals

    with pypdfium2.PdfDocument(data) as pdf:
        pdf.init_forms()
        page = pdf[number - 1]
        if for_recognition:
            hide_seals(pdf, page, number - 1)
        scale = math.sqrt(pixels / (page.get_width() * page.get_height()))
        return page.render(scale, grayscale=for_recognition).to_pil().convert("L" if for_recognition else "RGB")
