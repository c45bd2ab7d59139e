"""The hand-written gradients and optimisers, against torch's own."""

from copy import deepcopy

import pytest
import torch
from torch.nn.utils import clip_grad_norm_, parameters_to_vector

from airhockey.learn.backprop import Backprop
from airhockey.learn.networks import ACTIVATIONS
from airhockey.learn.objective import VALUE_WEIGHT, Objective
from airhockey.learn.optimizer import ADAM_STEP_SIZE, orthogonalize
from tests.learn.probes import Echo, new_learner, trained

EPSILON, BETA = 0.2, 0.05


def textbook_loss(networks, inputs, actions, old_log_probs, advantages, returns):
    policy = torch.distributions.Normal(*networks.actor(inputs))
    ratios = (policy.log_prob(actions).sum(0) - old_log_probs).exp()
    gains = torch.min(ratios * advantages, ratios.clamp(1 - EPSILON, 1 + EPSILON) * advantages)
    value_errors = (networks.values(inputs) - returns).square()
    return (-gains + VALUE_WEIGHT * value_errors - BETA * policy.entropy().sum(0)).mean()


@pytest.mark.parametrize("activation", ["relu", "leaky_relu", "tanh", "swish"])
@pytest.mark.parametrize("policy_head", ["linear", "tanh_softplus"])
@pytest.mark.parametrize(
    "shape",
    [
        {"actor_layers": (8, 16, 5), "critic_layers": (2, 7)},
        {"actor_layers": (9, 9), "shared_critic": True},
        {"actor_layers": (), "critic_layers": ()},
    ],
    ids=["separate", "shared", "linear"],
)
def test_gradients_equal_autograds_of_the_textbook_loss(activation, policy_head, shape):
    learner = trained(Echo(), 3, activation=activation, policy_head=policy_head, **shape)
    networks, working = learner.model.networks, learner.optimizer.working
    draws = torch.randn(8, 50, generator=torch.Generator().manual_seed(0))
    inputs, (noise, drift, advantages, returns) = draws[:3].T, draws[3:].split([2, 1, 1, 1])
    policy = torch.distributions.Normal(*working.actor(inputs))
    actions = policy.mean + noise * policy.stddev
    records = [actions, policy.log_prob(actions).sum(0) + 0.3 * drift, advantages, returns]
    textbook_loss(networks, inputs, *records).backward()

    backprop = Backprop(working, max_rows=64)
    prediction = backprop.forward(inputs)
    objective = Objective(prediction, torch.cat(records).numpy(), EPSILON, BETA)
    backprop.backward(prediction, objective.gradient())

    assert 0.2 < objective.statistics()["Policy/Clip Fraction"] < 0.8
    for ours, reference in zip(working.parameters(), networks.parameters(), strict=True):
        torch.testing.assert_close(ours.grad, reference.grad, atol=1e-5, rtol=1e-4)


def test_relu_on_the_bits_of_bfloat16_equals_torchs():
    sums, gradient = torch.randn(2, 9, 33, generator=torch.Generator().manual_seed(0)).bfloat16()
    relu = ACTIVATIONS["relu"]
    results = relu.forward(sums.clone())
    assert results.equal(sums.relu())
    assert relu.backward(gradient, results, grad_input=results).equal(gradient * (sums > 0))


def step_on_random_gradients(learner, seed, size=1.0):
    generator = torch.Generator().manual_seed(seed)
    gradients = [
        parameter.grad.normal_(0, size, generator=generator).clone()
        for parameter in learner.optimizer.working.parameters()
    ]
    learner.optimizer.step(learning_rate=0.01)
    return gradients


@pytest.mark.parametrize("decay", [0, 0.5])
def test_adam_decay_and_clipping_equal_torchs(decay):
    learner = new_learner(Echo(), max_grad_norm=2.0, weight_decay=decay)
    deviation, *layers = reference = list(deepcopy(learner.model.networks).parameters())
    groups = [{"params": [deviation], "weight_decay": 0}, {"params": layers}]
    adam = torch.optim.AdamW(groups, lr=0.01, weight_decay=decay)
    for seed, size in enumerate([1e-8, 0.01, 5.0, 0.1, 1.0]):
        gradients = step_on_random_gradients(learner, seed, size)
        for parameter, gradient in zip(reference, gradients, strict=True):
            parameter.grad = gradient
        clip_grad_norm_(reference, 2.0)
        adam.step()
    ours = parameters_to_vector(learner.optimizer.working.parameters())
    torch.testing.assert_close(ours, parameters_to_vector(reference))


@pytest.mark.parametrize("shape", [(32, 8), (8, 32), (1, 5)])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_orthogonalizing_keeps_the_singular_vectors_and_levels_their_values(shape, dtype):
    matrix = 1e-4 * torch.randn(shape, generator=torch.Generator().manual_seed(0))
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    values = left.T @ orthogonalize(torch.stack([1e3 * matrix, matrix]), dtype)[1].float() @ right.T
    torch.testing.assert_close(values, torch.eye(min(shape)), atol=0.35, rtol=0)


@pytest.mark.parametrize("boost", [1, 3])
def test_muon_changes_the_steps_of_hidden_matrices_alone(boost):
    adam, muon = (
        new_learner(Echo(), optimizer=name, muon_boost=boost) for name in ("adam", "muon")
    )
    before = deepcopy(muon.model.networks.state_dict())
    for learner in (adam, muon):
        step_on_random_gradients(learner, seed=0)
    by_adam, by_muon = adam.model.networks.state_dict(), muon.model.networks.state_dict()
    different = [name for name in before if not by_adam[name].equal(by_muon[name])]
    assert different == ["actor.perceptron.layers.0.weight", "critic.layers.0.weight"]
    for name in different:
        size = (by_muon[name] - before[name]).square().mean().sqrt()
        assert float(size) == pytest.approx(0.01 * boost * ADAM_STEP_SIZE, rel=0.3)
