"""The Optuna study of a sweep or a comparison, which keeps to one folder and one definition."""

import uuid
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import optuna
import sqlalchemy
from filelock import FileLock
from sqlalchemy.exc import SQLAlchemyError

from airhockey.errors import UserError
from airhockey.files import write_atomically
from airhockey.runs import RunFolder
from airhockey.storage.database import alone, engine, sqlite_file

# A study and its folders share a random id. A URL would not do: one database has many.
_ID, _ID_FILE = "airhockey.id", ".study-id"
# A killed worker's trial is marked as failed after two of these have been missed.
_HEARTBEAT_SECONDS = 60


@dataclass(frozen=True)
class Experiment:
    """A sweep or a comparison, as its storage knows it.

    Attributes:
        kind: "sweep" or "comparison".
        format: the version of what it stores.
        definition: all that must stay the same for its scores to compare, as JSON.
        differences: names what differs between a stored definition and this one.
        outputs: what it writes in its folder.
    """

    kind: str
    format: int
    folder: Path
    definition: Mapping[str, Any]
    differences: Callable[[dict[str, Any]], list[str]]
    outputs: Sequence[Path]

    @property
    def key(self) -> str:
        """Of the study's attribute that holds the definition."""
        return f"airhockey.{self.kind}"

    def saved_in(self, study: optuna.Study) -> dict[str, Any]:
        """The definition that the study was begun with."""
        return study.user_attrs.get(self.key, {})


def has_begun(folder: Path) -> bool:
    return (folder / _ID_FILE).exists()


@contextmanager
def opened_study(url: sqlalchemy.URL, experiment: Experiment) -> Iterator[optuna.Study]:
    """Create the folder's study or join it, if it was begun with the same definition."""
    folder = experiment.folder
    if RunFolder(folder).configuration.exists():
        raise UserError(f"{folder} holds a training run. Choose another --run-id.")
    folder.mkdir(parents=True, exist_ok=True)
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        with FileLock(folder / f"{_ID_FILE}.lock"):
            _check_files(experiment, url)
            with alone(url):
                study = _joined(url, experiment)
            write_atomically(folder / _ID_FILE, study.user_attrs[_ID].encode())
        yield study
    except (SQLAlchemyError, optuna.exceptions.StorageInternalError) as error:
        cause = error if isinstance(error, SQLAlchemyError) else error.__cause__
        reason = " ".join(str(getattr(cause, "orig", cause)).split())
        raise UserError(f"cannot use the {experiment.kind}'s database: {reason}") from None
    finally:
        optuna.logging.set_verbosity(verbosity)


def _joined(url: sqlalchemy.URL, experiment: Experiment) -> optuna.Study:
    name = experiment.folder.name
    warnings.filterwarnings("ignore", category=optuna.exceptions.ExperimentalWarning)
    storage = optuna.storages.RDBStorage(
        url.render_as_string(hide_password=False),
        engine_kwargs={"poolclass": sqlalchemy.NullPool},
        heartbeat_interval=_HEARTBEAT_SECONDS,
    )
    if name in optuna.get_all_study_names(storage):
        study = optuna.load_study(storage=storage, study_name=name)
        _check_owner(experiment, study)
    else:
        _check_owner(experiment, None)
        study = optuna.create_study(storage=storage, study_name=name, direction="maximize")
    if not study.user_attrs and not study.trials:
        study.set_user_attr(experiment.key, {"format": experiment.format, **experiment.definition})
    _check_definition(experiment, study)
    if _ID not in study.user_attrs:
        study.set_user_attr(_ID, uuid.uuid4().hex)
    return study


def _check_files(experiment: Experiment, url: sqlalchemy.URL) -> None:
    """Refuse to change a file of someone else's. The id is written before any result."""
    database = sqlite_file(url)
    if has_begun(experiment.folder):
        if database and not database.exists():
            _check_owner(experiment, None)  # Connecting would create the file.
        return
    foreign = [path for path in experiment.outputs if path.exists()]
    if database and database.exists() and _holds_other_data(url):
        foreign.append(database)
    if foreign:
        raise UserError(
            f"this {experiment.kind} would change {foreign[0]}, which it did not write. "
            "Move that, or choose another --run-id."
        )


def _holds_other_data(url: sqlalchemy.URL) -> bool:
    tables = sqlalchemy.inspect(engine(url)).get_table_names()
    return bool(tables) and "studies" not in tables


def _check_owner(experiment: Experiment, study: optuna.Study | None) -> None:
    """Refuse to write over another study's results. `study` is None if it is yet to be created."""
    mark = experiment.folder / _ID_FILE
    if mark.exists() and (study is None or study.user_attrs.get(_ID) != mark.read_text()):
        raise UserError(
            f"{experiment.folder} holds the results of a study in another database, which this "
            f"{experiment.kind} would replace. Repeat the command that made them, or choose "
            "another --run-id."
        )


def _check_definition(experiment: Experiment, study: optuna.Study) -> None:
    kind, name = experiment.kind, study.study_name
    saved = experiment.saved_in(study)
    if saved.get("format") != experiment.format:
        raise UserError(
            f"the study {name} is no {kind}, or was made by a newer airhockey. "
            "Choose another --run-id."
        )
    if differences := experiment.differences(saved):
        raise UserError(
            f"the {kind} {name} was begun with a different {' and '.join(differences)}, "
            "so its scores would not compare. Repeat its command, or choose another --run-id."
        )
