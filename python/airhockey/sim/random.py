"""SplitMix64: a generator small enough for each table to own one, and for C# to repeat exactly."""

import math

import numpy as np

from airhockey.sim.jit import jitable
from airhockey.sim.state import Stream


@jitable
def scramble(value: np.uint64) -> np.uint64:
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@jitable
def next_bits(stream: Stream) -> np.uint64:
    stream.state += np.uint64(0x9E3779B97F4A7C15)
    return scramble(stream.state)


@jitable
def uniform(stream: Stream, low: float, high: float) -> float:
    return low + (high - low) * (float(next_bits(stream) >> np.uint64(11)) / 2.0**53)


@jitable
def normal(stream: Stream) -> float:
    radius = math.sqrt(-2.0 * math.log(1.0 - uniform(stream, 0.0, 1.0)))
    return radius * math.cos(uniform(stream, 0.0, 2.0 * math.pi))


@jitable
def choose(stream: Stream, shares: np.ndarray) -> int:
    """An index, drawn in proportion to its share."""
    total = 0.0
    for share in shares:
        total += share
    left = uniform(stream, 0.0, total)
    chosen = 0
    for index in range(len(shares)):
        if shares[index] > 0.0 and left >= 0.0:
            chosen = index
        left -= shares[index]
    return chosen
