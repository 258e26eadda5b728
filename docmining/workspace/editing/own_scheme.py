"""Starting from the user's own filing scheme: a list of its names, or folders that are sorted already."""

import posixpath
from collections.abc import Sequence

import numpy as np

from docmining.result import Result
from docmining.translations import tray_names
from docmining.workspace.database.collection import AMONG, Collection, id_list
from docmining.workspace.database.jobs import Options
from docmining.workspace.editing import edits
from docmining.workspace.editing.comment_topics import names_with_words


def subfolders(collection: Collection, ids: Sequence[int]) -> dict[int, str]:
    """The folder of each document that is in one. Those that all have in common, such as a zip's name, say nothing."""
    query = f"SELECT id, coalesce(given, name) FROM documents WHERE id {AMONG} AND members NOTNULL"
    paths = {id: path for id, path in collection.rows(query, id_list(ids)) if "/" in path}
    shared = posixpath.commonprefix(list(paths.values())).count("/")
    return {id: parts[shared] for id, path in paths.items() if len(parts := path.split("/")) > shared + 1}


def start(collection: Collection, names: Sequence[str], folders: dict[int, str]) -> int:
    """Make a group of each name, and take the documents in `folders` as answers. Call while writing."""

    def change(result: Result) -> Result:
        named = result.with_names(names_with_words(names) if result.has_topics else names)
        return named.answered(folders) if folders else named

    now, new = edits.changed(collection, change)
    rows = np.flatnonzero(new.places != now.arrangement.places)
    named = [id for id in new.children(None) if new.nodes[id].own_title]
    return edits.log(collection, "scheme", now, new, now.groups[rows], named, len(rows))


def start_with_upload(collection: Collection, options: Options, ids: Sequence[int]) -> None:
    folders = sorted_already(collection, ids) if options.from_folders else {}
    if folders or options.names.strip():
        start(collection, options.names.splitlines(), folders)


def sorted_already(collection: Collection, ids: Sequence[int]) -> dict[int, str]:
    """The subfolders that are groups. A sorted copy of ours also has one for the documents that have none."""
    tray = tray_names()
    return {id: folder for id, folder in subfolders(collection, ids).items() if folder.capitalize() not in tray}
