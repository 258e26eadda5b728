"""The marks by which the product knows its own reports, so that a second run does not take them for documents."""

import io
import re
import zipfile

FOLDER_MARK = ".docmining"
MODEL_SUFFIX = ".dmodel"

_STARTS = {
    ".csv": re.compile(rb"\xef\xbb\xbf(name,group,group_title|name,category,confidence|method,groups,ungrouped),"),
    ".json": re.compile(rb'\{\s*"format":\s*\d+,\s*"generator":\s*"docmining"'),
    ".html": re.compile(rb'.{0,1024}<meta name="generator" content="docmining"', re.DOTALL),
}
_CREATOR = re.compile(rb"<dc:creator[^>]*>docmining</")


def is_model(data: bytes) -> bool:
    return data.startswith(b"PK\3\4") and data.startswith(b"model.json", 30)  # the name of its first member


def is_marked(suffix: str, data: bytes) -> bool:
    if suffix in _STARTS:
        return _STARTS[suffix].match(data) is not None
    if suffix not in (".docx", ".xlsx"):
        return False
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package, package.open("docProps/core.xml") as properties:
            return _CREATOR.search(properties.read(8192)) is not None
    except Exception:  # no properties, or damage that the file's parser will name
        return False
