"""The tables of each format of the database. docs/study.md describes them."""

STUDY_FORMAT = 2
APPLICATION_ID = int.from_bytes(b"AHKY", "big")

FORMAT_1 = (
    """CREATE TABLE plan (
        model TEXT NOT NULL,
        identity TEXT NOT NULL,
        seed INTEGER NOT NULL,
        trials INTEGER NOT NULL,
        practice INTEGER NOT NULL
    )""",
    """CREATE TABLE participants (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        folded_name TEXT NOT NULL UNIQUE,
        session TEXT NOT NULL,
        human INTEGER NOT NULL,
        practised INTEGER NOT NULL DEFAULT 0,
        starts INTEGER NOT NULL DEFAULT 0,
        open_starts INTEGER NOT NULL DEFAULT 0
    )""",
    """CREATE TABLE trials (
        participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
        position INTEGER NOT NULL,
        saved_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        record TEXT NOT NULL,
        PRIMARY KEY (participant, position)
    )""",
    f"PRAGMA application_id = {APPLICATION_ID}",
)
TO_FORMAT_2 = (
    """CREATE TABLE blocks (
        number INTEGER PRIMARY KEY,
        participant INTEGER UNIQUE REFERENCES participants ON DELETE SET NULL
    )""",
    # In format 1 a participant's block was their id less one. A deleted one may have played theirs.
    """WITH RECURSIVE ids(id) AS (
        SELECT seq FROM sqlite_sequence WHERE name = 'participants'
        UNION ALL SELECT id - 1 FROM ids WHERE id > 1
    )
    INSERT INTO blocks SELECT ids.id - 1, participants.id
    FROM ids LEFT JOIN participants USING (id) WHERE starts IS NOT 0""",
    "PRAGMA user_version = 2",
)
