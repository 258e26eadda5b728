"""Wordings about PDFs, scans and pictures."""

_GET_MODEL = "Allow its download when docmining asks, or give --download-model."
_TRY_AGAIN = "Close other programs and try again."
_GET_ENGINE = "Install the package tesserocr, or run the file through another program's text recognition (OCR)."

WORDINGS = {
    # Why a file is skipped
    "picture": "No text was found in the picture.",
    "picture_too_big": "The picture has more than {millions} million pixels. Save a smaller copy.",
    "picture_format": "Pictures of this kind cannot be read. Save it as JPEG or PNG.",
    "scan_illegible": "The writing cannot be made out. If it is print, scan it again, flat and in good light.",
    "scan_failed": f"Text recognition took too long on it, or stopped. {_TRY_AGAIN}",
    "scan_needs_model": f"It must be read by text recognition, which needs the Vietnamese model. {_GET_MODEL}",
    "scan_needs_engine": f"It must be read by text recognition, which is not installed. {_GET_ENGINE}",
    # What a document lacks
    "pages_unread": "Scanned pages not read yet: {pages}. The web pages read them later; commands need --all-pages.",
    "pages_illegible": "Pages whose writing cannot be made out: {pages}. If it is print, scan them again.",
    "pages_failed": f"Pages on which text recognition took too long, or stopped: {{pages}}. {_TRY_AGAIN}",
    "pages_need_model": f"Pages not read: {{pages}}. Text recognition needs the Vietnamese model. {_GET_MODEL}",
    "pages_need_engine": f"Pages not read: {{pages}}. Text recognition is not installed. {_GET_ENGINE}",
    # The model
    "ocr_model_not_there": "{name} has no file vie.traineddata. Name the folder that holds that file.",
    "ocr_model_damaged": "The file vie.traineddata in {name} is not a model. Delete it, or replace it.",
    "ocr_model_not_downloaded": "The model could not be downloaded. Try again, or save {address} into {folder}.",
    "ocr_model_altered": "What came is not the model. On another network, fetch {address} and save it into {folder}.",
    # Stored workspaces hold these reasons
    "scan": "The PDF is a scan that was not read. Add it again to have its text recognised.",
    "bad_ocr": "The PDF is a scan whose text layer is not Vietnamese. Add it again to have its text recognised.",
}
