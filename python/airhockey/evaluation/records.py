"""The record of one trial, and files of them. docs/records.md describes the format."""

import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    ValidationError,
    model_validator,
)

from airhockey.errors import UserError
from airhockey.files import replacing
from airhockey.players import Player
from airhockey.sim.frames import Body, body_of
from airhockey.spec import GAME_DECISIONS, HALF_LENGTH

TrialKind = Literal["attack", "defence", "shots", "points", "game"]
Outcome = Literal["success", "failure", "void", "won", "lost", "drawn"]
Source = Literal["simulator", "physx", "unity", "browser"]

_Place = Annotated[float, Field(ge=-10 * HALF_LENGTH, le=10 * HALF_LENGTH)]
_Frame = tuple[_Place, _Place, _Place, _Place, _Place, _Place]  # a `sim.frames.Frame`


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Contestant(_Strict):
    name: str
    body: Body
    sha256: str | None = None
    human: bool = False

    @classmethod
    def of(cls, player: Player) -> "Contestant":
        return cls(name=player.name, body=body_of(player.control), sha256=player.sha256)

    @property
    def identity(self) -> str:
        """A model is the same player under any file name."""
        return self.sha256 or f"{'person' if self.human else 'script'}:{self.name}"


class Study(_Strict):
    """What a trial against a person adds."""

    session: str  # tells apart trials that share a seed, a number and a name
    pointer: list[tuple[float, float]] = Field([], repr=False)  # at each decision
    latency_ms: float | None = None
    interruptions: NonNegativeInt = 0


class Record(_Strict):
    """One finished trial, told from the near end, where `player` is.

    docs/records.md describes each field. `print(record)` sums the trial up in one line.
    """

    format: Literal[1] = 1
    source: Source
    kind: TrialKind
    seed: NonNegativeInt
    number: NonNegativeInt
    player: Contestant
    opponent: Contestant
    settings: dict[str, float] = {}  # those that differ from the standard game
    outcome: Outcome
    scored: NonNegativeInt
    conceded: NonNegativeInt
    crossings: NonNegativeInt
    decisions: NonNegativeInt
    action_change: float | None = None  # the player's mean, if it is an arm
    frames: list[_Frame] = Field([], max_length=GAME_DECISIONS + 1, repr=False)
    study: Study | None = None

    @model_validator(mode="after")
    def _outcome_follows_from_counts(self) -> "Record":
        expected = outcome_of(self.kind, self.scored, self.conceded, self.crossings)
        if self.outcome != expected:
            raise ValueError(f"the outcome is '{self.outcome}', but its counts say '{expected}'")
        return self

    def __str__(self) -> str:
        players = f"{self.player.name} against {self.opponent.name}"
        return (
            f"{self.kind} {self.number} of seed {self.seed}, {players}: {self.outcome}, "
            f"{self.scored}-{self.conceded} after {self.decisions} decisions"
        )

    @property
    def key(self) -> tuple:
        """Equal for two records of the same trial."""
        session = self.study.session if self.study else None
        players = self.player.identity, self.opponent.identity
        settings = tuple(sorted(self.settings.items()))
        return self.source, self.kind, self.seed, self.number, players, settings, session


def outcome_of(kind: TrialKind, scored: int, conceded: int, crossings: int) -> Outcome:
    if kind in ("points", "game"):
        return "won" if scored > conceded else "lost" if scored < conceded else "drawn"
    if kind == "attack":
        return "success" if scored else "failure"
    if crossings == 0:
        return "void"
    return "failure" if conceded else "success"


def write_records(path: Path, records: Iterable[Record]) -> None:
    """Write a JSON Lines file, whole or not at all. It replaces any file of that name."""
    for _ in saving(path, records):
        pass


def saving(path: Path, records: Iterable[Record]) -> Iterator[Record]:
    """Pass the records on as they are written. The file appears once all have passed."""
    with replacing(path) as file:
        for record in records:
            file.write(record.model_dump_json(exclude_none=True).encode() + b"\n")
            yield record


def saving_as_new(path: Path, records: Iterable[Record]) -> Iterator[Record]:
    """`saving`, but a file that took the name meanwhile stays, and these get another."""
    spare = path.with_stem(f"{path.stem}-{uuid.uuid4().hex[:8]}")
    try:
        yield from saving(spare, records)
    except OSError as error:
        if error.filename == str(spare):
            error.filename = str(path)  # The name that the user knows
        raise
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        raise UserError(f"{path} appeared during play, so these trials are in {spare}.") from None
    spare.replace(path)


def read_records(path: Path) -> Iterator[Record]:
    """The records of a JSON Lines file."""
    with path.open(encoding="utf-8-sig") as file:
        try:
            for number, line in enumerate(file, start=1):
                if line.strip():
                    yield parse_record(line, f"{path}, line {number}")
        except UnicodeDecodeError:
            raise UserError(f"{path} is not a file of trial records in UTF-8.") from None


def parse_record(text: str | bytes, place: str) -> Record:
    """`place` starts the message, if the text is not a record."""
    try:
        record = Record.model_validate_json(text)
    except ValidationError as error:
        # A later format explains any other problem.
        problem = min(error.errors(), key=lambda problem: problem["loc"] != ("format",))
        field, value = ".".join(map(str, problem["loc"])), problem["input"]
        if field == "format" and isinstance(value, int):
            raise UserError(f"{place} has record format {value}. Upgrade airhockey.") from None
        cause = f"{field}: {problem['msg']}" if field else problem["msg"]
    else:
        if "format" in record.model_fields_set:
            return record
        cause = "It has no 'format'"
    raise UserError(f"{place} is not a trial record (one JSON object to a line). {cause}.")
