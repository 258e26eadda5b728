"""Folders, archives and e-mails become a flat list of files, in the order of their names."""

import os
import re
import stat
from collections.abc import Collection, Iterable, Iterator
from operator import attrgetter

from docmining import limits
from docmining.errors import UnreadableError
from docmining.files import reachable
from docmining.messages import Message
from docmining.reading import formats, own_outputs
from docmining.reading.containers import Allowance, unpacking
from docmining.reading.items import File, Item, skip, skipped, suffix_of
from docmining.values.documents import Skipped

_SYSTEM_NAMES = frozenset({"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "$recycle.bin"})
# A name that starts with a dot and is still a person's title: it has a space, an accent or a first capital. The
# exceptions are the system's and the editors' own files.
_DOTTED_TITLE = re.compile(
    r"\.(?!DS_Store|Trash|Spotlight-|TemporaryItems|DocumentRevisions|Apple|VolumeIcon|CFUser|X[a-z]+$|R[a-zA-Z.]+$)"
    r"(?:.*[^\0-\x1f!-\x7f]|[A-Z]|\.\.)(?!.*\.(?:sw[a-p]|icloud|tmp|part)$)"
)
_HALF_CHARACTER = re.compile("[\ud800-\udc7f\udd00-\udfff]")  # the surrogates between these stand for bytes
_CONTAINERS = formats.ARCHIVES | formats.MAIL
_REFUSALS = {
    own_outputs.MODEL_SUFFIX: "own_output",
    own_outputs.RESULT_SUFFIX: "own_output",
    **dict.fromkeys((".heic", ".heif", ".avif"), "picture_format"),
    **dict.fromkeys((".tar", ".gz", ".tgz"), "other_archive"),
}


def is_hidden(name: str) -> bool:
    """Hidden files, lock files and what the operating system leaves behind: nobody expects to see them listed."""
    if name.startswith("."):  # a person's document may start with a dot too: ".NET Framework.txt"
        return name.startswith(("._", ".~", ".#")) or not _DOTTED_TITLE.match(name)
    return name.startswith("~$") or name.lower() in _SYSTEM_NAMES


def printable(name: str) -> str:
    """A name in a foreign encoding, or with half an emoji, holds lone surrogates, which no report could store."""
    if name.isascii():
        return name
    whole = _HALF_CHARACTER.sub("\ufffd", name)
    return whole.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def comparable(path: str | os.PathLike[str]) -> str:
    try:
        return os.path.normcase(os.path.realpath(path))
    except OSError:  # Windows cannot always give the true name of what it can open
        return os.path.normcase(os.path.abspath(path))


def list_folder(root: str, prefix: str = "", exclude: Collection[str] = ()) -> Iterator[Item]:
    """Everything under a folder. `exclude` holds `comparable` paths."""
    excluded_names = {os.path.basename(path) for path in exclude}
    entered = [os.path.join(comparable(root), "")]
    try:
        stack = [(prefix, root.rstrip(os.sep), iter(_entries(root.rstrip(os.sep))))]
    except OSError as error:
        yield Skipped(printable(os.path.basename(root) or root), formats.cannot_open(error).message)
        return
    while stack:
        prefix, folder, entries = stack[-1]
        entry = next(entries, None)
        if entry is None:
            stack.pop()
            continue
        if is_hidden(entry.name):
            continue
        path = folder + os.sep + entry.name  # the entry's own may be in the extended form
        if exclude and os.path.normcase(entry.name) in excluded_names and comparable(path) in exclude:
            continue
        name = prefix + printable(entry.name)
        try:
            status = entry.stat()
            if getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN:
                continue
            if not stat.S_ISDIR(status.st_mode):
                yield from list_file(name, path, status)
            elif os.path.exists(reachable(os.path.join(path, own_outputs.FOLDER_MARK))):
                yield skip(name, "own_folder")
            elif _is_new_ground(path, entered):
                stack.append((f"{name}/", path, iter(_entries(path))))
        except OSError as error:
            yield Skipped(name, formats.cannot_open(error).message)


def list_file(name: str, path: str, status: os.stat_result, named: bool = False) -> Iterator[Item]:
    """A file itself, and the files that it holds."""
    if not stat.S_ISREG(status.st_mode):
        yield skip(name, "not_a_file")
        return
    file = unpacking.with_mailbox_suffix(File(name, suffix_of(name), status.st_size, path, named=named))
    if file.suffix in _CONTAINERS:
        yield from _list_container(file, Allowance())
    else:
        yield refusal(file) or file


def refusal(file: File) -> Skipped | None:
    """Why a file need not even be opened."""
    if not formats.is_worth_opening(file.suffix) and file.suffix not in formats.ARCHIVES:
        return skipped(file, Message(_REFUSALS.get(file.suffix, "unknown_format")))
    if file.size > limits.FILE_BYTES:
        return skipped(file, Message("file_too_big", {"megabytes": limits.FILE_BYTES // limits.MB}))
    return None


def without_page_parts(items: Iterable[Item]) -> Iterator[Item]:
    """A browser saves the adverts, pictures and scripts of a.html in a_files, which is listed after it."""
    folders: set[str] = set()
    for item in items:
        if isinstance(item, File) and item.suffix in formats.PAGES:
            folders.add(item.name.rpartition(".")[0] + "_files")
        is_part = folders and item.name.rpartition("/")[0] in folders
        yield skipped(item, Message("page_part")) if is_part else item


def _entries(folder: str) -> list[os.DirEntry[str]]:
    with os.scandir(reachable(folder + os.sep)) as entries:
        return sorted(entries, key=attrgetter("name"))


def _is_new_ground(folder: str, entered: list[str]) -> bool:
    """False for a link into, or above, a tree that is being listed anyway. That ends every loop."""
    target = os.path.join(comparable(folder), "")
    if target == os.path.join(comparable(os.path.dirname(folder)), os.path.normcase(os.path.basename(folder)), ""):
        return True  # neither a symbolic link nor a Windows junction
    if any(target.startswith(tree) or tree.startswith(target) for tree in entered):
        return False
    entered.append(target)
    return True


def _list_container(file: File, allowance: Allowance, archives_around: int = 0) -> Iterator[Item]:
    assert file.path is not None
    archives_around += file.suffix in formats.ARCHIVES
    try:
        if archives_around > limits.ARCHIVE_DEPTH or len(file.members) >= limits.NESTING:
            raise UnreadableError("archive_too_deep", levels=len(file.members))
        if not file.size:
            raise UnreadableError("empty")
        container = unpacking.open_container(reachable(file.path) if file.data is None else file.data, allowance)
    except UnreadableError as error:
        yield skipped(file, error.message)
        return
    members = [member for member in container.members() if not any(map(is_hidden, member.split("/")))]
    if container.is_document:
        yield file
    elif container.fault or not members:
        yield skipped(file, container.fault or Message("empty"))
    for member in members:
        inner = File(
            f"{file.name}/{member}", suffix_of(member), container.size(member), file.path, (*file.members, member)
        )
        if refused := refusal(inner):
            yield refused
            continue
        try:
            inner = unpacking.with_mailbox_suffix(inner._replace(data=unpacking.read_from(container, member)))
        except UnreadableError as error:
            yield skipped(inner, error.message)
            continue
        yield from _list_container(inner, allowance, archives_around) if inner.suffix in _CONTAINERS else [inner]
