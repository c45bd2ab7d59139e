"""A small process that ends a player once the process that launched it has gone, however it went.

A player that is still loading, or that hangs, never notices by itself. The guard runs this file as
a script, so that it starts without importing the package.
"""

import signal
import subprocess
import sys
from contextlib import suppress

import psutil


class Guard:
    def __init__(self, player: int) -> None:
        self._process = subprocess.Popen(
            [sys.executable, __file__, str(player)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # As the player has, so that it too outlives the terminal.
        )

    def close(self) -> None:
        """End the player, if it is still there, and the guard."""
        self._process.communicate(b"\n")


def _guard(pid: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Windows, Ctrl-C reaches every process.
    with suppress(psutil.NoSuchProcess):
        player = psutil.Process(pid)  # From here on, psutil notices if the number is reused.
        sys.stdin.readline()  # It also returns when the pipe's other end dies.
        for process in [player, *player.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


if __name__ == "__main__":
    _guard(int(sys.argv[1]))
