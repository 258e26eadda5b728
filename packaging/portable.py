"""Build the portable zip for Windows: Python, docmining, its libraries, the text-recognition model and their licences.

usage: python packaging/portable.py [FOLDER]        (default: dist)

Run it on any system, with Python 3.11 and an environment that has docmining[dev]. It needs micromamba on PATH.
"""

import compileall
import hashlib
import json
import os
import py_compile
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib.metadata import distributions, version
from pathlib import Path

from docmining.reading.scans import tesseract

PYTHON = "3.11.9"
HERE = Path(__file__).resolve().parent
# What only installing, compiling, debugging or a desktop window would use. Some of it holds the builder's own path.
UNUSED = """
    bin conda-meta etc include libs Scripts Tools Library/include Library/lib Library/share **/*.pdb **/__pycache__
    Library/bin/*.exe Library/bin/*.pl Library/bin/tcl* Library/bin/tk* DLLs/_tkinter.pyd
    Lib/ensurepip Lib/idlelib Lib/test Lib/tkinter Lib/turtledemo Lib/**/tests Lib/site-packages/bin
    Lib/site-packages/*.dist-info/licenses Lib/site-packages/*.dist-info/direct_url.json
"""
# These come with Python, but none of their files is kept.
LEFT_OUT = {"packaging", "pip", "setuptools", "tk", "vc", "wheel"}
# Windows opens no longer path unless told to, and the folder that the zip is unpacked in needs room too.
LONGEST_PATH = 150


def main(target: Path) -> None:
    if not PYTHON.startswith("{}.{}.".format(*sys.version_info)):
        sys.exit(f"Run this with a Python like the zip's, {PYTHON}, since it compiles the zip's bytecode.")
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch, "docmining")
        shutil.copytree(HERE / "licences", top / "licences")  # for what comes without its own text
        add_python(top / "python", top / "licences")
        add_libraries(top / "python/Lib/site-packages", top / "licences")
        add_model(top / "python/share/tessdata")
        for name, encoding in ("docmining.cmd", "ascii"), ("README.txt", "utf-8-sig"):
            (top / name).write_text((HERE / name).read_text("utf-8"), encoding, newline="\r\n")
        slim(top / "python")
        # Unpacking changes the files' dates, and the folder may be read-only, so bytecode must not depend on either.
        mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
        compileall.compile_dir(top, quiet=2, workers=0, force=True, invalidation_mode=mode, stripdir=scratch)
        longest = max((str(path.relative_to(scratch)) for path in top.rglob("*")), key=len)
        if len(longest) > LONGEST_PATH:
            sys.exit(f"This path is too long to be unpacked just anywhere: {longest}")
        print(shutil.make_archive(str(target / f"docmining-{version('docmining')}-windows"), "zip", scratch))


def add_python(folder: Path, licences: Path) -> None:
    command = "micromamba", "create", "-q", "-y", "-p", folder, "--platform", "win-64", "-c", "conda-forge"
    subprocess.run([*command, f"python={PYTHON}"], check=True, env=os.environ | {"CONDA_OVERRIDE_WIN": "10"})
    for record in (folder / "conda-meta").glob("*.json"):
        package = json.loads(record.read_text("utf-8"))
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if package["name"] not in LEFT_OUT:
            add_licence(licences / f"{package['name']}.txt", sorted(texts.rglob("*")))
    shutil.rmtree(folder / "Lib/site-packages", ignore_errors=True)
    shutil.rmtree(folder / "lib/python3.11", ignore_errors=True)  # where micromamba puts pip when it runs elsewhere
    with suppress(OSError):  # it is empty only where it is not Lib, which it would clash with on Windows
        (folder / "lib").rmdir()


def add_libraries(folder: Path, licences: Path) -> None:
    command = sys.executable, "-m", "uv", "pip", "install", "-q", "--target", folder, "--link-mode", "copy"
    platform = "--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON
    subprocess.run([*command, *platform, "--reinstall-package", "docmining", HERE.parent], check=True)
    for library in distributions(path=[str(folder)]):
        texts = [Path(str(file.locate())) for file in library.files or () if is_licence(file.as_posix())]
        add_licence(licences / f"{library.name}.txt", texts)


def add_model(folder: Path) -> None:
    if not tesseract.model_folder():
        tesseract.download_model()
    data = Path(tesseract.model_folder() or "", tesseract.FILE_NAME).read_bytes()
    if hashlib.sha256(data).hexdigest() != tesseract.SHA256:
        sys.exit(f"This machine's {tesseract.FILE_NAME} is not the published one.")
    folder.mkdir(parents=True)
    (folder / tesseract.FILE_NAME).write_bytes(data)


def is_licence(path: str) -> bool:
    return any(word in path.upper() for word in ("LICENSE", "LICENCE", "COPYING", "NOTICE")) and ".py" not in path


def add_licence(target: Path, texts: list[Path]) -> None:
    if parts := [text.read_text("utf-8", "replace") for text in texts if text.is_file()]:
        target.write_text("\n\n".join(parts), "utf-8", newline="\r\n")
    elif not target.exists():
        sys.exit(f"{target.stem} comes without the text of its licence. Put that in packaging/licences/{target.name}.")


def slim(python: Path) -> None:
    for pattern in UNUSED.split():
        for path in list(python.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "dist").resolve())
