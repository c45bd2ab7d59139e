"""The record of one trial, and files of them. docs/records.md describes the format."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    ValidationError,
    model_validator,
)

from airhockey.errors import UserError
from airhockey.files import write_atomically
from airhockey.players import Player
from airhockey.sim.frames import Body, Frame, body_of
from airhockey.spec import GAME_DECISIONS

RECORD_FORMAT = 1

TrialKind = Literal["attack", "defence", "shots", "points", "game"]
Outcome = Literal["success", "failure", "void", "won", "lost", "drawn"]
Source = Literal["simulator", "physx", "unity", "browser"]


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
    pointer: list[tuple[float, float]] = []  # at each decision, in the board frame
    latency_ms: float | None = None
    interruptions: NonNegativeInt = 0


class Record(_Strict):
    """One finished trial, told from the near end, where `player` is."""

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
    frames: list[Frame] = Field([], max_length=GAME_DECISIONS + 1, repr=False)
    study: Study | None = None

    @model_validator(mode="after")
    def _outcome_follows_from_counts(self) -> "Record":
        expected = outcome_of(self.kind, self.scored, self.conceded, self.crossings)
        if self.outcome != expected:
            raise ValueError(f"the outcome is '{self.outcome}', but its counts say '{expected}'")
        return self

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
    lines = (record.model_dump_json(exclude_none=True) + "\n" for record in records)
    write_atomically(path, "".join(lines).encode())


def read_records(path: Path) -> Iterator[Record]:
    with path.open("rb") as file:
        for number, line in enumerate(file, start=1):
            if line.strip():
                yield _parse(line, f"{path}, line {number}")


def _parse(line: bytes, place: str) -> Record:
    try:
        content = json.loads(line)
    except ValueError as error:
        raise UserError(f"{place} is not a trial record in UTF-8 JSON: {error}.") from None
    version = content.get("format") if isinstance(content, dict) else None
    if version is None:
        raise UserError(f"{place} is not a trial record: it has no 'format'.")
    if version != RECORD_FORMAT:
        raise UserError(f"{place} has record format {version}. Upgrade airhockey to open it.")
    try:
        return Record.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"])) or "record"
        raise UserError(f"{place}: {field}: {first['msg']}.") from None
