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
from importlib.metadata import distributions, version
from pathlib import Path

from docmining.reading.scans import model

PYTHON = "3.11.9"
HERE = Path(__file__).resolve().parent
# What only compiling, debugging or a desktop window would use.
UNUSED = (
    "include libs Scripts Tools conda-meta Library/include Library/lib Library/share Lib/test Lib/idlelib Lib/tkinter"
)
# Windows opens no longer path unless told to, and the folder that the zip is unpacked in needs room too.
LONGEST_PATH = 150


def main(target: Path) -> None:
    if not PYTHON.startswith("{}.{}.".format(*sys.version_info)):
        sys.exit(f"Run this with a Python like the zip's, {PYTHON}, since it compiles the zip's bytecode.")
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch, "docmining")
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
        add_licence(licences / package["name"], package.get("license", ""), list(texts.rglob("*")))
    shutil.rmtree(folder / "Lib/site-packages", ignore_errors=True)
    shutil.rmtree(folder / "lib/python3.11", ignore_errors=True)  # where micromamba puts pip when it runs elsewhere


def add_libraries(folder: Path, licences: Path) -> None:
    command = sys.executable, "-m", "uv", "pip", "install", "-q", "--target", folder, "--link-mode", "copy"
    platform = "--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON
    subprocess.run([*command, *platform, "--reinstall-package", "docmining", HERE.parent], check=True)
    for library in distributions(path=[str(folder)]):
        texts = [Path(str(file.locate())) for file in library.files or () if is_licence(file.as_posix())]
        name = library.metadata.get("License-Expression") or library.metadata.get("License") or ""
        add_licence(licences / library.name, name, texts)
    for record in folder.glob("*.dist-info/direct_url.json"):
        record.unlink()  # it holds the builder's own path


def add_model(folder: Path) -> None:
    if not model.model_folder():
        model.download_model()
    data = Path(model.model_folder() or "", model.FILE_NAME).read_bytes()
    if hashlib.sha256(data).hexdigest() != model.SHA256:
        sys.exit(f"This machine's {model.FILE_NAME} is not the published one.")
    folder.mkdir(parents=True)
    (folder / model.FILE_NAME).write_bytes(data)


def is_licence(path: str) -> bool:
    return any(word in path.upper() for word in ("LICENSE", "LICENCE", "COPYING", "NOTICE")) and ".py" not in path


def add_licence(folder: Path, name: str, texts: list[Path]) -> None:
    parts = [name, *(text.read_text("utf-8", "replace") for text in texts if text.is_file())]
    folder.parent.mkdir(exist_ok=True)
    folder.with_name(f"{folder.name}.txt").write_text("\n\n".join(parts), "utf-8", newline="\r\n")


def slim(python: Path) -> None:
    libraries = python / "Lib/site-packages"
    unused = [*(python / name for name in UNUSED.split()), libraries / "bin", *libraries.glob("*.dist-info/licenses")]
    for folder in *unused, *libraries.rglob("tests"), *python.rglob("__pycache__"):
        shutil.rmtree(folder, ignore_errors=True)
    for file in python.rglob("*.pdb"):
        file.unlink()


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "dist").resolve())
