-- One row. `kind` is 'groups', or 'categories' for documents sorted by the model that `source` names.
CREATE TABLE collection (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    created REAL NOT NULL,
    source TEXT,                                 -- another collection's id; NULL for the built-in sections
    categories TEXT NOT NULL DEFAULT '{}',       -- JSON: each category's name, and its group in the source
    comparison TEXT,                             -- JSON: the latest comparison of methods
    run INTEGER REFERENCES runs,
    revision INTEGER NOT NULL DEFAULT 0,         -- rises when a document changes its group
    contents INTEGER NOT NULL DEFAULT 0          -- rises when documents, vectors or the space change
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

-- A document is shown only while it has a placement. Without one it is being added, or waits to be erased.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    job INTEGER NOT NULL,
    name TEXT NOT NULL,
    title TEXT NOT NULL DEFAULT '',
    title_source TEXT NOT NULL DEFAULT 'proposed',
    own_title TEXT,                              -- given by the user
    file TEXT                                    -- the original, in the files folder
);
CREATE INDEX documents_renamed ON documents (own_title) WHERE own_title IS NOT NULL;

CREATE TABLE texts (
    id INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    heading TEXT,
    fields TEXT,                                 -- JSON: a table row's other columns
    text TEXT NOT NULL
);

-- The same words, without their accents and with them.
CREATE VIRTUAL TABLE search_plain USING fts5 (words, content = '', tokenize = 'unicode61 remove_diacritics 2');
CREATE VIRTUAL TABLE search_accented USING fts5 (words, content = '', tokenize = 'unicode61 remove_diacritics 0');

CREATE TABLE skipped (id INTEGER PRIMARY KEY, job INTEGER NOT NULL, name TEXT NOT NULL, message TEXT NOT NULL);

-- Arrays are in numpy's .npy format, and vectors are little-endian float32.
CREATE TABLE space (terms TEXT NOT NULL, term_vectors BLOB NOT NULL);
CREATE TABLE vectors (id INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, vector BLOB NOT NULL);

-- One clustering, as it came out. Never changed.
CREATE TABLE runs (id INTEGER PRIMARY KEY, options TEXT NOT NULL, notes TEXT NOT NULL, choice TEXT, merges BLOB);

-- A group is shown while it has documents. Its row stays, for undoing.
CREATE TABLE groups (
    id INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    own_title TEXT,
    terms TEXT NOT NULL,                         -- JSON
    alternatives TEXT NOT NULL                   -- JSON
);

CREATE TABLE placements (
    id INTEGER PRIMARY KEY REFERENCES documents,
    group_id INTEGER NOT NULL DEFAULT -1,        -- -1 is the tray
    by_user INTEGER NOT NULL DEFAULT 0,
    leaf INTEGER NOT NULL DEFAULT -1,            -- in the run's tree
    original INTEGER NOT NULL DEFAULT -1         -- the document that this one duplicates
);

CREATE TABLE answers (
    id INTEGER PRIMARY KEY REFERENCES placements ON DELETE CASCADE,
    category TEXT NOT NULL,
    confidence REAL NOT NULL,
    unsure INTEGER NOT NULL,
    runner_up TEXT,
    words TEXT NOT NULL,                         -- JSON
    corrected TEXT                               -- the user's category
);

-- The log of edits. Each old_ table holds rows as they were before an edit.
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    subject INTEGER,                             -- a group or a document, by kind
    count INTEGER NOT NULL,
    made REAL NOT NULL,
    old_run INTEGER,
    last_document INTEGER NOT NULL
);
CREATE TABLE old_placements (
    edit INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE,
    id INTEGER NOT NULL,
    group_id INTEGER NOT NULL,
    by_user INTEGER NOT NULL,
    leaf INTEGER NOT NULL,
    PRIMARY KEY (edit, id)
) WITHOUT ROWID;
CREATE TABLE old_groups (
    edit INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE,
    id INTEGER NOT NULL,
    title TEXT NOT NULL,
    own_title TEXT,
    terms TEXT NOT NULL,
    alternatives TEXT NOT NULL,
    PRIMARY KEY (edit, id)
);
CREATE TABLE old_documents (
    edit INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE,
    id INTEGER NOT NULL,
    own_title TEXT,
    PRIMARY KEY (edit, id)
);
