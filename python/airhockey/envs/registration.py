"""Registering `AirHockey-v0` without importing Gymnasium, which would slow every command."""

import sys
from copy import copy
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def register_with_gymnasium() -> None:
    """At once if Gymnasium has been imported, and otherwise as soon as it is."""
    if "gymnasium" in sys.modules:
        _register(sys.modules["gymnasium"])
    else:
        sys.meta_path.insert(0, _Finder())


def _register(gymnasium: ModuleType) -> None:
    gymnasium.register(
        "AirHockey-v0",
        entry_point="airhockey.envs.single:AirHockeyEnv",
        vector_entry_point="airhockey.envs.vector:AirHockeyVectorEnv",
    )


class _Finder:
    """Finds Gymnasium as Python would have, and adds the registration to its loading."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name != "gymnasium":
            return None
        others = (finder for finder in sys.meta_path if not isinstance(finder, _Finder))
        spec: Any = next(filter(None, (finder.find_spec(name, path) for finder in others)), None)
        if spec is not None:
            spec.loader = copy(spec.loader)  # An archive's loader also serves other modules.
            load = spec.loader.exec_module

            def load_and_register(module: ModuleType) -> None:
                load(module)
                _register(module)

            spec.loader.exec_module = load_and_register
        return spec
