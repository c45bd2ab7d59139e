"""Devices, precision, threads, memory and random numbers: how torch is set up to learn."""

import ctypes
import platform
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
import torch

from airhockey.errors import UserError

# oneDNN builds and keeps a kernel for each number of rows, so any that varies is rounded up.
ROW_MULTIPLE = 64

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h
_KEPT_BYTES, _LARGEST_KEPT_ARRAY = 2**28, 2**25


def find_device(name: str | torch.device | None) -> torch.device:
    """The CPU, unless a CUDA device is named."""
    usable, name = ["cpu"], "cpu" if name is None else str(name)
    if name != "cpu" and torch.cuda.is_available():
        usable += ["cuda", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))]
    if name not in usable:
        raise UserError(f"there is no device '{name}' here. Choose from: {', '.join(usable)}.")
    return torch.device(name)


def working_dtype(precision: str, device: torch.device) -> torch.dtype:
    """Auto avoids emulated bfloat16, which is many times slower than float32."""
    if precision != "auto":
        return getattr(torch, precision)
    if device.type == "cuda":
        native = torch.cuda.get_device_capability(device) >= (8, 0)
    else:
        native = "+avx512bf16" in _processor_features()
    return torch.bfloat16 if native else torch.float32


@cache
def _processor_features() -> str:
    """torch's own query is private, and keeps changing its name. LLVM's would keep 40 MB here."""
    query = "import llvmlite.binding as llvm; print(llvm.get_host_cpu_features().flatten())"
    return subprocess.check_output([sys.executable, "-c", query], text=True)


@contextmanager
def one_thread() -> Iterator[None]:
    """Small networks gain nothing from more, and crawl when another program holds a core."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@contextmanager
def seeded(random: np.random.Generator, device: torch.device) -> Iterator[None]:
    """Seed torch's global generator from `random`, and put it back afterwards.

    Distributions and dropout take no generator of their own.
    """
    on_cuda = device.type == "cuda"
    generator = torch.cuda.default_generators[device.index] if on_cuda else torch.default_generator
    before = generator.get_state()
    generator.manual_seed(random.bit_generator.random_raw())
    try:
        yield
    finally:
        generator.set_state(before)


@cache
def keep_freed_memory() -> None:
    """Else glibc hands each mini-batch's arrays back to the system, and faults them in anew."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, _LARGEST_KEPT_ARRAY)
        libc.mallopt(_M_TRIM_THRESHOLD, _KEPT_BYTES)
