"""Nested plain values and tensors in a safetensors file, which unlike a pickle holds no code."""

import json
from typing import Any

import safetensors.torch
import yaml
from torch import Tensor

_ENTRY = "airhockey"
_LENGTH_BYTES = 8


def encode(content: Any) -> bytes:
    """The values go into the file's metadata as YAML, with each tensor's number in its place."""
    tensors: dict[str, Tensor] = {}

    class Dumper(yaml.CSafeDumper):
        pass

    def place(dumper: Any, tensor: Tensor) -> Any:
        name = str(len(tensors))
        tensors[name] = tensor.detach().to("cpu", copy=True).contiguous()
        return dumper.represent_scalar("!tensor", name)

    Dumper.add_multi_representer(Tensor, place)
    Dumper.add_multi_representer(dict, Dumper.represent_dict)
    Dumper.add_representer(tuple, lambda dumper, items: dumper.represent_sequence("!tuple", items))
    try:
        text = yaml.dump(content, Dumper=Dumper, sort_keys=False)
    except yaml.representer.RepresenterError as error:
        kind = type(error.args[1])
        raise TypeError(f"A checkpoint holds tensors and plain values, not {kind}.") from None
    return safetensors.torch.save(tensors, {_ENTRY: text})


def decode(content: bytes) -> Any:
    tensors = safetensors.torch.load(content)
    # The library reads metadata only from a path, and the file there may have been replaced since.
    length = int.from_bytes(content[:_LENGTH_BYTES], "little")
    header = json.loads(content[_LENGTH_BYTES : _LENGTH_BYTES + length])

    class Loader(yaml.CSafeLoader):
        pass

    Loader.add_constructor("!tensor", lambda _, node: tensors[node.value])
    Loader.add_constructor("!tuple", lambda loader, node: (*loader.construct_sequence(node, True),))
    return yaml.load(header.get("__metadata__", {}).get(_ENTRY, ""), Loader)
