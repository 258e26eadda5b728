"""What the commands share in presenting a result: --out, the summary and the progress bar."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from docmining.cli.input_options import typed_path
from docmining.cli.localisation import gettext as _
from docmining.translations import translations
from docmining.values.progress import Progress, no_progress

if TYPE_CHECKING:
    from docmining.reports.content.register import Register
    from docmining.reports.formatting import Reportable

out_option = click.option(
    "--out",
    "outputs",
    multiple=True,
    type=typed_path,
    metavar="FILE",
    help="Write the result to a .xlsx, .docx, .html, .csv or .json file, or its map to an .svg; - prints JSON. "
    "May be repeated.",
)
force_option = click.option(
    "--force", is_flag=True, help="Let an output replace a file of your own, or a report that you have edited."
)


def deliver(
    result: Reportable,
    outputs: Sequence[str],
    language: str = "en",
    force: bool = False,
    by: Sequence[str] = (),
    register: Register | None = None,
) -> None:
    """Write the result to each output, or print its summary if there are none. What was not read is always told.

    `by` names the columns to break the groups down by.
    """
    from docmining import reports

    _ = translations(language).gettext
    choices: dict[str, Any] = {"by": by} if by else {}
    if not outputs:
        click.echo(reports.summary(result, _, **choices))
        return
    if remarks := reports.remarks(result, _):
        click.echo(remarks, err=True)
    for output in dict.fromkeys(outputs):
        if output == "-":
            reports.render(result, ".json", sys.stdout.buffer, **choices)
            sys.stdout.buffer.flush()
        else:
            reports.write(result, output, _, force=force, register=register, **choices)
            if sys.stderr.isatty():
                click.echo(_("Wrote {name}").format(name=output), err=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Give a Progress that draws on standard error if that is a terminal, and wipe the bar afterwards."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from tqdm import tqdm

    stages = {
        "reading": _("Reading"),
        "recognising": _("Recognising pages"),
        "comparing": _("Comparing"),
        "grouping": _("Grouping"),
        "naming": _("Naming"),
        "asking": _("Asking the assistant"),
        "copying": _("Copying"),
    }
    with tqdm(
        desc=_("Starting"), bar_format="{desc}…", leave=False, dynamic_ncols=True, miniters=0, smoothing=0
    ) as bar:

        def show(stage: str, done: int, total: int) -> None:
            if total:
                clock = _("{remaining} left") if stage == "recognising" else "[{elapsed}]"
                bar.bar_format = "{desc} {percentage:3.0f}%|{bar}| {n:,}/{total:,} " + clock
            else:
                bar.bar_format = "{desc}… {n:,} [{elapsed}]" if done else "{desc}… [{elapsed}]"
            bar.total, bar.n = total or None, done
            if bar.desc == stages.get(stage, stage.capitalize()):
                bar.update(0)  # redraws only now and then
            else:
                if stage == "recognising":  # the time left follows from this stage's own pace
                    bar.reset(total)
                bar.set_description_str(stages.get(stage, stage.capitalize()))

        yield show
