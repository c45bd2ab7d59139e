"""The database that holds a study. A URL may hold a password, so none is printed or saved."""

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

FORMAT = 1
_DEFINITION = "airhockey.sweep"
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
def opened_study(
    url: sqlalchemy.URL, name: str, definition: Mapping[str, Any]
) -> Iterator[optuna.Study]:
    """Create the study or join it, if it was begun with the same `definition`."""
    definition = {"format": FORMAT, **definition}
    try:
        with _alone(url):
            storage = optuna.storages.RDBStorage(
                url.render_as_string(hide_password=False),
                engine_kwargs={"poolclass": sqlalchemy.NullPool},
                heartbeat_interval=_HEARTBEAT_SECONDS,
            )
            study = optuna.create_study(
                storage=storage, study_name=name, direction="maximize", load_if_exists=True
            )
            if _DEFINITION not in study.user_attrs and not study.trials:
                study.set_user_attr(_DEFINITION, definition)
        _check_definition(study, definition)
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


def _check_definition(study: optuna.Study, definition: Mapping[str, Any]) -> None:
    saved = study.user_attrs.get(_DEFINITION, {})
    if saved.get("format") != FORMAT:
        raise UserError(
            f"the study {study.study_name} was made by another program or a newer airhockey. "
            "Choose another --run-id."
        )
    # Read and written again, the config gains the options that releases since then have added.
    saved = saved | {"config": TrainConfig.from_data(yaml.safe_load(saved["config"])).to_yaml()}
    if differences := [name for name in definition if saved.get(name) != definition[name]]:
        raise UserError(
            f"the sweep {study.study_name} was begun with a different {' and '.join(differences)}, "
            "so its scores would not compare. Repeat its command, or choose another --run-id."
        )
