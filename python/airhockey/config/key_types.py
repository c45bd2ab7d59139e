"""Which keys of a config take which type of value."""

from functools import cache
from typing import Any, get_args, get_origin

from airhockey.config.behavior import HYPERPARAMETER_TYPES
from airhockey.config.schema import ConfigFile
from airhockey.config.section import Section


@cache
def keys_of_type(wanted: type) -> frozenset[str]:
    """Lists count by their items. No key has two types, wherever in the file it stands."""

    def holds(kind: Any) -> bool:
        return kind is wanted or (get_origin(kind) is not dict and any(map(holds, get_args(kind))))

    def family(base: type[Section]) -> list[type[Section]]:
        return [base, *(inner for child in base.__subclasses__() for inner in family(child))]

    sections: list[type[Section]] = [ConfigFile, *family(Section)]
    fields = [field for section in sections for field in section.model_fields.items()]
    types = {name: field.annotation for name, field in fields} | HYPERPARAMETER_TYPES
    return frozenset(name for name, kind in types.items() if holds(kind))
