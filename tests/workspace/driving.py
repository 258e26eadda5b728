"""The workspace as the server drives it, but with jobs carried out in this process."""

import io
import zipfile

from docmining.values.progress import no_progress
from docmining.workspace.adding import uploads
from docmining.workspace.database import jobs
from docmining.workspace.database.jobs import Options
from docmining.workspace.database.stored_documents import shown_ids
from docmining.workspace.queries import browsing
from docmining.workspace.running import tasks


def work(workspace, collection, progress=no_progress):
    while job := jobs.claim(collection):
        tasks.carry_out(workspace, collection, job.id, True, progress)
    tasks.do_background_work(collection, no_progress)


def give(workspace, collection, files=None, texts=(), links=(), **options):
    """`files` maps names to their text or bytes."""
    stored = [(name, workspace.scratch()) for name in files or {}]
    for name, path in stored:
        path.write_bytes(files[name].encode() if isinstance(files[name], str) else files[name])
    return uploads.receive(collection, uploads.Batch(stored, texts, links), Options(**options))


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
