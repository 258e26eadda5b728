-- A collection is two databases. `main` is small and holds what edits change. `bulk` holds the texts and their
-- indexes, so that storing, indexing and erasing those never keeps an edit waiting. No transaction writes to both.

-- One row. `kind` is 'groups', or 'categories' for documents sorted by the model that `source` names.
CREATE TABLE collection (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,                          -- empty until the user or the documents give one
    created REAL NOT NULL,
    source TEXT,                                 -- another collection's id; NULL for the built-in sections
    comparison TEXT,                             -- JSON: the latest comparison of methods
    office TEXT NOT NULL DEFAULT '',             -- its name heads the printed register
    run INTEGER REFERENCES runs,
    encoded TEXT,                                -- the fitted part of the result, in the files folder
    text_column TEXT,                            -- the one that the user chose, for tables that are added later
    unchanged INTEGER NOT NULL DEFAULT 0,        -- how many items of the latest upload were here already
    revision INTEGER NOT NULL DEFAULT 0,         -- rises when the groups change
    contents INTEGER NOT NULL DEFAULT 0          -- rises when the documents change
);

-- Unfinished work. A job's row goes in the transaction that stores its outcome.
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    state TEXT NOT NULL,                         -- receiving, waiting, running, cancelled or failed
    options TEXT NOT NULL,                       -- JSON
    error TEXT,                                  -- JSON message
    attempts INTEGER NOT NULL DEFAULT 0
);

-- What was given to a job and is not read yet.
CREATE TABLE inputs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    kind TEXT NOT NULL,                          -- file, text, link or unopened
    value TEXT NOT NULL,                         -- the file's name, the text or the link
    size INTEGER NOT NULL
);
CREATE INDEX inputs_by_job ON inputs (job);

-- A file that is read by row. Reading it from another column makes a new one, which takes its place.
CREATE TABLE tables (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    job INTEGER NOT NULL,
    name TEXT NOT NULL,                          -- no other shown table has it, and its rows' names start with it
    folder TEXT NOT NULL,
    checksum TEXT                                -- of its file, until a row is erased from that
);

-- The rows that the user removed from a table, which must not come back with a newer copy of it.
CREATE TABLE removed_rows (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    columns TEXT NOT NULL,                       -- JSON: those that it had, since the newer copy may have more
    hash BLOB NOT NULL                           -- of its cells in those
);

-- A document is shown only while it has a placement. Without one it is being added, is parked, or waits to be erased.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    job INTEGER NOT NULL,
    name TEXT NOT NULL,
    folder TEXT NOT NULL DEFAULT '',             -- the one that was uploaded
    given TEXT,                                  -- its name in that upload, if `name` had to differ
    file TEXT,                                   -- in the files folder: its original, or what holds that
    members TEXT,                                -- JSON: the way to the original inside `file`; NULL for a table's row
    checksum TEXT,                               -- equal for copies
    table_id INTEGER REFERENCES tables ON DELETE SET NULL,
    is_parked INTEGER NOT NULL DEFAULT 0,        -- a row with no text in the column that its table is now read from
    past TEXT,                                   -- JSON: a row's corrections under the columns that were read before
    title TEXT NOT NULL DEFAULT '',
    title_source TEXT NOT NULL DEFAULT 'proposed',
    own_title TEXT,                              -- given by the user
    record TEXT,                                 -- JSON
    own_record TEXT,                             -- JSON: documents.Corrections
    is_outdated INTEGER NOT NULL DEFAULT 0,      -- its record was read by an earlier release
    is_unfinished INTEGER NOT NULL DEFAULT 0     -- a scan with pages that are still to be read
);
CREATE INDEX documents_renamed ON documents (own_title) WHERE own_title IS NOT NULL;
CREATE INDEX documents_outdated ON documents (id) WHERE is_outdated;
CREATE INDEX documents_unfinished ON documents (id) WHERE is_unfinished;
CREATE INDEX documents_by_table ON documents (table_id) WHERE table_id IS NOT NULL;
CREATE INDEX documents_by_checksum ON documents (checksum) WHERE checksum IS NOT NULL;

-- Copies share their title and their record, whichever of them is changed and whenever a further one comes.
CREATE TRIGGER copies_share_findings AFTER UPDATE OF title, record ON documents
WHEN (new.title, new.record) IS NOT (old.title, old.record) BEGIN
    UPDATE documents SET (title, title_source, record) = (new.title, new.title_source, new.record)
    WHERE checksum = new.checksum;
END;
CREATE TRIGGER copies_share_corrections AFTER UPDATE OF own_title, own_record ON documents
WHEN (new.own_title, new.own_record) IS NOT (old.own_title, old.own_record) BEGIN
    UPDATE documents SET (own_title, own_record) = (new.own_title, new.own_record) WHERE checksum = new.checksum;
