"""The models that come with the package, today's and those that they replaced.

`models/champion.onnx` is today's champion. Before it is replaced, it is copied to the next free
`champion-N.onnx`. Stored results know a model by its hash, so they find it under either name.
"""

import filecmp
import hashlib
import re
from functools import cache
from pathlib import Path

_NUMBER = re.compile(r"-\d+$")


def family(name: str) -> str:
    """`champion`, for `champion` and for `champion-1`."""
    return _NUMBER.sub("", name)


def find_models(folder: Path) -> dict[str, Path]:
    """The files by name. Today's model also answers to the number that it will keep."""
    models = {path.stem: path for path in sorted(folder.glob("*.onnx"))}
    for name in [name for name in models if name == family(name)]:
        kept = [path for other, path in models.items() if family(other) == name != other]
        if not any(filecmp.cmp(models[name], path, shallow=False) for path in kept):
            models[f"{name}-{len(kept) + 1}"] = models[name]
    return models


SHIPPED_MODELS = find_models(Path(__file__).parents[1] / "models")
CURRENT_MODELS = tuple(name for name in SHIPPED_MODELS if name == family(name))


def shipped_name(sha256: str | None) -> str | None:
    """Of the shipped model with this hash. It has a number only if that model has been replaced."""
    names = (name for name, path in SHIPPED_MODELS.items() if _sha256(path) == sha256)
    return min(names, default=None)


def lasting_name(name: str) -> str:
    """For today's `champion`, the numbered name that it will keep. Any other stays as it is."""
    if name not in CURRENT_MODELS:
        return name
    sha256 = _sha256(SHIPPED_MODELS[name])
    return max(other for other, path in SHIPPED_MODELS.items() if _sha256(path) == sha256)


def replaced_models() -> list[str]:
    return [
        name
        for name, path in SHIPPED_MODELS.items()
        if _sha256(path) != _sha256(SHIPPED_MODELS[family(name)])
    ]


def name_today(name: str, sha256: str | None) -> str:
    """A stored `champion` of an earlier hash is `champion-1`. Any other name stays as it is."""
    shipped = shipped_name(sha256) if name in CURRENT_MODELS else None
    return shipped if shipped and family(shipped) == name else name


@cache
def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
