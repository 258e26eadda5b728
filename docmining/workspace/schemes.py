"""Starting from the user's own filing scheme: a list of its names, or folders that are sorted already."""

import posixpath
from collections.abc import Callable, Sequence

from docmining.result import Result
from docmining.workspace.collection import Collection, tidy_title
from docmining.workspace.database import AMONG, id_list
from docmining.workspace.options import Options


def subfolders(collection: Collection, ids: Sequence[int]) -> dict[int, str]:
    """The folder of each document that is in one. Those that all have in common, such as a zip's name, say nothing."""
    query = f"SELECT id, coalesce(given, name) FROM documents WHERE id {AMONG} AND members NOTNULL"
    paths = {id: path for id, path in collection.rows(query, id_list(ids)) if "/" in path}
    shared = posixpath.commonprefix(list(paths.values())).count("/")
    return {id: parts[shared] for id, path in paths.items() if len(parts := path.split("/")) > shared + 1}


def following(names: Sequence[str], folders: dict[int, str]) -> Callable[[Result], Result]:
    titles = [title for name in names if (title := tidy_title(name))]

    def change(result: Result) -> Result:
        shown = set(result.encoded.ids.tolist())
        answers = {id: tidy_title(folder) for id, folder in folders.items() if id in shown}
        result = result.with_names(titles) if titles else result
        return result.answered(answers) if answers else result

    return change


def of_upload(collection: Collection, options: Options, ids: Sequence[int]) -> Callable[[Result], Result]:
    return following(options.names.splitlines(), subfolders(collection, ids) if options.from_folders else {})
