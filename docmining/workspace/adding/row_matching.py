"""When a table is read anew, from another column or a later file: which row is which, and what each inherits."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from docmining.messages import Message
from docmining.storage import from_json, to_json
from docmining.values.arrangement import UNGROUPED, Arrangement, Node
from docmining.values.documents import Document, Row, cells_of
from docmining.workspace.database.collection import AMONG, Collection, id_list
from docmining.workspace.database.snapshot import Snapshot, stored_nodes
from docmining.workspace.database.stored_documents import Stored

Rows = Mapping[int, Document]  # by their ids
_MOST = 0.5  # a table or a text is an amended form of another if they share this much of their texts or words
_REMOVED = to_json(Message("removed_row"))


@dataclass(frozen=True)
class RowPast:
    """What a row had when it was last shown, to be given back if the user returns to an earlier column."""

    places: dict[str, int] = field(default_factory=dict)  # by the column that was read
    decided: int = 0


@dataclass
class Succession:
    replaced: list[int] = field(default_factory=list)  # the documents that are no longer to be shown
    predecessors: dict[int, int] = field(default_factory=dict)  # by their successors
    parked: list[int] = field(default_factory=list)  # rows with no text in the new column, which wait unseen
    unwanted: list[int] = field(default_factory=list)  # new rows that the user had removed from the earlier table
    columns: dict[int, str] = field(default_factory=dict)  # that each old and new row was read from
    tables: dict[int, int] = field(default_factory=dict)  # each new one's predecessor

    def add_table(self, collection: Collection, table: int, earlier: int, column: str | None) -> None:
        """`column` is the one that the user chose, if the same file was read again."""
        old, new = rows_of(collection, earlier), rows_of(collection, table)
        if not new:
            return
        pairs = pair_rows(old, new)
        self.tables[table] = earlier
        self.replaced += old
        self.predecessors |= pairs
        if pairs and (column or is_amended(recurring(old.values(), new.values()))):
            self.unwanted += _removed_before(collection, earlier, {id: new[id] for id in new if id not in pairs})
        self.columns |= {id: _row(one).column for id, one in (old | new).items()}
        read = {_row(one).table.sheet: _row(one).column for one in new.values()}
        otherwise = column or next(iter(read.values()))
        for id in sorted(old.keys() - pairs.values()) if pairs or column else ():
            if self.columns[id] != read.get(_row(old[id]).table.sheet, otherwise):
                self.parked.append(id)

    def changes_column(self) -> bool:
        return any(self.columns[new] != self.columns[old] for new, old in self.predecessors.items())

    def arrangement(self, collection: Collection, now: Snapshot, ids: list[int]) -> Arrangement:
        """How these documents are arranged: as they or their predecessors are, or were under the same column."""
        rows = {id: row for row, id in enumerate(now.ids.tolist())}
        sources = [rows.get(self.predecessors.get(id, id), len(rows)) for id in ids]
        arrangement = now.arrangement.extended(1).select(np.array(sources, int))
        known, pasts = stored_nodes(collection, with_dormant=True), self._pasts(collection)
        places, decided = arrangement.places.copy(), arrangement.decided.copy()
        for row, id in enumerate(ids):
            if old := self.predecessors.get(id):
                past, last = pasts[old], pasts[old].places[self.columns[old]]
                place = last if past.decided else past.places.get(self.columns[id], last)
                if place == UNGROUPED or (place in known and (known[place].parent or place) in known):
                    places[row], decided[row] = place, past.decided
        used = set(places.tolist()) - {UNGROUPED}
        woken = {id: known[id] for place in used for id in (place, known[place].parent) if id}
        changed = np.flatnonzero(places != arrangement.places)
        successors = {old: new for new, old in self.predecessors.items()}
        nodes = {id: _with_successors(node, successors) for id, node in {**woken, **arrangement.nodes}.items()}
        arrangement = replace(arrangement, nodes=nodes, decided=decided)
        return arrangement.with_places(changed, places[changed], as_found=True).tidied()

    def hand_over(self, collection: Collection) -> None:
        """Call in the transaction that shows the successors."""
        pasts, many = self._pasts(collection), collection.db.executemany
        own = "(own_title, own_record) = (SELECT own_title, own_record FROM documents WHERE id = ?2)"
        pairs = self.predecessors.items()
        many(f"UPDATE documents SET {own}, past = ?3 WHERE id = ?1", ((*p, to_json(pasts[p[1]])) for p in pairs))
        if collection["kind"] == "categories":
            own_places = ((pasts[old].places[self.columns[old]], pasts[old].decided, new) for new, old in pairs)
            many("UPDATE placements SET place = ?1, decided = ?2 WHERE id = ?3 AND ?2", own_places)
        collection.run(f"DELETE FROM placements WHERE id {AMONG}", id_list(self.replaced))
        collection.run(f"UPDATE documents SET file = NULL, is_parked = 0 WHERE id {AMONG}", id_list(self.replaced))
        parked = ((to_json(pasts[id]), id) for id in self.parked)
        many("UPDATE documents SET is_parked = 1, past = ? WHERE id = ?", parked)
        for table, earlier in self.tables.items():
            collection.run("UPDATE documents SET table_id = ? WHERE table_id = ? AND is_parked", table, earlier)
            collection.run("UPDATE removed_rows SET table_id = ? WHERE table_id = ?", table, earlier)
            collection.run("DELETE FROM skipped WHERE table_id = ?", earlier)
            collection.run("DELETE FROM tables WHERE id = ?", earlier)
        listed = "INSERT INTO skipped (job, name, folder, table_id, message) SELECT job, name, folder, table_id, ?"
        collection.run(f"{listed} FROM documents WHERE id {AMONG}", _REMOVED, id_list(self.unwanted))

    def _pasts(self, collection: Collection) -> dict[int, RowPast]:
        query = f"SELECT id, past, place, decided FROM documents LEFT JOIN placements USING (id) WHERE id {AMONG}"
        pasts = {}
        wanted = id_list([*self.predecessors.values(), *self.parked])
        for id, stored, place, decided in collection.rows(query, wanted):
            past = from_json(stored, RowPast) if stored else RowPast()
            if place is not None:
                past = RowPast(past.places | {self.columns[id]: place}, decided)
            pasts[id] = past
        return pasts


def _with_successors(node: Node, successors: Mapping[int, int]) -> Node:
    """A topic knows by their ids the comments that the user has answered for."""
    if not (topic := node.topic):
        return node
    answered = tuple(successors.get(id, id) for id in topic.answered)
    own, advised = (
        {successors.get(id, id): blames for id, blames in some.items()}
        for some in (topic.complaints, topic.advised_complaints)
    )
    return replace(node, topic=replace(topic, answered=answered, complaints=own, advised_complaints=advised))


def keep_out(collection: Collection, leaving: list[int]) -> None:
    """Remember removed rows, without their words."""
    query = f"SELECT id, table_id FROM documents WHERE id {AMONG} AND table_id NOTNULL"
    tables = collection.mapping(query, id_list(leaving))
    rows = zip(tables.values(), map(cells_of, Stored(collection, list(tables))), strict=True)
    marks = ((table, to_json(list(cells)), _hash(cells, cells)) for table, cells in rows)
    collection.db.executemany("INSERT INTO removed_rows VALUES (?, ?, ?)", marks)


def _removed_before(collection: Collection, table: int, rows: Rows) -> Iterator[int]:
    """Each removal accounts for one row only, since several people may say the same."""
    removed = Counter(map(tuple, collection.rows("SELECT columns, hash FROM removed_rows WHERE table_id = ?", table)))
    headers = {stored: from_json(stored, list) for stored in {stored for stored, _ in removed}}
    for id, row in rows.items():
        marks = ((stored, _hash(cells_of(row), columns)) for stored, columns in headers.items())
        if mark := next((mark for mark in marks if removed[mark]), None):
            removed[mark] -= 1
            yield id


def _hash(cells: Mapping[str, str], columns: Iterable[str]) -> bytes:
    return hashlib.sha256(to_json(_without_serial(cells, columns)).encode()).digest()


def _without_serial(cells: Mapping[str, str], columns: Iterable[str]) -> tuple[str | bool, ...]:
    """Figures in the first column may only count the rows, and then change when a row is added above."""
    first, *others = (cells.get(column, "") for column in columns)
    return first.isdigit() or first, *others


def rows_of(collection: Collection, table: int) -> dict[int, Document]:
    """With those that are parked."""
    ids = collection.column("SELECT id FROM documents WHERE table_id = ? ORDER BY id", table)
    return dict(zip(ids, Stored(collection, ids), strict=True))


def recurring(old: Iterable[Document], new: Iterable[Document]) -> float:
    """The share of the smaller table's texts that the other has too, in the columns that the new one is read from."""
    texts = {(_row(one).column, one.text) for one in new}
    columns = {column for column, _ in texts}
    earlier = {cell for one in old for cell in cells_of(one).items() if cell[1] and cell[0] in columns}
    return len({text for _, text in texts} & {text for _, text in earlier}) / (min(len(texts), len(earlier)) or 1)


