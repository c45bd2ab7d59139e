"""All that a page may send. Anything else drops its connection."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, TypeAdapter, field_validator

from airhockey.web.levels import LEVELS

MAX_MESSAGE_BYTES = 4096

_Coordinate = Annotated[float, Field(ge=-1000, le=1000)]


class _Message(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)


class Pointer(_Message):
    """In the board frame."""

    type: Literal["pointer"]
    x: _Coordinate
    y: _Coordinate


class Drawn(_Message):
    """The page has drawn the frame of this tick."""

    type: Literal["drawn"]
    tick: NonNegativeInt


class Play(_Message):
    type: Literal["play"]
    opponent: str
    level: str

    @field_validator("level")
    @classmethod
    def _known(cls, level: str) -> str:
        if level not in LEVELS:
            raise ValueError("unknown level")
        return level


class Watch(_Message):
    type: Literal["watch"]
    far: str
    near: str


class Join(_Message):
    """Asks about a name. Only `begin`, which a person presses, enrols it."""

    type: Literal["join"]
    name: str
    scripted: bool


class Rejoin(_Message):
    """Sent by the page itself, with the ticket that it was given."""

    type: Literal["rejoin"]
    session: str
    window: str


class Button(_Message):
    type: Literal["pause", "resume", "begin", "ready", "leave"]


Command = Play | Watch | Join | Rejoin | Button
MESSAGES: TypeAdapter[Pointer | Drawn | Command] = TypeAdapter(
    Annotated[Pointer | Drawn | Command, Field(discriminator="type")]
)
