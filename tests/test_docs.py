"""The manual's examples run, its links lead somewhere, and its command reference is what --help prints."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from docmining.cli import COMMANDS, docmining

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def examples(page):
    """Fences marked `text` are for what cannot run here, such as installing or fetching a link."""
    return [fence for fence in FENCE.findall(page.read_text(encoding="utf-8")) if fence[0] in ("sh", "python")]


@pytest.mark.skipif(os.name == "nt" or not shutil.which("curl"), reason="the examples need a POSIX shell and curl")
@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, samples, tmp_path, monkeypatch):
    shutil.copytree(samples, tmp_path / "corpora" / "samples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {}
    for language, code in examples(page):
        if language == "python":
            exec(code, names)
        else:
            done = subprocess.run(["bash", "-euc", code], capture_output=True, encoding="utf-8", timeout=300)
            assert done.returncode == 0, f"{code}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_command_reference_is_current():
    """After changing an option, run this with DOCMINING_REWRITE_DOCS=1."""
    page = ROOT / "docs" / "commands.md"
    top = click.Context(docmining, info_name="docmining", terminal_width=110, **docmining.context_settings)
    text = page.read_text(encoding="utf-8")
    wanted = text.partition(f"\n## {COMMANDS[0]}\n")[0]
    for name in COMMANDS:
        context = click.Context(docmining.get_command(top, name), top, name)
        wanted += f"\n## {name}\n\n```text\n{context.get_help()}\n```\n"
    if os.environ.get("DOCMINING_REWRITE_DOCS"):
        page.write_text(text := wanted, encoding="utf-8")
    assert text == wanted
