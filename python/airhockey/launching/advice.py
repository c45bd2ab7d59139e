"""Printing the next command to try, ready to paste."""

import os
import shlex
import subprocess


def command_line(*words: str) -> str:
    """Quoted for this system's shell, and through uv if this command was."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join([*["uv", "run"] * ("UV" in os.environ), "airhockey", *words])


def watch_advice(run: object) -> str:
    return f"Watch it learn: {command_line('play', '--watch', str(run), 'com')}"
