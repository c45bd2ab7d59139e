"""A study's SQLite database: its plan, its participants and their finished trials.

Each method is one transaction on a connection of its own, so any thread or process may call it,
and what it has returned from is on disk.
"""

import sqlite3
import unicodedata
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from pydantic import BaseModel

from airhockey.errors import UserError
from airhockey.names import as_read, clean_name, folded
from airhockey.players.shipped import name_today
from airhockey.study.schema import APPLICATION_ID, FORMAT_1, STUDY_FORMAT, TO_FORMAT_2

_PARTICIPANTS = """
    SELECT id, name, session, human, practised, starts,
        (SELECT count(*) FROM trials WHERE participant = id), open_starts
    FROM participants"""


@dataclass(frozen=True)
class Plan:
    """What every participant of one study gets."""

    model: str
    identity: str  # `Contestant.identity`: for a model, its hash
    seed: int
    trials: int  # of each kind
    practice: int

    @property
    def total_trials(self) -> int:
        return 2 * self.trials  # of attack and of defence


@dataclass(frozen=True)
class Participant:
    id: int  # from 1, in order of arrival; never used again after a deletion
    name: str
    session: str
    human: bool  # False for a scripted pointer
    practised: int
    starts: int
    finished: int
    open_starts: int = 0  # of the trial that comes next, practice or not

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
            if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise UserError(f"{path} is not a database that `airhockey study` wrote.")
            if not 1 <= (version := _format(database)) <= STUDY_FORMAT:
                raise UserError(f"{path} has study format {version}. Upgrade airhockey to open it.")
            model, identity, *sizes = database.execute("SELECT * FROM plan").fetchone()
            self.plan = Plan(name_today(model, identity), identity, *sizes)

    @classmethod
    def create(cls, path: Path, plan: Plan) -> "StudyStore":
        path.parent.mkdir(parents=True, exist_ok=True)
        with _transaction(path) as database:
            for statement in FORMAT_1 + TO_FORMAT_2:
                database.execute(statement)
            database.execute(
                "INSERT INTO plan VALUES (:model, :identity, :seed, :trials, :practice)",
                asdict(plan),
            )
        return cls(path)

    def upgrade(self) -> None:
        """Only handing out blocks needs the latest format, so reading never changes a file."""
        with _transaction(self.path, "IMMEDIATE") as database:
            if _format(database) == 1:
                for statement in TO_FORMAT_2:
                    database.execute(statement)

    def participants(self) -> list[Participant]:
        with _transaction(self.path) as database:
            return [_participant(row) for row in database.execute(f"{_PARTICIPANTS} ORDER BY id")]

    def find(self, name: str) -> Participant:
        """Capitals, spacing, width and unseen characters do not tell two names apart."""
        with _transaction(self.path) as database:
            participant = _named(database, clean_name(name))
        if participant is None:
            raise UserError(f"{self.path} has no participant named '{name}'.")
        return participant

    def returning(self, name: str, *, human: bool) -> Participant | None:
        """Whom `enrol` would give, or None if it would add them. It refuses the same names."""
        with _transaction(self.path) as database:
            return _returning(database, clean_name(name), human)

    def enrol(self, name: str, *, human: bool) -> Participant:
        """The participant of this name, who is added if new."""
        name = clean_name(name)
        with _transaction(self.path, "IMMEDIATE") as database:
            if participant := _returning(database, name, human):
                return participant
            session = uuid.uuid4().hex
            added = database.execute(
                "INSERT INTO participants (name, folded_name, session, human) VALUES (?, ?, ?, ?)",
                (name, folded(name), session, human),
            )
            assert added.lastrowid is not None
            return Participant(added.lastrowid, name, session, human, 0, 0, 0)

    def of_session(self, session: str) -> Participant | None:
        """None once they are deleted, and in any other study, whoever has their name there."""
        with _transaction(self.path) as database:
            row = database.execute(f"{_PARTICIPANTS} WHERE session = ?", (session,)).fetchone()
            return row and _participant(row)

    def blocks(self) -> dict[int, int | None]:
        """The blocks of starts that are used, and by which id: None if that one was deleted."""
        with _transaction(self.path) as database:
            return dict(database.execute("SELECT number, participant FROM blocks"))

    def use_block(self, participant: Participant, block: int) -> None:
        with _transaction(self.path, "IMMEDIATE") as database:
            _current(database, participant)
            database.execute(
                "INSERT INTO blocks VALUES (?, ?) ON CONFLICT (participant) DO NOTHING",
                (block, participant.id),
            )

    def start_practice(self, participant: Participant) -> None:
        with _transaction(self.path, "IMMEDIATE") as database:
            _update(database, participant, "open_starts = open_starts + 1")

    def finish_practice(self, participant: Participant) -> Participant:
        with _transaction(self.path, "IMMEDIATE") as database:
            return _update(database, participant, "practised = practised + 1, open_starts = 0")

    def start_trial(self, participant: Participant) -> int:
        """Call before play, so that a killed server counts too. Returns earlier starts of it."""
        with _transaction(self.path, "IMMEDIATE") as database:
            change = "starts = starts + 1, open_starts = open_starts + 1"
            return _update(database, participant, change).open_starts - 1

    def finish_trial(self, participant: Participant, record: BaseModel) -> Participant:
        """Save the participant's next trial. The first record of a trial is the one that stays."""
        with _transaction(self.path, "IMMEDIATE") as database:
            _update(database, participant, "open_starts = 0")
            database.execute(
                "INSERT OR IGNORE INTO trials (participant, position, record) VALUES (?, ?, ?)",
                (participant.id, participant.finished, record.model_dump_json(exclude_none=True)),
            )
            return _current(database, participant)

    def trials(self, participant: Participant | None = None) -> list[tuple[int, int, str]]:
        """Each finished trial's participant, position and JSON, which `read_study` parses."""
        with _transaction(self.path) as database:
            return database.execute(
                "SELECT participant, position, record FROM trials "
                "WHERE :id IS NULL OR participant = :id ORDER BY participant, position",
                {"id": participant and participant.id},
            ).fetchall()

    def delete(self, participant: Participant) -> None:
        """Remove a participant and their trials, and overwrite the bytes that held them."""
        with _transaction(self.path, "IMMEDIATE") as database:
            database.execute("DELETE FROM participants WHERE id = ?", (participant.id,))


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


