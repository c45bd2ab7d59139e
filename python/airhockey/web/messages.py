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
    type: Literal["join"]
    name: str
    scripted: bool


class Button(_Message):
    type: Literal["pause", "resume", "ready"]


Command = Play | Watch | Join | Button
MESSAGES: TypeAdapter[Pointer | Drawn | Command] = TypeAdapter(
    Annotated[Pointer | Drawn | Command, Field(discriminator="type")]
)
