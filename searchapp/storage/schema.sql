-- The catalogue of one build. Committing a transaction publishes a generation.

CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Strings that many rows repeat: permission rules and entity types.
CREATE TABLE names (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);

CREATE TABLE files (
    path BLOB PRIMARY KEY,
    id TEXT NOT NULL,
    stamp TEXT NOT NULL,   -- size, times and inode when it was read
    place TEXT NOT NULL,   -- its source, and a digest of the permissions of the folders above it
    digest TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX files_by_id ON files (id);

-- What went wrong with things that are no documents: a folder, a line of a record file.
CREATE TABLE problems (path BLOB NOT NULL, reason TEXT NOT NULL, detail TEXT NOT NULL);

CREATE TABLE documents (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    file BLOB NOT NULL,
    member TEXT NOT NULL,
    record INTEGER NOT NULL,
    trail TEXT NOT NULL,
    title TEXT NOT NULL,
    author TEXT NOT NULL,
    format TEXT NOT NULL,
    language TEXT NOT NULL,
    day INTEGER NOT NULL,
    reason TEXT NOT NULL,
    detail TEXT NOT NULL,
    digest TEXT NOT NULL,   -- of title and text: what taggers and models read
    original TEXT NOT NULL, -- of all that was read: shared by identical copies
    sketch BLOB,            -- alike for near-copies
    rule INTEGER NOT NULL,
    prominence REAL NOT NULL DEFAULT 0
);
CREATE INDEX documents_by_file ON documents (file);
CREATE INDEX documents_with_problems ON documents (reason) WHERE reason != '';

CREATE TABLE contents (number INTEGER PRIMARY KEY, details BLOB NOT NULL, text TEXT NOT NULL);

-- The stages that each document still waits for.
CREATE TABLE pending (stage TEXT, number INTEGER, PRIMARY KEY (stage, number)) WITHOUT ROWID;

-- Numbers that left the catalogue and are still to leave the engine.
CREATE TABLE retired (number INTEGER PRIMARY KEY);

CREATE TABLE tags (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    facet TEXT NOT NULL,
    label TEXT NOT NULL,
    parents TEXT NOT NULL,
    type TEXT NOT NULL,
    score REAL NOT NULL
);
CREATE TABLE parents (tag INTEGER, place INTEGER, parent INTEGER NOT NULL, PRIMARY KEY (tag, place)) WITHOUT ROWID;

-- A document's tags, by what gave them. Ids are int32, and negative where only an alias was seen; scores are float32.
CREATE TABLE layers (number INTEGER, layer TEXT, tags BLOB NOT NULL, scores BLOB, PRIMARY KEY (number, layer));

-- int32 rows of tag, start, end, type read (a name's id, or 0).
CREATE TABLE mentions (number INTEGER PRIMARY KEY, mentions BLOB NOT NULL);

CREATE TABLE statements (
    subject INTEGER NOT NULL,
    relation TEXT NOT NULL,
    object INTEGER NOT NULL,
    number INTEGER NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL
);
CREATE INDEX statements_by_subject ON statements (subject);
CREATE INDEX statements_by_object ON statements (object);
CREATE INDEX statements_by_number ON statements (number);

-- float16 rows, one a passage; the first is that of the title and opening.
CREATE TABLE vectors (number INTEGER PRIMARY KEY, starts BLOB NOT NULL, vectors BLOB NOT NULL);