def _format(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


def _participant(row: tuple) -> Participant:
    number, name, session, human, *progress = row
    return Participant(number, name, session, bool(human), *progress)


def _named(database: sqlite3.Connection, name: str) -> Participant | None:
    """Format 1 let in names that read alike. Each of those answers to its own spelling."""
    rows = database.execute("SELECT id, name FROM participants").fetchall()
    wanted, spelt = as_read(name), folded(name)
    alike = [row for row in rows if as_read(row[1]) == wanted]
    if len(alike) > 1:
        alike = [row for row in alike if folded(row[1]) == spelt] or alike
    if len(alike) > 1:
        raise UserError(
            f"{len(alike)} participants have a name that reads like this one. "
            "Type it exactly as it was first entered."
        )
    return _numbered(database, alike[0][0]) if alike else None


def _returning(database: sqlite3.Connection, name: str, human: bool) -> Participant | None:
    participant = _named(database, name)
    if participant is None:
        if all(unicodedata.category(character)[0] == "M" for character in as_read(name)):
            raise UserError("Enter a name or a code.")
    elif participant.human != human:
        owner = "a person" if participant.human else "a scripted pointer"
        raise UserError(f"That name belongs to {owner}. Choose another.")
    return participant


def _numbered(database: sqlite3.Connection, number: int) -> Participant | None:
    row = database.execute(f"{_PARTICIPANTS} WHERE id = ?", (number,)).fetchone()
    return row and _participant(row)


def _current(database: sqlite3.Connection, participant: Participant) -> Participant:
    current = _numbered(database, participant.id)
    if current is None or current.session != participant.session:
        raise UserError("This participant has been deleted from the study.")
    return current


def _update(database: sqlite3.Connection, participant: Participant, change: str) -> Participant:
    database.execute(f"UPDATE participants SET {change} WHERE id = ?", (participant.id,))
    return _current(database, participant)
