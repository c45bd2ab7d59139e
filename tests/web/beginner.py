"""A scripted stand-in for a beginner: late to see a shot, slow to move and poor at aiming."""

from collections import deque

import numpy as np

from airhockey.players import load_player
from airhockey.spec import DECISION_TIME, HALF_LENGTH
from airhockey.web.levels import LEVELS, believed_puck
from airhockey.web.match import FAR_HOME, Match
from airhockey.web.roster import PERSON

DELAY = 0.3  # seconds
SPEED = 15.0  # a quarter of what the mallet allows
AIM_ERROR = 0.25  # the standard deviation of where it points, drawn again twice a second


def beginners_game(opponent, level, seed):
    """The beginner's score and the opponent's."""
    match = Match(opponent, PERSON, "game", seed, 1, level)
    random = np.random.default_rng(seed)
    seen = deque(maxlen=round(DELAY / DECISION_TIME) + 1)
    while not match.over:
        if match.table["rally_decisions"] == 0:
            pointer = complex(*FAR_HOME)
        if match.table["rally_decisions"] == 0 or match.table["far"]["touched"]:
            seen.clear()
        if match.table["decisions"] % 25 == 0:
            error = complex(*random.normal(0, AIM_ERROR, 2))
        seen.append([match.table[f"puck_{name}"] for name in ("x", "y", "vx", "vy")])
        x, y, vx, vy = believed_puck(seen)
        stride = _target(pointer, complex(x, y), complex(vx, vy)) + error - pointer
        pointer += stride * min(1, SPEED * DECISION_TIME / max(abs(stride), 1e-9))
        match.step((pointer.real, pointer.imag))
    return int(match.table["far"]["score"]), int(match.table["near"]["score"])


def _target(pointer, puck, velocity):
    """Hit a slow puck from behind, at the goal. Otherwise stay back, level with it."""
    if pointer.real < puck.real < 9 and abs(puck.imag - pointer.imag) < 1.5:
        return pointer + 1j * np.sign(pointer.imag - puck.imag)  # Step aside before going back.
    if not 0.5 < puck.real < 9 or velocity.real > 2 or abs(velocity) > 8:
        return complex(10, np.clip(puck.imag, -1.2, 1.2))
    forward = (-HALF_LENGTH - puck) / abs(-HALF_LENGTH - puck)
    offset = (pointer - puck) / forward
    if offset.real < 0 and abs(offset.imag) < 0.6:
        return puck + forward
    if offset.real > -1:
        return puck + forward * complex(-1.8, 2 * np.sign(offset.imag))
    return puck - 1.8 * forward


if __name__ == "__main__":
    for name, level in LEVELS.items():
        scores = np.array([beginners_game(load_player("champion"), level, n) for n in range(10)])
        won, (mine, theirs) = (scores[:, 0] > scores[:, 1]).sum(), scores.mean(axis=0)
        print(f"{name}: won {won} of {len(scores)}, mean score {mine:.1f} to {theirs:.1f}")
