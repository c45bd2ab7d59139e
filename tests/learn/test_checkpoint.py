from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch

from airhockey.errors import UserError
from airhockey.learn.checkpoint import FORMAT_KEY, load_checkpoint, save_checkpoint
from airhockey.learn.container import encode
from tests.learn.probes import Chain, Echo, new_learner, same_weights, train, trained

SAMPLE = Path(__file__).parent / "samples" / "format-1.pt"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "체크 포인트" / "checkpoint.pt"


@pytest.mark.parametrize("changes", [{}, {"precision": "bfloat16"}, {"optimizer": "muon"}], ids=str)
def test_a_resumed_run_goes_on_exactly_as_the_original(path, changes):
    original = trained(Echo(), 3, **changes)
    save_checkpoint(path, original, step=768)
    resumed = new_learner(Echo(), seed=9, **changes)
    load_checkpoint(path).resume(resumed)
    for learner in (original, resumed):
        train(learner, Echo(seed=1), 3)
    assert same_weights(original, resumed)


def test_initializing_takes_the_weights_but_not_the_optimizer(path):
    original = trained(Echo(), 3)
    save_checkpoint(path, original, step=768)
    fresh = new_learner(Echo(), seed=9, learning_rate=0.5, precision="bfloat16")
    load_checkpoint(path).initialize(fresh)
    assert same_weights(original, fresh)
    assert fresh.optimizer.state()["moments"] == {}


@pytest.mark.parametrize(("updates", "boost_left"), [(0, 1), (1, 0)])
def test_only_untrained_weights_get_muons_long_first_steps(path, updates, boost_left):
    source = trained(Echo(), updates) if updates else new_learner(Echo())
    save_checkpoint(path, source, step=0)
    fresh = new_learner(Echo(), optimizer="muon", muon_boost=12)
    load_checkpoint(path).initialize(fresh)
    save_checkpoint(path, fresh, step=0)
    assert load_checkpoint(path).learner().optimizer.boost_left == boost_left


def test_step_settings_and_extra_come_back(path):
    learner = new_learner(Echo(), gamma=0.5)
    weights = learner.policy.get_weights()
    save_checkpoint(path, learner, 12, {"pool": [weights], "name": "한글", 1: (2.5, None)})
    checkpoint = load_checkpoint(path)
    assert (checkpoint.step, checkpoint.settings) == (12, learner.settings)
    assert checkpoint.extra["name"] == "한글"
    assert checkpoint.extra[1] == (2.5, None)
    torch.testing.assert_close(checkpoint.extra["pool"], [weights])


def test_an_extra_that_could_not_be_loaded_leaves_the_old_file(path):
    save_checkpoint(path, new_learner(Echo()), 1)
    with pytest.raises(TypeError, match="float64"):
        save_checkpoint(path, new_learner(Echo()), 2, {"score": np.float64(1)})
    assert load_checkpoint(path).step == 1


def test_every_difference_in_architecture_is_named(path):
    save_checkpoint(path, new_learner(Echo()), 0)
    with pytest.raises(UserError) as error:
        load_checkpoint(path).resume(new_learner(Chain(), activation="tanh"))
    assert "observations is 3 there and 1 here" in str(error.value)
    assert "activation is relu there and tanh here" in str(error.value)


def test_tensors_marked_as_cudas_in_format_1_load_on_the_cpu(tmp_path, monkeypatch):
    """The mark is all that sets a CUDA checkpoint apart, so this needs no GPU."""
    content = torch.load(SAMPLE, weights_only=True)
    with monkeypatch.context() as patch:
        patch.setattr("torch.serialization.location_tag", lambda storage: "cuda:0")
        torch.save(content, tmp_path / "cuda.pt")
    assert b"cuda:0" in (tmp_path / "cuda.pt").read_bytes()
    assert same_weights(*(load_checkpoint(p).learner() for p in (SAMPLE, tmp_path / "cuda.pt")))


def test_a_checkpoint_is_a_safetensors_file_and_none_goes_to_torchs_loader(path, monkeypatch):
    monkeypatch.delattr(torch, "load")
    save_checkpoint(path, load_checkpoint(SAMPLE).learner(), 7)
    assert len(safetensors.torch.load_file(path)) > 10
    assert load_checkpoint(path).step == 7


class MakesFolder:
    def __init__(self, folder):
        self.folder = folder

    def __reduce__(self):
        return Path.mkdir, (self.folder,)


def test_loading_runs_no_code(tmp_path):
    torch.save({FORMAT_KEY: 1, "extra": MakesFolder(tmp_path / "ran")}, tmp_path / "code.pt")
    with pytest.raises(UserError, match="not an airhockey checkpoint"):
        load_checkpoint(tmp_path / "code.pt")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path: None, "Cannot read"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.write_bytes(SAMPLE.read_bytes()[:3000]), "damaged"),
        (lambda path: torch.save({"Policy": {}}, path), "other trainers"),
        (lambda path: path.write_bytes(encode({FORMAT_KEY: 3})), "Upgrade"),
        (
            lambda path: path.write_bytes(encode({FORMAT_KEY: 2, "settings": {"new": 1}})),
            "lacks: new",
        ),
    ],
    ids=["missing", "empty", "cut short", "foreign", "newer", "newer setting"],
)
def test_an_unusable_file_is_named_with_the_cause(tmp_path, write, message):
    write(tmp_path / "bad.pt")
    with pytest.raises(UserError, match=message) as error:
        load_checkpoint(tmp_path / "bad.pt")
    assert "bad.pt" in str(error.value)


def test_the_stored_sample_opens_and_trains_on():
    checkpoint, env = load_checkpoint(SAMPLE), Echo()
    assert (checkpoint.step, checkpoint.extra) == (15360, {"task": "echo"})
    learner = checkpoint.learner()
    train(learner, env, 1)
    actions, _ = learner.policy.act(env.observations, deterministic=True)
    assert np.abs(actions - env.best_actions()).mean() < 0.15
