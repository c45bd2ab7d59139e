"""Starting the real `mlagents-learn`, and looking at what it leaves."""

import subprocess
import sys
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from pathlib import Path

import psutil
import pytest
import yaml
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from airhockey.config.overrides import with_overrides
from airhockey.config.shipped import find_config
from airhockey.launching import free_port
from airhockey.runs import RunFolder
from tests.headless.launching import PLAYER, wait_until

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux launches a bare script")

SMALL = {
    "hyperparameters.buffer_size": 256,
    "hyperparameters.batch_size": 128,
    "time_horizon": 16,
    "summary_freq": 500,
    "checkpoint_interval": 500,
    "environment_parameters.episode_decisions": 30,
}


def shipped(name, **changes):
    """A shipped config, made small. Write `a__b` for the key `a.b`."""
    data = yaml.safe_load(find_config(name).read_bytes())
    return with_overrides(data, SMALL | {k.replace("__", "."): v for k, v in changes.items()})


def curriculum(*values, threshold):
    criteria = {"behavior": "AirHockey", "measure": "progress", "threshold": threshold}
    lessons = [{"name": f"lesson {value}", "value": value} for value in values]
    for lesson in lessons[:-1]:
        lesson["completion_criteria"] = criteria
    return {"curriculum": lessons}


def toy_player(folder, *arguments, source="toy_player.py"):
    """A build of one of the players beside this file, for Linux."""
    player = folder / "Echo"
    script = Path(__file__).with_name(source)
    player.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{script}" {" ".join(arguments)} "$@"\n')
    player.chmod(0o755)
    return player


def snapshot(folder):
    """Every entry, with each file's content and time. Taking the lock touches its empty file."""
    return {
        path: path.is_file()
        and path.name != ".lock"
        and (path.read_bytes(), path.stat().st_mtime_ns)
        for path in folder.rglob("*")
    }


def listeners(process):
    """The addresses that a process and its children listen on."""
    hosts = [
        ip_address(link.laddr.ip)
        for member in [process, *process.children(recursive=True)]
        for link in member.net_connections()
        if link.status == psutil.CONN_LISTEN
    ]
    return {str(getattr(host, "ipv4_mapped", None) or host) for host in hosts}


class Learn:
    """One run id in one results folder, on which the command may be run many times."""

    def __init__(self, folder, config, run_id="run", player=PLAYER):
        folder.mkdir(exist_ok=True)
        self.config, self.player = config, player
        ours = "airhockey_ppo" in str(config)  # Stock trainers would listen on all interfaces.
        self.program = ["-m", "mlagents.trainers.learn" if ours else "airhockey.launching.learn"]
        self.config_path, self.log = folder / "config.yaml", folder / "output.txt"
        self.folder = RunFolder(folder / "results" / run_id)

    def arguments(self, *options):
        self.config_path.write_text(yaml.safe_dump(self.config))
        return [
            str(self.config_path),
            f"--env={self.player}",
            f"--results-dir={self.folder.path.parent}",
            f"--run-id={self.folder.path.name}",
            f"--base-port={free_port(2)}",
            *(["--seed=1"] if "--resume" not in options else []),
            *options,
        ]

    @contextmanager
    def started(self, *options):
        command = [sys.executable, *self.program, *self.arguments(*options)]
        with self.log.open("wb") as log:
            process = psutil.Popen(command, stdout=log, stderr=subprocess.STDOUT)
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                for member in [*process.children(recursive=True), process]:
                    member.kill()
            process.wait()

    def run(self, *options, status=0):
        with self.started(*options) as process:
            assert process.wait(600) == status, self.output()
        return self.output()

    def output(self):
        return self.log.read_text(encoding="utf-8", errors="replace")

    def wait_for(self, process, condition):
        wait_until(lambda: condition() or process.poll() is not None, 600)
        assert condition(), self.output()

    def scalars(self):
        events = EventAccumulator(str(self.folder.behavior)).Reload()
        return {tag: [e.value for e in events.Scalars(tag)] for tag in events.Tags()["scalars"]}
