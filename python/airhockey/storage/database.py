"""A database's URL, and locks in it. A URL may hold a password, so none is printed or saved."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

import sqlalchemy
from filelock import BaseFileLock, FileLock, Timeout
from sqlalchemy.exc import ArgumentError

from airhockey.errors import UserError, how_to_add

_SETUP_LOCK = int.from_bytes(b"hockey", "big")
# The server drops a machine that has lost power or its network after about a minute.
_KEEPALIVES = {"idle": 30, "interval": 10, "count": 3}


def database_url(text: str | None, file: Path) -> sqlalchemy.URL:
    """What `--storage` names, or else SQLite in `file`."""
    if text is None:
        return sqlalchemy.URL.create("sqlite", database=str(file))
    try:
        url = sqlalchemy.make_url(text)
    except (ArgumentError, ValueError):
        url = None
    # After a second @, part of the password would be taken for the host, and shown in errors.
    if url is None or url.drivername not in ("postgresql", "postgres") or text.count("@") > 1:
        raise UserError(
            "--storage should look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
            "with any @ in the password written as %40."
        )
    if not find_spec("psycopg2"):
        raise UserError(f"--storage needs the sweep extra. {how_to_add('sweep')}")
    query = {"connect_timeout": "15", **url.query}
    return url.set(drivername="postgresql+psycopg2", query=query)


def sqlite_file(url: sqlalchemy.URL) -> Path | None:
    return Path(str(url.database)) if url.drivername == "sqlite" else None


def engine(url: sqlalchemy.URL) -> sqlalchemy.Engine:
    return sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)


@contextmanager
def alone(url: sqlalchemy.URL) -> Iterator[None]:
    """Workers that start together would otherwise trip over each other's CREATE TABLE."""
    if file := sqlite_file(url):
        with FileLock(f"{file}.lock"):
            yield
    else:
        with engine(url).begin() as connection:
            connection.execute(sqlalchemy.text(f"SELECT pg_advisory_xact_lock({_SETUP_LOCK})"))
            yield


class Claims(Protocol):
    """Pieces of work that one command at a time may hold. However it ends, they come free."""

    def take(self, name: str) -> bool:
        """False if another command holds it."""

    def release(self, name: str) -> None: ...


@contextmanager
def claims_in(url: sqlalchemy.URL, study_name: str) -> Iterator[Claims]:
    if file := sqlite_file(url):
        claims = _FileClaims(file.parent)
        try:
            yield claims
        finally:
            claims.release_all()
    else:
        with engine(url).execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
            for name, value in _KEEPALIVES.items():
                connection.execute(sqlalchemy.text(f"SET tcp_keepalives_{name} = {value}"))
            yield _ServerClaims(connection, study_name)


class _FileClaims:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._held: dict[str, BaseFileLock] = {}

    def take(self, name: str) -> bool:
        lock = FileLock(self._folder / f"{name}.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return False
        self._held[name] = lock
        return True

    def release(self, name: str) -> None:
        self._held.pop(name).release()

    def release_all(self) -> None:
        for name in list(self._held):
            self.release(name)


class _ServerClaims:
    """PostgreSQL's advisory locks, which last no longer than their connection."""

    def __init__(self, connection: sqlalchemy.Connection, study_name: str) -> None:
        self._connection, self._study_name = connection, study_name

    def take(self, name: str) -> bool:
        return self._call("pg_try_advisory_lock", name)

    def release(self, name: str) -> None:
        self._call("pg_advisory_unlock", name)

    def _call(self, function: str, name: str) -> bool:
        digest = hashlib.sha256(f"{self._study_name}/{name}".encode()).digest()
        key = int.from_bytes(digest[:8], "big", signed=True)
        return self._connection.scalar(sqlalchemy.text(f"SELECT {function}(:key)"), {"key": key})
