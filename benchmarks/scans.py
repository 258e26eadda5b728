"""Read a folder of scans beside OCRmyPDF, which must be on PATH with Tesseract's Vietnamese model.

usage: python benchmarks/scans.py FOLDER [SCAN TYPED_TEXT]

Both programs use every core, and are timed as whole processes. OCRmyPDF is asked for the text alone, which is its
fastest way. With SCAN and its TYPED_TEXT, also prints the share of the syllables that docmining reads, in order.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from difflib import SequenceMatcher
from pathlib import Path

from timing import DOCMINING, cost, seconds

from docmining.language.normalise import normalise

HAS_TEXT = 6  # OCRmyPDF's status for a file with any typed text, such as a running head


def recognise_with_ocrmypdf(paths):
    with tempfile.TemporaryDirectory() as scratch:
        options = ["-q", "-l", "vie", "--output-type", "none", "--sidecar", Path(scratch, "text.txt")]
        options += ["--invalidate-digital-signatures"] if _knows("--invalidate-digital-signatures") else []
        for path in paths:
            command = ["ocrmypdf", *options, *([] if path.suffix == ".pdf" else ["--image-dpi", "200"]), path, "-"]
            if (done := subprocess.run(command, capture_output=True)).returncode == HAS_TEXT:
                done = subprocess.run([*command, "--redo-ocr"], capture_output=True)
            if done.returncode:
                print(f"OCRmyPDF did not read {path.name}: {done.stderr.decode().strip()[:200]}")


def _knows(option):
    return option in subprocess.check_output(["ocrmypdf", "--help"], text=True)


def share_read(scan, typed):
    read = subprocess.check_output([*DOCMINING, "text", scan], encoding="utf-8")
    ours, right = (re.findall(r"\w+", normalise(text).lower()) for text in (read, Path(typed).read_text("utf-8")))
    blocks = SequenceMatcher(None, right, ours, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks) / len(right)


def main(folder, scan=None, typed=None):
    if not shutil.which("ocrmypdf"):
        sys.exit("ocrmypdf is not on PATH")
    whole = cost(*DOCMINING, "text", folder).seconds
    groups = cost(*DOCMINING, "cluster", folder).seconds
    theirs = seconds(lambda: recognise_with_ocrmypdf(sorted(Path(folder).iterdir())))
    print(f"OCRmyPDF: {theirs:.0f} s")
    print(f"every page: {whole:.0f} s, {theirs / whole:.1f} times as fast")
    print(f"groups: {groups:.0f} s, {groups / theirs:.0%} of its time")
    if scan:
        print(f"{share_read(scan, typed):.1%} of the syllables of {Path(scan).name}, in order")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
