"""The fonts, fills, borders and alignments of an .xlsx, for a copy that looks like it."""

from colorsys import hls_to_rgb, rgb_to_hls

from lxml import etree

from docmining.reading.sheets.grid import Style

_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)), "hlink", "folHlink")
_LINES = ("none", "thin", "medium", "dashed", "dotted", "thick", "double", "hair")  # XlsxWriter numbers them so
_ALIGNMENTS = {"centerContinuous": "center_across", "general": None}
_HEIGHTS = {"top": "top", "center": "vcenter"}
# The first of the numbered colours, which workbooks that began as .xls still use.
_PALETTE = dict(enumerate(("000000", "FFFFFF", "FF0000", "00FF00", "0000FF", "FFFF00", "FF00FF", "00FFFF") * 2))


def cell_styles(styles: etree._Element, theme: etree._Element) -> list[Style]:
    """Each style that a cell can name by its index."""
    entries = (theme.find(f".//{{*}}clrScheme/{{*}}{name}/*") for name in _THEME_ORDER)
    colours = {at: one.get("lastClr") or one.get("val") for at, one in enumerate(entries) if one is not None}
    parts = {
        "fontId": [_font(font, colours) for font in styles.iterfind("{*}fonts/*")],
        "fillId": [_fill(fill, colours) for fill in styles.iterfind("{*}fills/*")],
        "borderId": [_borders(border) for border in styles.iterfind("{*}borders/*")],
    }
    found = []
    for entry in styles.iterfind("{*}cellXfs/*"):
        style = _alignment(_attributes(entry, "alignment"))
        for key, choices in parts.items():
            style |= choices[index] if (index := int(entry.get(key, 0))) < len(choices) else {}
        found.append({name: value for name, value in style.items() if value})
    return found


def _attributes(parent: etree._Element, tag: str) -> dict[str, str]:
    element = parent.find(f".//{{*}}{tag}")
    return {} if element is None else {"val": "1", **element.attrib}


def _font(font: etree._Element, colours: dict[int, str]) -> Style:
    flags = {"bold": "b", "italic": "i", "underline": "u", "font_strikeout": "strike"}
    return {
        **{name: _attributes(font, tag).get("val", "0") not in ("0", "false", "none") for name, tag in flags.items()},
        "font_name": _attributes(font, "name").get("val"),
        "font_size": float(_attributes(font, "sz").get("val", 0)),
        "font_color": _colour(_attributes(font, "color"), colours),
    }


def _fill(fill: etree._Element, colours: dict[int, str]) -> Style:
    is_solid = _attributes(fill, "patternFill").get("patternType") == "solid"
    return {"bg_color": is_solid and _colour(_attributes(fill, "fgColor"), colours)}


def _borders(border: etree._Element) -> Style:
    lines = {side: _attributes(border, side).get("style", "none") for side in ("left", "right", "top", "bottom")}
    return {side: _LINES.index(line if line in _LINES else "thin") for side, line in lines.items()}


def _alignment(stated: dict[str, str]) -> Style:
    across = stated.get("horizontal", "general")
    return {
        "align": _ALIGNMENTS.get(across, across),
        "valign": _HEIGHTS.get(stated.get("vertical", "")),
        "text_wrap": stated.get("wrapText") in ("1", "true"),
    }


def _colour(stated: dict[str, str], colours: dict[int, str]) -> str | None:
    code = (
        stated.get("rgb") or colours.get(int(stated.get("theme", -1))) or _PALETTE.get(int(stated.get("indexed", -1)))
    )
    if not code or len(code) < 6:
        return None
    hue, light, saturation = rgb_to_hls(*(part / 255 for part in bytes.fromhex(code[-6:])))
    tint = float(stated.get("tint", 0))
    light += tint * (light if tint < 0 else 1 - light)
    return "#" + bytes(round(255 * part) for part in hls_to_rgb(hue, light, saturation)).hex().upper()
