"""The link to a game: who can reach it, and what is said when it breaks."""

import os
import socket
from contextlib import closing

import psutil
import pytest

pytest.importorskip("mlagents")
from mlagents_envs.exception import UnityCommunicatorStoppedException, UnityException

from airhockey.launching import free_port
from airhockey.launching.game import GameEnvironment
from airhockey.launching.loopback import OPT_OUT, LoopbackCommunicator
from airhockey.launching.ports import is_free, loopback_hosts
from tests.mlagents_plugin.running import Learn, linux_only, listeners, shipped, toy_player

SPAWNING = """
import multiprocessing
from mlagents.trainers.learn import main
multiprocessing.set_start_method("spawn")
main()
"""


def test_spawned_workers_listen_on_loopback_only(tmp_path):
    learn = Learn(tmp_path, shipped("ppo"))
    learn.program = ["-c", SPAWNING]
    with learn.started("--num-envs=2") as trainer:
        learn.wait_for(trainer, learn.folder.configuration.exists)
        assert listeners(trainer) == set(loopback_hosts())


def test_a_trainers_port_is_on_loopback_and_busy():
    port = free_port()
    with closing(LoopbackCommunicator(base_port=port)):
        assert listeners(psutil.Process()) == set(loopback_hosts())
        assert not is_free(port)


def test_opting_out_asks_for_all_interfaces(monkeypatch):
    asked = []
    monkeypatch.setenv(OPT_OUT, "1")
    monkeypatch.setattr("grpc._server._Server.add_insecure_port", lambda _, to: asked.append(to))
    port = free_port()
    LoopbackCommunicator(base_port=port).close()
    assert asked == [f"[::]:{port}"]


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0", "::1", "::"])
def test_a_port_is_busy_on_whichever_address_it_is_held(host):
    if ":" in host and "::1" not in loopback_hosts():
        pytest.skip("this machine has no IPv6")
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as holder:
        holder.bind((host, 0))  # It does not listen, so that the test opens no port.
        assert not is_free(holder.getsockname()[1])


def play(build, folder, timeout=300):
    options = {"base_port": free_port(), "timeout_wait": timeout, "log_folder": str(folder)}
    with closing(GameEnvironment(build and str(build), **options)) as game:
        while True:
            game.step()


@linux_only
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("-1:exit", "quit before it asked.*enabled Agent"),
        ("0:quit", "quit before it asked.*Decision Requester"),
        ("-1:fail", "return code 1.*--no-graphics"),
        ("3:kill", "memory runs out"),
        ("3:nan", "NaN.*division by zero"),
        ("0:old", "'Eye'.*channels last.*3.0 or later"),
    ],
)
def test_a_game_that_stops_is_explained(tmp_path, fault, cause):
    with pytest.raises(UnityException, match=cause) as raised:
        play(toy_player(tmp_path, f"--at={fault}"), tmp_path)
    assert raised.type is not UnityCommunicatorStoppedException


@linux_only
def test_a_game_that_exits_without_a_goodbye_has_quit(tmp_path):
    with pytest.raises(UnityCommunicatorStoppedException):
        play(toy_player(tmp_path, "--at=3:exit"), tmp_path)


@linux_only
@pytest.mark.parametrize(("step", "cause"), [(0, "Decision Requester"), (2, "Run In Background")])
def test_a_game_that_stalls_is_explained(tmp_path, step, cause):
    player = str(toy_player(tmp_path, f"--at={step}:stall"))
    with closing(GameEnvironment(player, base_port=free_port(), timeout_wait=300)) as game:
        for _ in range(step):
            game.step()
        game._timeout_wait = 0
        with pytest.raises(UnityException, match=cause):
            game.step()


@linux_only
def test_a_game_that_never_connects_is_explained(tmp_path):
    with pytest.raises(UnityException, match=f"Press Play.*{OPT_OUT}"):
        play(None, tmp_path, timeout=0)
    with pytest.raises(UnityException, match="wait at a menu"):
        play(toy_player(tmp_path, "--at=-1:stall"), tmp_path, timeout=0)


@linux_only
def test_a_build_for_another_system_is_explained(tmp_path):
    (tmp_path / "Game").write_bytes(b"MZ")
    (tmp_path / "Game").chmod(0o755)
    with pytest.raises(UnityException, match="built for this system"):
        play(tmp_path / "Game", tmp_path)


@linux_only
@pytest.mark.parametrize("old", [False, True])
def test_a_log_is_quoted_unless_an_earlier_run_wrote_it(tmp_path, old):
    log = tmp_path / "Player-0.log"
    player = toy_player(tmp_path, "--at=-1:fail")
    log.write_text("Loading\nNullReferenceException: no puck\n  at Arm.Start ()\n")
    if old:
        os.utime(log, (0, 0))
    with pytest.raises(UnityException) as raised:
        play(player, tmp_path)
    assert str(raised.value).endswith("NullReferenceException: no puck") != old
