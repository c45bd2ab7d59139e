"""A run with no behaviour of ours is ML-Agents' own."""

import pytest

pytest.importorskip("mlagents")
from airhockey.launching.headless import is_headless_player
from airhockey.mlagents_plugin.registration import names_our_trainer
from tests.headless.launching import LAUNCHER, PLAYER
from tests.mlagents_plugin.running import Learn

# Both of the plugin's entry points are called as in a run, and no port is opened.
COMPARING = """
import gc, logging, os, sys, threading
import psutil, torch
from mlagents.trainers import learn

def state():
    hooks = sys.excepthook, dict(vars(learn)), dict(os.environ), gc.get_freeze_count()
    threads = torch.get_num_threads(), threading.active_count()
    return hooks, threads, logging.root.level, list(logging.root.handlers)

before, imported = state(), set(sys.modules)
learn.register_stats_writer_plugins(learn.parse_command_line())
assert state() == before
added = set(sys.modules) - imported
assert "airhockey.mlagents_plugin.registration" in added
assert not added & {"numba", "onnx", "scipy", "airhockey.mlagents_plugin.run"}, added
"""


def test_the_plugin_leaves_a_stock_run_alone(tmp_path):
    learn = Learn(tmp_path, {"behaviors": {"AirHockey": {"trainer_type": "ppo"}}}, player="Game")
    learn.program = ["-c", COMPARING]
    learn.run()


@pytest.mark.parametrize(
    ("text", "ours"),
    [
        ("\ttrainer_type: 'airhockey_ppo'", True),
        ('{"trainer_type": "airhockey_ppo"}', True),
        ("trainer_type: ppo  # airhockey_ppo", False),
        ("# trainer_type: airhockey_ppo", False),
        ("run_id: airhockey_ppo", False),
    ],
)
def test_a_mention_of_our_trainer_is_not_a_use(tmp_path, text, ours):
    (tmp_path / "config.yaml").write_text(text)
    assert names_our_trainer(tmp_path / "config.yaml") == ours


def test_another_games_headless_build_is_not_ours(tmp_path):
    (tmp_path / "Headless").write_bytes(b"\x7fELF")
    assert all(is_headless_player(str(ours)) for ours in (PLAYER, LAUNCHER, f"{LAUNCHER}.app"))
    assert not any(map(is_headless_player, (None, str(tmp_path / "Headless"), "Headless.x86_64")))
