"""`install.py`, and what a command says when the first install left out what it needs."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from airhockey import errors

ROOT = Path(__file__).parents[1]
LEFT_OUT = ["mujoco", "sapien", "stable_baselines3", "playwright", "psycopg2", "gym"]


class Machine:
    """Stand-ins for pip, uv and pyenv, which note how they were called."""

    def __init__(self, folder):
        self.folder, self._calls = folder, folder / "calls"
        self._calls.touch()

    def add(self, name, script=""):
        path = self.folder / name
        path.write_text(f'#!/bin/sh\necho {name} "$@" >> "{self._calls}"\n{script}\n')
        path.chmod(0o755)

    def add_module(self, name, status=0):
        note = f"print('-m {name}', *sys.argv[1:], file=open({str(self._calls)!r}, 'a'))"
        (self.folder / f"{name}.py").write_text(f"import sys\n{note}\nsys.exit({status})")

    def install(self):
        places = dict.fromkeys(["PATH", "PYTHONPATH"], str(self.folder))
        command = [sys.executable, ROOT / "install.py"]
        done = subprocess.run(command, env=places, cwd=self.folder, capture_output=True, text=True)
        done.calls = [line for line in self._calls.read_text().splitlines() if "--v" not in line]
        return done


@pytest.fixture
def machine(tmp_path):
    if os.name != "posix":
        pytest.skip("the stand-ins are sh scripts")
    return Machine(tmp_path)


def test_under_pyenv_uv_gets_a_shim_and_sees_the_python_that_is_not_selected(machine):
    rehashed = machine.folder / "rehashed"
    machine.add_module("pip")
    machine.add("pyenv", f'if [ $1 = prefix ]; then echo /versions/3.10.9; else :>"{rehashed}"; fi')
    machine.add("uv", f'[ -e "{rehashed}" ] && echo "in $(pwd -P) with $PATH"')
    done = machine.install()
    assert done.calls[:2] == ["-m pip install uv", "pyenv rehash"]
    assert f"in {ROOT.resolve()} with /versions/3.10.9/bin:{machine.folder}\n" in done.stdout
    assert done.stdout.endswith(": uv run airhockey train\n")


def test_a_uv_that_is_there_is_used_and_its_failure_is_passed_on(machine):
    machine.add("pyenv", "echo not installed; exit 1")
    machine.add("uv", 'echo "$PATH"; [ $1 = --version ] || exit 7')
    done = machine.install()
    assert done.calls == ["pyenv prefix 3.10", "uv sync --inexact"]
    assert (done.returncode, done.stdout) == (7, f"{machine.folder}\n")


def test_a_uv_that_pip_puts_off_the_path_is_run_as_a_module(machine):
    machine.add_module("pip")
    machine.add_module("uv")
    done = machine.install()
    assert done.calls == ["-m pip install uv", "-m uv sync --inexact"]
    assert done.stdout.endswith(": python -m uv run airhockey train\n")


def test_when_pip_refuses_other_ways_are_named(machine):
    machine.add_module("pip", status=1)
    done = machine.install()
    assert done.returncode == 1 and "pipx install uv" in done.stderr


@pytest.mark.parametrize(
    ("installer", "tool", "advice"),
    [
        ("uv", False, ": uv sync --inexact --extra mujoco"),
        ("pip\n", False, ': pip install ".[mujoco]"'),
        ("uv", True, "`uv tool install` command again, with mujoco among its extras."),
    ],
)
def test_the_line_that_adds_an_extra_suits_the_install(
    tmp_path, monkeypatch, installer, tool, advice
):
    installed = SimpleNamespace(read_text={"INSTALLER": installer}.get)
    monkeypatch.setattr(errors, "distribution", {"airhockey-rl": installed}.get)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    if tool:
        (tmp_path / "uv-receipt.toml").touch()
    assert errors.how_to_add("mujoco").endswith(advice)


def test_without_extras_all_else_imports_and_the_rest_names_its_extra(tmp_path):
    pytest.importorskip("mlagents")
    code = f"""
import importlib, pkgutil, sys
sys.modules.update(dict.fromkeys({LEFT_OUT}))
import airhockey
from airhockey.cli import main

apart = "airhockey.bench.", "airhockey.physx.", "airhockey.envs.sb3"
for module in pkgutil.walk_packages(airhockey.__path__, "airhockey."):
    if not module.name.startswith(apart):
        importlib.import_module(module.name)
for line in sys.argv[1:]:
    assert main(line.split()) == 2
"""
    needs = {
        "baseline reacher": "mujoco",
        "eval com --engine physx": "physx",
        "bench physx": "physx",
        "bench learner": "bench",
        "sweep --max-steps 1000 --storage postgresql://127.0.0.1/unused": "sweep",
    }
    command = [sys.executable, "-c", code, *needs]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    messages = [line for line in done.stderr.splitlines() if line.startswith("airhockey: error")]
    for message, extra in zip(messages, needs.values(), strict=True):
        assert message.endswith(errors.how_to_add(extra))
