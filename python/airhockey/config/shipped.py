"""Finding a config by its path, or by the name of one that ships with the package."""

from pathlib import Path

from airhockey.errors import UserError, suggest
from airhockey.files import user_path

_PACKAGE = Path(__file__).resolve().parent.parent
_IN_WHEEL = _PACKAGE / "trainer_configs"
SHIPPED_FOLDER = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent.parent / "trainer_configs"


def shipped_names() -> list[str]:
    return sorted(path.stem for path in SHIPPED_FOLDER.glob("*.yaml"))


def find_config(name_or_path: str | Path) -> Path:
    """An existing file wins over a shipped one, which may be named `paper` or `paper.yaml`."""
    path = user_path(name_or_path)
    if path.exists() and not path.is_dir():
        return path
    if path.parent != Path():
        raise UserError(f"there is no config file at {path}.")
    name = path.name.removesuffix(".yaml")
    if name not in shipped_names():
        hint = suggest(name, shipped_names())
        raise UserError(f"'{name_or_path}' is neither a file nor a shipped config. {hint}")
    return SHIPPED_FOLDER / f"{name}.yaml"