def is_amended(share: float) -> bool:
    return share >= _MOST


def pair_rows(old: Rows, new: Rows) -> dict[int, int]:
    """Each new row's predecessor. Numbers match only within one file, since rows may have been added or sorted."""
    cells = {id: cells_of(one) for id, one in {**old, **new}.items()}
    earlier = {column for id in old for column in cells[id]}
    shared = [column for column in dict.fromkeys(column for id in new for column in cells[id]) if column in earlier]
    read = {_row(one).column for one in new.values()}
    pairs: dict[int, int] = {}

    def alike(key: Callable[[int], Hashable]) -> Iterator[tuple[list[int], list[int]]]:
        """The old and the new rows of each key, among those that are still single."""
        olds, news, taken = defaultdict(list), defaultdict(list), set(pairs.values())
        for id in old.keys() - taken:
            olds[key(id)].append(id)
        for id in new.keys() - pairs.keys():
            news[key(id)].append(id)
        return ((olds[value], news[value]) for value in news.keys() & olds.keys())

    def in_columns(columns: Iterable[str]) -> Callable[[int], Hashable]:
        return lambda id: tuple(cells[id].get(column, "") for column in columns)

    def position(id: int) -> Hashable:
        row = _row(old.get(id) or new[id])
        return row.table.checksum or id, row.table.sheet, row.number

    def renumbered(id: int) -> Hashable:
        return _without_serial(cells[id], shared)

    def own_text(id: int) -> Hashable:
        return text_of(id) if uses[text_of(id)] == 1 else id

    if not shared:
        return pairs
    is_same_list = is_amended(recurring(old.values(), new.values()))
    for key in [position, in_columns(shared), *[renumbered] * is_same_list]:
        for olds, news in alike(key):
            pairs.update(zip(sorted(news), sorted(olds), strict=False))
    text_of, other_cells = in_columns(read), in_columns([column for column in shared if column not in read])
    uses = Counter(map(text_of, old)) | Counter(map(text_of, new))
    for key in [own_text, other_cells] * is_same_list:  # other cells were changed, or the text was corrected
        for olds, news in alike(key):
            was, now = cells[olds[0]].get(_row(new[news[0]]).column, ""), new[news[0]].text
            if len(olds) == len(news) == 1 and (not was or _is_reworded(was, now)):
                pairs[news[0]] = olds[0]
    return pairs


def _is_reworded(old: str, new: str) -> bool:
    ones, others = set(old.lower().split()), set(new.lower().split())
    return len(ones & others) > _MOST * len(ones | others)


def _row(document: Document) -> Row:
    assert document.row is not None
    return document.row
