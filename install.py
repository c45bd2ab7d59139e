"""Sets up this clone: installs uv if it is missing, and has it make `.venv` with Python 3.10.

Run it with any Python from 3.8 on: python install.py
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

NO_UV = """
pip could not install uv. Install it with one of these, and run this script again:
    pipx install uv
    brew install uv
    winget install astral-sh.uv"""


def main() -> int:
    if not answer("uv", "--version"):
        if subprocess.call([sys.executable, "-m", "pip", "install", "uv"]):
            sys.exit(NO_UV)
        answer("pyenv", "rehash")  # Until then, pyenv has no shim for the new command.
    on_path = answer("uv", "--version")
    uv = [shutil.which("uv")] if on_path else [sys.executable, "-m", "uv"]

    # uv sees only the Python that pyenv has selected, and would download a second 3.10.
    if prefix := answer("pyenv", "prefix", "3.10"):
        os.environ["PATH"] = os.pathsep.join([str(Path(prefix, "bin")), os.environ["PATH"]])
    if status := subprocess.call([*uv, "sync", "--inexact"], cwd=Path(__file__).resolve().parent):
        return status

    if not on_path:
        print("uv is not on your PATH, so write `python -m uv` wherever the docs say `uv`.")
    print(f"Ready. Train with: {'uv' if on_path else 'python -m uv'} run airhockey train")
    return 0


def answer(name: str, *arguments: str) -> str:
    """What a program prints, or nothing if it is missing or fails."""
    if not (program := shutil.which(name)):
        return ""
    done = subprocess.run([program, *arguments], capture_output=True)
    return "" if done.returncode else os.fsdecode(done.stdout).strip()


if __name__ == "__main__":
    sys.exit(main())
