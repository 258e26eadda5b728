"""Wordings about PDFs, scans and pictures."""

WORDINGS = {
    "scan": "The PDF is a scan with no text in it. Run it through text recognition (OCR) first.",
    "picture": "This is a picture. If it shows a page of text, run it through text recognition (OCR) first.",
    "bad_ocr": "The PDF is a scan whose text was not recognised as Vietnamese. Run OCR again, set to Vietnamese.",
}