END;
CREATE TRIGGER copies_inherit_corrections AFTER INSERT ON documents WHEN new.checksum IS NOT NULL BEGIN
    UPDATE documents SET (own_title, own_record) = (
        SELECT own_title, own_record FROM documents WHERE checksum = new.checksum ORDER BY id LIMIT 1
    ) WHERE id = new.id;
END;

CREATE TABLE skipped (
    id INTEGER PRIMARY KEY,
    job INTEGER NOT NULL,
    name TEXT NOT NULL,
    folder TEXT NOT NULL DEFAULT '',
    given TEXT,
    file TEXT,
    members TEXT,
    message TEXT NOT NULL,                       -- JSON
    table_id INTEGER REFERENCES tables ON DELETE SET NULL
);

-- Feeds, sitemaps and section pages, and hashes of the articles that the user removed, which must not come back.
-- In `sites` and `listed`, `job` is the one that brought the row, until that job has finished.
CREATE TABLE sites (link TEXT PRIMARY KEY, options TEXT NOT NULL, job INTEGER REFERENCES jobs ON DELETE SET NULL);
CREATE TABLE listed (
    site TEXT NOT NULL REFERENCES sites ON DELETE CASCADE,
    address BLOB NOT NULL,                       -- a hash, as is the guid, of an article that the site has listed
    guid BLOB,
    read_until TEXT NOT NULL,                    -- that reading's newest day; empty if it missed a part of the list
    job INTEGER REFERENCES jobs ON DELETE SET NULL
);
CREATE UNIQUE INDEX listed_once ON listed (site, address, read_until = '');
CREATE TABLE removed_links (hash BLOB PRIMARY KEY) WITHOUT ROWID;

-- The result's arrangement (values/arrangement.py): a row for each run, each node and each document.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    options TEXT NOT NULL,                       -- JSON
    run TEXT NOT NULL,                           -- JSON, without the merges
    merges BLOB                                  -- in numpy's .npy format
);
CREATE TABLE nodes (
    id INTEGER PRIMARY KEY,
    node TEXT,                                   -- JSON; NULL once it is gone, so that its id is never used again
    is_dormant INTEGER NOT NULL DEFAULT 0,       -- it was emptied, but by no edit, so an undo may fill it again
    heir INTEGER                                 -- once it is gone, the node that took most of its documents
);
CREATE TABLE placements (
    id INTEGER PRIMARY KEY REFERENCES documents,
    place INTEGER NOT NULL DEFAULT -1,           -- -1 is ungrouped
    found INTEGER NOT NULL DEFAULT -1,
    decided INTEGER NOT NULL DEFAULT 0,          -- how the user placed it, if they did
    leaf INTEGER NOT NULL DEFAULT -1
);

-- A list's categories. A positive id is that of a group of the source, whose present title counts while it exists.
CREATE TABLE categories (id INTEGER PRIMARY KEY, title TEXT NOT NULL);
-- What the model says of each row. A category that the user gave it, or that it followed them to, is its `place`.
CREATE TABLE answers (
    id INTEGER PRIMARY KEY REFERENCES placements ON DELETE CASCADE,
    category INTEGER NOT NULL,
    confidence REAL NOT NULL,
    unsure INTEGER NOT NULL,
    runner_up INTEGER,
    words TEXT NOT NULL                          -- JSON
);

-- The log of edits.
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    count INTEGER NOT NULL,
    made REAL NOT NULL,
    before TEXT NOT NULL,                        -- JSON: the titles that it concerned, as they were before
    after TEXT NOT NULL,                         -- and afterwards
    document INTEGER,                            -- if it concerned only one
    was_foreseen INTEGER,                        -- for an answer: whether it was our first guess
    old_run INTEGER,
    last_document INTEGER NOT NULL,
    old_placements BLOB                          -- .npy: the rows that it changed, as they were
);
CREATE TABLE changes (
    edit INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE,
    part TEXT NOT NULL,                          -- 'node', or one of history.PARTS
    id INTEGER NOT NULL,
    before TEXT,                                 -- JSON
    after TEXT,                                  -- for a node
    PRIMARY KEY (edit, part, id)
) WITHOUT ROWID;

CREATE TABLE bulk.texts (
    id INTEGER PRIMARY KEY,
    size INTEGER NOT NULL,                       -- of the text, in characters
    details TEXT NOT NULL,                       -- JSON: the Document, without its text and its paths
    keywords TEXT NOT NULL,                      -- what else search finds: its name, heading and other columns
    text TEXT NOT NULL
);
CREATE TABLE bulk.unindexed (id INTEGER PRIMARY KEY);
-- The same words, without their accents and with them.
CREATE VIRTUAL TABLE bulk.search_plain USING fts5 (words, content = '', tokenize = 'unicode61 remove_diacritics 2');
CREATE VIRTUAL TABLE bulk.search_accented USING fts5 (words, content = '', tokenize = 'unicode61 remove_diacritics 0');
