"""The database that holds a study. A URL may hold a password, so none is printed or saved."""

import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import optuna
import sqlalchemy
import yaml
from filelock import FileLock
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from airhockey.config.training import TrainConfig
from airhockey.errors import UserError
from airhockey.files import write_atomically
from airhockey.sweep.results import BEST_CONFIG, PLOT, TABLE
from airhockey.sweep.search import Search

FORMAT = 1
_DEFINITION = "airhockey.sweep"
# A study and its folders share a random id. A URL would not do: one database has many.
_ID, _ID_FILE = "airhockey.id", ".study-id"
# A killed worker's trial is marked as failed after two of these have been missed.
_HEARTBEAT_SECONDS = 60
_SETUP_LOCK = int.from_bytes(b"hockey", "big")


def database_url(text: str | None, folder: Path) -> sqlalchemy.URL:
    if text is None:
        return sqlalchemy.URL.create("sqlite", database=str(folder / "study.db"))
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
    query = {"connect_timeout": "15", **url.query}
    return url.set(drivername="postgresql+psycopg2", query=query)


@contextmanager
def opened_study(url: sqlalchemy.URL, search: Search) -> Iterator[optuna.Study]:
    """Create the folder's study or join it, if it was begun with the same definition."""
    folder, definition = search.folder, {"format": FORMAT, **search.definition()}
    try:
        with FileLock(folder / f"{_ID_FILE}.lock"), _alone(url):
            _check_files(search, url)
            storage = optuna.storages.RDBStorage(
                url.render_as_string(hide_password=False),
                engine_kwargs={"poolclass": sqlalchemy.NullPool},
                heartbeat_interval=_HEARTBEAT_SECONDS,
            )
            if folder.name in optuna.get_all_study_names(storage):
                study = optuna.load_study(storage=storage, study_name=folder.name)
                _check_owner(folder, study)
            else:
                _check_owner(folder, None)
                study = optuna.create_study(
                    storage=storage, study_name=folder.name, direction="maximize"
                )
            if _DEFINITION not in study.user_attrs and not study.trials:
                study.set_user_attr(_DEFINITION, definition)
            _check_definition(study, definition, search)
            if _ID not in study.user_attrs:
                study.set_user_attr(_ID, uuid.uuid4().hex)
            write_atomically(folder / _ID_FILE, study.user_attrs[_ID].encode())
        yield study
    except (SQLAlchemyError, optuna.exceptions.StorageInternalError) as error:
        cause = error if isinstance(error, SQLAlchemyError) else error.__cause__
        reason = " ".join(str(getattr(cause, "orig", cause)).split())
        raise UserError(f"cannot use the study's database: {reason}") from None


@contextmanager
def _alone(url: sqlalchemy.URL) -> Iterator[None]:
    """Workers that start together would otherwise trip over each other's CREATE TABLE."""
    if url.drivername == "sqlite":
        with FileLock(f"{url.database}.lock"):
            yield
    else:
        with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).begin() as connection:
            connection.execute(sqlalchemy.text(f"SELECT pg_advisory_xact_lock({_SETUP_LOCK})"))
            yield


def _check_files(search: Search, url: sqlalchemy.URL) -> None:
    """Refuse to change a file that no sweep wrote. A sweep writes its id before any result."""
    folder = search.folder
    database = Path(str(url.database)) if url.drivername == "sqlite" else None
    if (folder / _ID_FILE).exists():
        if database and not database.exists():
            _check_owner(folder, None)  # Connecting would create the file.
        return
    models = search.model(0).parent.glob("trial-*.onnx")
    results = [folder / TABLE, folder / BEST_CONFIG, folder / PLOT, *models]
    foreign = [path for path in results if path.exists()]
    if database and database.exists() and _holds_other_data(url):
        foreign.append(database)
    if foreign:
        raise UserError(
            f"this sweep would change {foreign[0]}, which it did not write. "
            "Move that, or choose another --run-id."
        )


def _holds_other_data(url: sqlalchemy.URL) -> bool:
    engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
    tables = sqlalchemy.inspect(engine).get_table_names()
    return bool(tables) and "studies" not in tables


def _check_owner(folder: Path, study: optuna.Study | None) -> None:
    """Refuse to write over another study's results. `study` is None if it is yet to be created."""
    mark = folder / _ID_FILE
    if mark.exists() and (study is None or study.user_attrs.get(_ID) != mark.read_text()):
        raise UserError(
            f"{folder} holds the results of a study in another database, which this sweep would "
            "replace. Repeat that sweep's command, or choose another --run-id."
        )


def _check_definition(study: optuna.Study, definition: Mapping[str, Any], search: Search) -> None:
    saved = study.user_attrs.get(_DEFINITION, {})
    if saved.get("format") != FORMAT:
        raise UserError(
            f"the study {study.study_name} was made by another program or a newer airhockey. "
            "Choose another --run-id."
        )
    # Read and written again, the config gains the options that releases since then have added.
    saved = saved | {"config": TrainConfig.from_data(yaml.safe_load(saved["config"])).to_yaml()}
    if saved["--opponent"] == search.opponent.source_sha256:
        saved["--opponent"] = search.opponent.sha256
    if differences := [name for name in definition if saved.get(name) != definition[name]]:
        raise UserError(
            f"the sweep {study.study_name} was begun with a different {' and '.join(differences)}, "
            "so its scores would not compare. Repeat its command, or choose another --run-id."
        )
