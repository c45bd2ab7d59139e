"""Code from a notebook, which has no source file."""

import copy
import logging

import pytest

from airhockey.compare.fingerprint import fingerprint

CELL = """
import argparse, functools, logging
import torch
from torch import nn, tanh as squash

WIDTH, LOG = 8, logging.getLogger("notebook")
ARGS, SCALES = argparse.Namespace(gain=2.5), torch.tensor([1.5, 3.0])
UNUSED = "before"

def helper(x):
    return helper(x - 1) if x in {"a", "b", None} else x * ARGS.gain

class Base(nn.Module):
    slope = 0.25

class Body(Base):
    def __init__(self, inputs, bias=True):
        super().__init__()
        self.layers = nn.ModuleList([nn.Linear(inputs, WIDTH, bias) for _ in range(2)])

    @torch.no_grad()
    def forward(self, x):  # a comment
        LOG.debug("forward")
        return squash(helper(x)) * SCALES + 4

def weighted(weight):
    return lambda batch, policy, power: weight * Body(3)(batch) ** power

given = functools.partial(weighted(0.125), power=6)
"""


def notebook(cell):
    scope = {"__name__": "__main__"}
    exec(cell, scope)
    return scope


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("+ 4", "- 4"),
        ("= 8", "= 9"),
        ("2.5", "2.6"),
        ("3.0", "3.000001"),
        ("x - 1", "x - 2"),
        ("0.25", "0.5"),
        ("bias=True", "bias=False"),
        ("0.125", "0.1"),
        ("power=6", "power=7"),
        ("tanh as", "sigmoid as"),
        ("nn.Linear", "nn.Bilinear"),
    ],
)
def test_it_follows_all_that_the_code_reads(old, new):
    before, after = (notebook(cell)["given"] for cell in (CELL, CELL.replace(old, new)))
    assert fingerprint(after) != fingerprint(before)


def test_it_ignores_layout_other_cells_and_use():
    before = fingerprint(notebook(CELL)["given"])
    scope = notebook("\n\n" + CELL.replace("a comment", "another").replace("before", "after"))
    copy.deepcopy(scope["Body"](3))
    logging.getLogger("a library that was imported later")
    assert fingerprint(scope["given"]) == before and b" at 0x" not in before
