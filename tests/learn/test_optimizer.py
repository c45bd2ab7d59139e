"""The optimisers, and the linear layer's quicker product."""

import pytest
import torch
from torch import nn

from airhockey.learn.layers import Hidden
from airhockey.learn.muon import ADAM_STEP_SIZE, orthogonalize
from tests.learn.probes import Echo, new_learner, trained


def step_on_random_gradients(learner, size=1.0):
    """Returns each weight's change."""
    before, generator = learner.policy.get_weights(), torch.Generator().manual_seed(0)
    weights = list(learner.policy.parameters())
    loss = sum((w * size * torch.randn(w.shape, generator=generator)).sum() for w in weights)
    learner.optimizer.step(loss, learning_rate=0.01)
    return {name: after - before[name] for name, after in learner.policy.get_weights().items()}


@pytest.mark.parametrize("optimizer", ["adam", "muon"])
def test_weights_decay_but_the_noise_does_not(optimizer):
    learner = new_learner(Echo(), optimizer=optimizer, weight_decay=0.5)
    before, changes = learner.policy.get_weights(), step_on_random_gradients(learner, size=0)
    assert not changes["continuous_head.deviation_offset"].any()
    for name in "actor.body.0.weight", "value_head.weight":
        torch.testing.assert_close(changes[name], -0.005 * before[name])


def test_long_gradients_are_shortened():
    learner = new_learner(Echo(), max_grad_norm=2.0)
    step_on_random_gradients(learner, size=100)
    gradient = torch.cat([weight.grad.flatten() for weight in learner.policy.parameters()])
    assert float(gradient.norm()) == pytest.approx(2.0, rel=1e-4)


@pytest.mark.parametrize("shape", [(32, 8), (8, 32), (1, 5)])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_orthogonalizing_keeps_the_singular_vectors_and_levels_their_values(shape, dtype):
    matrix = 1e-4 * torch.randn(shape, generator=torch.Generator().manual_seed(0))
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    values = left.T @ orthogonalize(torch.stack([1e3 * matrix, matrix]), dtype)[1].float() @ right.T
    torch.testing.assert_close(values, torch.eye(min(shape)), atol=0.35, rtol=0)


@pytest.mark.parametrize("boost", [1, 3])
def test_muon_changes_the_steps_of_hidden_matrices_alone(boost):
    by_adam, by_muon = (
        step_on_random_gradients(new_learner(Echo(), optimizer=name, muon_boost=boost))
        for name in ("adam", "muon")
    )
    different = [name for name in by_adam if not by_adam[name].equal(by_muon[name])]
    assert different == ["actor.body.0.weight", "critic.body.0.weight"]
    for name in different:
        size = by_muon[name].square().mean().sqrt()
        assert float(size) == pytest.approx(0.01 * boost * ADAM_STEP_SIZE, rel=0.3)


@pytest.mark.parametrize(("first", "second"), [("adam", "muon"), ("muon", "adam")])
def test_a_run_goes_on_under_the_other_optimizer(first, second):
    state = trained(Echo(), 2, optimizer=first).optimizer.state()
    learner = new_learner(Echo(), optimizer=second)
    learner.optimizer.load_state(state)
    kept = learner.optimizer.state()["moments"]
    assert kept["value_head.bias"]["step"] == 8
    assert ("actor.body.0.weight" in kept) == (second == "muon")
    assert step_on_random_gradients(learner)["actor.body.0.weight"].isfinite().all()


@pytest.mark.parametrize("rows", [5, 1024, 1031])
def test_a_hidden_layer_has_the_values_and_gradients_of_torchs(rows):
    ours, plain = Hidden(64, 96), nn.Linear(64, 96)
    ours.load_state_dict(plain.state_dict())
    inputs = torch.randn(rows, 64, generator=torch.Generator().manual_seed(0), requires_grad=True)

    def results(layer):
        outputs = layer(inputs)
        return outputs, torch.autograd.grad(outputs.sin().mean(), [inputs, *layer.parameters()])

    torch.testing.assert_close(results(ours), results(plain))
