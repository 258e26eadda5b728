"""The manual's examples run, its links lead somewhere, and its command reference is what --help prints."""

import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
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


def command_reference():
    """What --help prints, except that an option which several commands share is described once, at the end."""
    top = click.Context(docmining, info_name="docmining", terminal_width=110, **docmining.context_settings)
    contexts = [click.Context(docmining.get_command(top, name), top, name) for name in COMMANDS]
    users = defaultdict(list)
    for context in contexts:
        for option in context.command.params:
            if isinstance(option, click.Option) and (record := option.get_help_record(context)):
                users[record].append(context.info_name)
    options = defaultdict(list)
    for record, names in users.items():
        options[tuple(names)].append(record)

    text = ""
    for context in contexts:
        formatter = context.make_formatter()
        context.command.format_usage(context, formatter)
        context.command.format_help_text(context, formatter)
        if own := options.pop((context.info_name,), None):
            with formatter.section("Options"):
                formatter.write_dl(own)
        text += f"\n## {context.info_name}\n\n```text\n{formatter.getvalue()}```\n"
    formatter = top.make_formatter()
    for names, records in options.items():
        with formatter.section(f"For {', '.join(names)}"):
            formatter.write_dl(records)
    return f"{text}\n## Shared options\n\n```text\n{formatter.getvalue()}```\n"


def test_the_command_reference_is_current():
    """After changing an option, run this with DOCMINING_REWRITE_DOCS=1."""
    page = ROOT / "docs" / "commands.md"
    text = page.read_text(encoding="utf-8")
    wanted = text.partition(f"\n## {COMMANDS[0]}\n")[0] + command_reference()
    if os.environ.get("DOCMINING_REWRITE_DOCS"):
        page.write_text(text := wanted, encoding="utf-8")
    assert text == wanted
