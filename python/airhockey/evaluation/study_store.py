"""A study's SQLite database: its plan, its participants and their finished trials.

Each method is one transaction on a connection of its own, so any thread or process may call it,
and what it has returned from is on disk. docs/study.md describes the tables.
"""

import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from airhockey.errors import UserError
from airhockey.evaluation.names import clean_name, folded
from airhockey.evaluation.records import Record, parse_record

STUDY_FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"AHKY", "big")

_SCHEMA = (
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
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {STUDY_FORMAT}",
)
_PARTICIPANTS = """
    SELECT id, name, session, human, practised, starts,
        (SELECT count(*) FROM trials WHERE participant = id)
    FROM participants"""


@dataclass(frozen=True)
class Plan:
    """What every participant of one study gets."""

    model: str
    identity: str  # `Contestant.identity`: for a model, its hash
    seed: int
    trials: int  # of each kind
    practice: int


@dataclass(frozen=True)
class Participant:
    id: int  # from 1, in order of arrival; never used again after a deletion
    name: str
    session: str
    human: bool  # False for a scripted pointer
    practised: int
    starts: int
    finished: int

    @property
    def interruptions(self) -> int:
        """Trials that were started and not finished, counting one that is being played now."""
        return self.starts - self.finished


class StudyStore:
    """An existing database. `create` makes a new one."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise UserError(f"There is no study database {path}.")
        self.path = path
        with _transaction(path) as database:
            if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise UserError(f"{path} is not a database that `airhockey study` wrote.")
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version != STUDY_FORMAT:
                raise UserError(f"{path} has study format {version}. Upgrade airhockey to open it.")
            self.plan = Plan(*database.execute("SELECT * FROM plan").fetchone())

    @classmethod
    def create(cls, path: Path, plan: Plan) -> "StudyStore":
        path.parent.mkdir(parents=True, exist_ok=True)
        with _transaction(path) as database:
            for statement in _SCHEMA:
                database.execute(statement)
            database.execute(
                "INSERT INTO plan VALUES (:model, :identity, :seed, :trials, :practice)",
                asdict(plan),
            )
        return cls(path)

    def participants(self) -> list[Participant]:
        with _transaction(self.path) as database:
            return [_participant(row) for row in database.execute(f"{_PARTICIPANTS} ORDER BY id")]

    def find(self, name: str) -> Participant:
        """Capitals and spacing do not tell two names apart."""
        with _transaction(self.path) as database:
            participant = _named(database, clean_name(name))
        if participant is None:
            raise UserError(f"{self.path} has no participant named '{name}'.")
        return participant

    def enrol(self, name: str, *, human: bool) -> Participant:
        """The participant of this name, who is added if new."""
        name = clean_name(name)
        with _transaction(self.path, "IMMEDIATE") as database:
            if _named(database, name) is None:
                database.execute(
                    "INSERT INTO participants (name, folded_name, session, human) "
                    "VALUES (?, ?, ?, ?)",
                    (name, folded(name), uuid.uuid4().hex, human),
                )
            participant = _named(database, name)
        assert participant is not None
        if participant.human != human:
            owner = "a person" if participant.human else "a scripted pointer"
            raise UserError(f"That name belongs to {owner}. Choose another.")
        return participant

    def finish_practice(self, participant: Participant) -> Participant:
        with _transaction(self.path, "IMMEDIATE") as database:
            return _update(database, participant, "practised = practised + 1")

    def start_trial(self, participant: Participant) -> int:
        """Call before play, so that a killed server counts too. Returns earlier starts of it."""
        with _transaction(self.path, "IMMEDIATE") as database:
            _update(database, participant, "starts = starts + 1, open_starts = open_starts + 1")
            query = "SELECT open_starts - 1 FROM participants WHERE id = ?"
            return database.execute(query, (participant.id,)).fetchone()[0]

    def finish_trial(self, participant: Participant, record: Record) -> Participant:
        """Save the participant's next trial. The first record of a trial is the one that stays."""
        with _transaction(self.path, "IMMEDIATE") as database:
            _update(database, participant, "open_starts = 0")
            database.execute(
                "INSERT OR IGNORE INTO trials (participant, position, record) VALUES (?, ?, ?)",
                (participant.id, participant.finished, record.model_dump_json(exclude_none=True)),
            )
            return _current(database, participant)

    def records(self, participant: Participant | None = None) -> Iterator[Record]:
        """One participant's or everybody's, in the order that each played them."""
        with _transaction(self.path) as database:
            rows = database.execute(
                "SELECT participant, position, record FROM trials "
                "WHERE :id IS NULL OR participant = :id ORDER BY participant, position",
                {"id": participant and participant.id},
            ).fetchall()
        for owner, position, text in rows:
            yield parse_record(text, f"{self.path}, participant {owner}, trial {position}")

    def delete(self, participant: Participant) -> None:
        """Remove a participant and their trials, and overwrite the bytes that held them."""
        with _transaction(self.path, "IMMEDIATE") as database:
            database.execute("DELETE FROM participants WHERE id = ?", (participant.id,))


def read_study(path: Path) -> Iterator[Record]:
    return StudyStore(path).records()


@contextmanager
def _transaction(path: Path, lock: str = "DEFERRED") -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as database:
            database.execute("PRAGMA foreign_keys = ON")
            database.execute("PRAGMA secure_delete = ON")
            database.execute(f"BEGIN {lock}")
            yield database
            database.execute("COMMIT")
    except sqlite3.Error as error:
        raise UserError(f"Cannot use the study database {path}: {error}.") from None


def _participant(row: tuple) -> Participant:
    number, name, session, human, *progress = row
    return Participant(number, name, session, bool(human), *progress)


def _named(database: sqlite3.Connection, name: str) -> Participant | None:
    row = database.execute(f"{_PARTICIPANTS} WHERE folded_name = ?", (folded(name),)).fetchone()
    return row and _participant(row)


def _current(database: sqlite3.Connection, participant: Participant) -> Participant:
    row = database.execute(f"{_PARTICIPANTS} WHERE id = ?", (participant.id,)).fetchone()
    if row is None:
        raise UserError("This participant has been deleted from the study.")
    return _participant(row)


def _update(database: sqlite3.Connection, participant: Participant, change: str) -> Participant:
    database.execute(f"UPDATE participants SET {change} WHERE id = ?", (participant.id,))
    return _current(database, participant)
