"""A user's own network, head and losses: used as written, or named when they are wrong."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from torch import nn
from torch.distributions import Independent, Normal, TanhTransform, TransformedDistribution

from airhockey.errors import UserError
from airhockey.inference import open_session
from airhockey.learn.checkpoint import load_checkpoint, save_checkpoint
from airhockey.learn.export import onnx_bytes
from airhockey.learn.foreign import export_foreign
from airhockey.learn.loss import ppo_loss
from airhockey.learn.rollout import collect
from tests.learn.probes import Chain, Echo, Patience, new_learner, same_weights, train, trained

BEST = ["deterministic_continuous_actions"]


def body(*middle):
    return lambda size: nn.Sequential(nn.Linear(size, 16), *[make() for make in middle], nn.Tanh())


def applying(function):
    class Applied(nn.Module):
        def forward(self, rows):
            return function(rows)

    return body(Applied)


class Head(nn.Module):
    joint = True

    def __init__(self, input_size, action_size):
        super().__init__()
        self.mean = nn.Linear(input_size, action_size)

    def forward(self, features):
        mean = self.mean(features)
        normal = Normal(mean, torch.full_like(mean, 0.3))
        return Independent(normal, 1) if self.joint else normal


class Squashed(Head):
    def forward(self, features):
        return TransformedDistribution(super().forward(features), TanhTransform())


@pytest.mark.filterwarnings("ignore:.*weight_norm")
@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
@pytest.mark.parametrize(
    "changes",
    [
        {"network": body(lambda: nn.LayerNorm(16), nn.GELU), "optimizer": "muon"},
        {"network": body(lambda: nn.Dropout(0.02), lambda: nn.BatchNorm1d(16))},
        {"network": body(lambda: nn.utils.weight_norm(nn.Linear(16, 16)))},
        {"policy_head": Head},
    ],
    ids=["layer norm", "dropout and batch norm", "weight norm", "head"],
)
def test_own_modules_learn_and_export_as_they_were_trained(changes, precision):
    env = Echo()
    learner = trained(env, 60, precision=precision, **changes)
    seen = env.observations.astype(np.float32)
    (actions,) = open_session(onnx_bytes(learner)).run(BEST, {"obs_0": seen})
    assert np.abs(actions - env.best_actions()).mean() < 0.15
    assert actions == pytest.approx(learner.policy.act(seen, True)[0].clip(-1, 1), abs=0.03)


def test_a_network_cannot_alter_the_recorded_steps_or_change_its_shape_unnamed():
    def in_place(size):
        return nn.Sequential(nn.Threshold(9, 0, inplace=True), nn.Linear(size, 4))

    env = Echo()
    learner = new_learner(env, network=in_place, normalize=False)
    assert collect(env, learner.policy, 2).observations.min() > 1
    with pytest.raises(UserError, match=r"Given \[32, 3\], it returned \[3, 16\]"):
        trained(env, 1, network=applying(lambda rows: rows[:3]))


def test_dropout_follows_the_seed():
    network = body(lambda: nn.Dropout(0.5))
    assert same_weights(*(trained(Echo(), 2, network=network) for _ in range(2)))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"network": applying(lambda rows: rows.sum(1))}, r"Given \[3, 3\], it returned \[3\]"),
        ({"network": applying(torch.log)}, "returned NaN"),
        ({"network": lambda size: torch.tanh}, "should be a torch.nn.Module"),
        ({"network": applying(lambda x: x if x.max() > 1.5 else -x)}, "otherwise in ONNX"),
        ({"network": applying(lambda x: torch.from_numpy(x.numpy() * 2))}, "otherwise in ONNX"),
        ({"network": applying(lambda x: x + torch.randn_like(x))}, "otherwise in ONNX"),
        ({"network": applying(torch.digamma)}, "cannot be exported to ONNX.*digamma"),
        ({"network": applying(lambda x: x * x[:, :4].reshape(-1, 2, 2).det()[:, None])}, "Det"),
        ({"policy_head": type("Apart", (Head,), {"joint": False})}, r"log_prob\(\) of shape"),
        ({"policy_head": nn.Linear}, "should return a distribution"),
        ({"policy_head": Squashed}, "Squashed gave a TransformedDistribution, which lacks"),
    ],
)
def test_a_module_that_would_train_one_model_and_export_another_is_named(changes, message):
    with pytest.raises(UserError, match=message):
        onnx_bytes(new_learner(Echo(), **changes))


def test_an_extra_loss_is_descended_by_its_weight_and_logged_by_its_name():
    def still(batch, policy):
        return policy(batch.observations).mode.square().sum(1)

    sizes = []
    for weight in 0, 100:
        learner = new_learner(Echo(), extra_losses={"still": {"function": still, "weight": weight}})
        sizes.append(train(learner, Echo(), 20)["Losses/still"])
    assert sizes[1] < 0.02 * sizes[0]


def test_an_own_loss_takes_the_place_of_ppos():
    def backwards(batch, policy, epsilon, beta):
        batch.advantages = -batch.advantages
        return ppo_loss(batch, policy, epsilon, beta)

    action, _ = trained(Patience(), 20, gamma=0.9, loss=backwards).policy.act(
        np.zeros((1, 2)), True
    )
    assert action[0, 0] < -0.5


@pytest.mark.parametrize(
    "changes", [{}, {"update_interval": 96}, {"memory_size": 4, "update_interval": 160}], ids=str
)
def test_next_observations_stay_within_their_episode(changes):
    class Counting(Chain):
        """Each table counts up from its own thousand, and terminates at a length of its own."""

        def start(self):
            return 1000.0 * np.arange(32)[:, None]

        def advance(self, actions):
            return self.observations + 1, actions[:, 0], self.age == np.arange(32) % 7

    steps = []

    def spy(batch, policy):
        steps.append(batch.next_observations - batch.observations)
        table, age = np.divmod(batch.observations[:, 0].numpy(), 1000)
        assert batch.terminated.tolist() == (age == table % 7).tolist()
        return policy.value(batch.observations, batch.memory)

    trained(Counting(time_limit=5), 6, extra_losses={"spy": spy}, **changes)
    assert torch.cat(steps).unique().tolist() == [1]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda batch, policy: policy(batch.observations).mode, r"mine .* shape \[128, 2\]"),
        (lambda batch, policy: 0.5, "mine .* not float"),
        (lambda batch, policy: batch.returns.mean(), "mine .* does not depend on the policy"),
        (lambda batch, policy: policy.value(batch.observations) * np.nan, "extra loss mine .* NaN"),
        (lambda batch, policy: (0 * policy.value(batch.observations)).sqrt(), "extra_losses.mine"),
    ],
)
def test_a_wrong_extra_loss_is_named_and_the_weights_stay(function, message):
    learner = new_learner(Echo(), extra_losses={"mine": function})
    with pytest.raises(UserError, match=message):
        learner.update(collect(Echo(), learner.policy, 8), 0)
    assert same_weights(learner, new_learner(Echo()))


def test_a_checkpoint_names_code_but_never_runs_it(tmp_path):
    file, mark = tmp_path / "my.py", tmp_path / "ran"
    source = "from torch import nn\ndef Body(size): return nn.Linear(size, {})\n"
    file.write_text(source.format(4))
    learner = trained(Echo(), 1, network=f"{file}:Body")
    save_checkpoint(tmp_path / "saved.pt", learner, 1)
    file.write_text(f"open({str(mark)!r}, 'w').close()\n" + source.format(5))

    checkpoint = load_checkpoint(tmp_path / "saved.pt")
    with pytest.raises(UserError, match="never runs code"):
        checkpoint.learner()
    assert not mark.exists()
    assert same_weights(checkpoint.learner(learner.settings), learner)
    with pytest.raises(UserError, match=r"actor.body.weight is \[4, 3\] there and \[5, 3\] here"):
        checkpoint.learner(replace(learner.settings, network=f"{file}:Body"))


def test_any_torch_policy_exports_with_its_actions_clipped(tmp_path):
    policy = nn.Sequential(nn.Linear(3, 8), nn.Dropout(), nn.Linear(8, 2))
    export_foreign(policy, tmp_path / "model.onnx", 3, 2)
    assert policy[1].training
    seen = 9 * torch.randn(20, 3, generator=torch.Generator().manual_seed(0))
    session = open_session((tmp_path / "model.onnx").read_bytes())
    expected = policy.eval()(seen).detach().clamp(-1, 1).numpy()
    for actions in session.run([*BEST, "continuous_actions"], {"obs_0": seen.numpy()}):
        assert actions == pytest.approx(expected, abs=1e-5)
    with pytest.raises(UserError, match=r"should return actions \[2, 4\]"):
        export_foreign(policy, tmp_path / "other.onnx", 3, 4)
    assert not (tmp_path / "other.onnx").exists()


def test_a_stable_baselines3_model_keeps_its_normalised_observations(tmp_path):
    sb3 = pytest.importorskip("stable_baselines3")
    from stable_baselines3.common.vec_env import VecNormalize

    import airhockey
    from airhockey.envs.sb3 import AirHockeyVecEnv
    from airhockey.players import load_player

    env = VecNormalize(AirHockeyVecEnv(8))
    model = sb3.PPO("MlpPolicy", env, n_steps=16, seed=0, device="cpu").learn(128)
    airhockey.export_policy(model, tmp_path / "ppo.onnx")
    seen = env.get_original_obs()
    expected, _ = model.predict(env.normalize_obs(seen), deterministic=True)
    assert load_player(tmp_path / "ppo.onnx").policy(seen) == pytest.approx(expected, abs=1e-6)


def test_a_squashed_gaussian_exports_as_its_squashed_mean(tmp_path):
    policy, seen = Squashed(3, 2), torch.linspace(-3, 3, 12).reshape(4, 3)
    export_foreign(policy, tmp_path / "model.onnx", 3, 2)
    session = open_session((tmp_path / "model.onnx").read_bytes())
    (actions,) = session.run(BEST, {"obs_0": seen.numpy()})
    assert actions == pytest.approx(policy.mean(seen).tanh().detach().numpy(), abs=1e-5)


@pytest.mark.parametrize("rest", [(None,), ({"a": "b"},), ({}, {})], ids=str)
def test_an_own_loss_with_wrong_figures_is_named(rest):
    def mine(batch, policy, epsilon, beta):
        return policy.value(batch.observations), *rest

    with pytest.raises(UserError, match=r"the loss .*mine "):
        trained(Echo(), 1, loss=mine)
