"""Opening checkpoints of format 1, which `torch.save` wrote, as those of format 2."""

import io
import pickle
import re
import zipfile
from collections import OrderedDict
from typing import Any

import torch
from torch import Tensor

from airhockey.learn.optimizer import BOOST_DECAY

_STORAGES = {
    "FloatStorage": torch.float32,
    "DoubleStorage": torch.float64,
    "HalfStorage": torch.float16,
    "BFloat16Storage": torch.bfloat16,
    "LongStorage": torch.int64,
    "IntStorage": torch.int32,
    "ShortStorage": torch.int16,
    "CharStorage": torch.int8,
    "ByteStorage": torch.uint8,
    "BoolStorage": torch.bool,
}


def read_torch_file(content: bytes) -> Any:
    """Not by `torch.load`: before torch 2.10, a crafted file gets past its `weights_only`."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if any(entry.compress_type != zipfile.ZIP_STORED for entry in archive.infolist()):
            raise ValueError("torch.save compresses nothing")
        return _with_tensors(_Unpickler(archive).load())


def upgraded(content: dict[str, Any]) -> dict[str, Any]:
    settings, old = content["settings"], content["weights"]
    weights = _renamed(old, settings)

    # One flat moment covered the parameters of both networks, in their order.
    parameters = {name: tensor for name, tensor in old.items() if name.startswith("networks.")}
    adam = content["adam"].get(0, {})
    steps = int(adam.get("step", 0))
    moments: dict[str, dict[str, Tensor]] = {}
    for kind in adam.keys() - {"step"}:
        parts = adam[kind].split([tensor.numel() for tensor in parameters.values()])
        shaped = {n: part.view_as(parameters[n]) for n, part in zip(parameters, parts, strict=True)}
        for name, moment in _renamed(shaped, settings).items():
            moments.setdefault(name, {"step": torch.tensor(float(steps))})[kind] = moment

    def with_whole_policies(value: Any) -> Any:
        """Past selves in `extra` had no critic. They only play, so any will do."""
        if isinstance(value, dict) and "actor.deviation_offset" in value:
            return weights | _renamed(value, settings)
        if isinstance(value, dict):
            return {key: with_whole_policies(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [with_whole_policies(inner) for inner in value]
        return value

    return {
        "settings": settings,
        "spaces": {name: content[name] for name in ("observation_size", "action_size")},
        "step": content["step"],
        "weights": weights,
        "optimizer": {"boost_left": BOOST_DECAY**steps, "moments": moments},
        "random": content["random"],
        "extra": with_whole_policies(content["extra"]),
    }


def _renamed(old: dict[str, Tensor], settings: dict[str, Any]) -> dict[str, Tensor]:
    """Each network was a list of layers, and a shared critic was the actor's last output."""
    new = {}
    for name, tensor in old.items():
        name, tensor = name.removeprefix("networks."), tensor.clone()
        layer = re.fullmatch(r"(actor|critic)(?:\.perceptron)?\.layers\.(\d+)\.(\w+)", name)
        if layer is None:
            new[name.replace("actor.", "continuous_head.")] = tensor
            continue
        network, depth, part = layer[1], int(layer[2]), layer[3]
        if depth < len(settings[f"{network}_layers"]):
            new[f"{network}.body.{2 * depth}.{part}"] = tensor
        elif network == "critic":
            new[f"value_head.{part}"] = tensor
        elif settings["shared_critic"]:
            new[f"continuous_head.linear.{part}"] = tensor[:-1]
            new[f"value_head.{part}"] = tensor[-1:]
        else:
            new[f"continuous_head.linear.{part}"] = tensor
    return new


class _Described:
    """What the pickle says of a tensor. No real one exists while the pickle can reach it."""

    __slots__ = ("layout", "storage")

    def __init__(self, storage: Any, offset: int, size: Any, stride: Any, *unused: Any) -> None:
        self.storage, self.layout = storage, (size, stride, offset)


class _Unpickler(pickle.Unpickler):
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._folder = archive, archive.namelist()[0].partition("/")[0]
        self._storages: dict[str, bytes] = {}
        super().__init__(io.BytesIO(archive.read(f"{self._folder}/data.pkl")))

    def find_class(self, module: str, name: str) -> Any:
        if module == "torch" and name in _STORAGES:
            return name
        if (module, name) == ("collections", "OrderedDict"):
            return OrderedDict
        if (module, name) == ("torch._utils", "_rebuild_tensor_v2"):
            return lambda *arguments: _Described(*arguments)
        if (module, name) == ("torch._utils", "_rebuild_parameter"):
            return lambda tensor, *unused: tensor
        raise pickle.UnpicklingError(f"{module}.{name} has no place in a checkpoint")

    def persistent_load(self, identity: Any) -> tuple[str, bytes]:
        _, kind, key, *_ = identity
        if key not in self._storages:
            self._storages[key] = self._archive.read(f"{self._folder}/data/{key}")
        return kind, self._storages[key]


def _with_tensors(value: Any) -> Any:
    if isinstance(value, _Described):
        kind, data = value.storage
        dtype = _STORAGES[kind]
        flat = torch.frombuffer(bytearray(data), dtype=dtype) if data else torch.empty(0).to(dtype)
        return flat.as_strided(*value.layout).clone()  # It checks the bounds.
    if isinstance(value, dict):
        return {key: _with_tensors(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_with_tensors, value))
    return value
