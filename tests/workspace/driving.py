"""The workspace as the server drives it, but with jobs carried out in this process."""

import io
import zipfile

from docmining.values.progress import no_progress
from docmining.workspace import background, browsing, intake, jobs, tasks
from docmining.workspace.documents import shown_ids
from docmining.workspace.options import Options


def work(workspace, collection, progress=no_progress):
    while job := jobs.claim(collection):
        tasks.carry_out(workspace, collection, job.id, True, progress)
    background.advance(collection, no_progress)


def give(workspace, collection, files=None, texts=(), links=(), **options):
    """`files` maps names to their text or bytes."""
    stored = [(name, workspace.scratch()) for name in files or {}]
    for name, path in stored:
        path.write_bytes(files[name].encode() if isinstance(files[name], str) else files[name])
    return intake.receive(collection, intake.Batch(stored, texts, links), Options(**options))


def add(workspace, collection, files=None, texts=(), **options):
    give(workspace, collection, files, texts, **options)
    work(workspace, collection)
    return collection


def start(workspace, collection, kind, progress=no_progress, **options):
    jobs.create(collection, kind, Options(**options))
    work(workspace, collection, progress)


def by_name(collection):
    return {document.name: document for document in browsing.describe(collection, shown_ids(collection))}


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return stream.getvalue()
