import pytest

pytest.importorskip("mlagents")
from airhockey.config.training import read_config_data
from airhockey.evaluation import evaluate
from airhockey.players import load_player
from tests.mlagents_plugin.running import Learn, linux_only


@linux_only
def test_ppo_yaml_wins_most_points_in_a_third_of_its_steps(tmp_path):
    learn = Learn(tmp_path, read_config_data("ppo", {"max_steps": 200_000}))
    learn.run()
    scores = evaluate(load_player(learn.folder.path), load_player("com"), 300)
    assert scores.points.rate("won") > 0.6
    assert scores.defence.rate() > 0.95
