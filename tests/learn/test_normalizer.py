import numpy as np
import pytest
import torch

from airhockey.errors import UserError
from airhockey.learn.normalizer import Moments, Normalizer
from airhockey.learn.ppo import PPO
from airhockey.learn.settings import PPOSettings


def test_moments_of_uneven_batches_equal_those_of_all_rows():
    rows = torch.randn(500, 3, generator=torch.Generator().manual_seed(0))
    rows += 100 + torch.linspace(0, 5, 500)[:, None]
    moments = Moments(3)
    for batch in rows.split([1, 7, 400, 92]):
        moments.observe(batch)
    torch.testing.assert_close(moments.mean, rows.mean(0))
    torch.testing.assert_close(moments.deviation, rows.std(0, correction=0), atol=1e-4, rtol=0)


def test_a_short_memory_forgets():
    moments = Moments(1, memory=10)
    for value in [0.0] * 50 + [1.0] * 10:
        moments.observe(torch.full((10, 1), value))
    assert moments.mean.item() == pytest.approx(1 - 0.5**10)


def test_constant_columns_give_zero_and_outliers_are_limited():
    normalizer = Normalizer(PPOSettings(observation_columns=(2, 0), normalize=True), 3)
    normalizer.observe(torch.tensor([[0.3, 9.0, 1.0], [0.3, 9.0, 3.0]]))
    inputs = normalizer(torch.tensor([[0.3, 0.0, 3.0], [0.3, 0.0, -99.0]]))
    assert inputs.tolist() == [[1, 0], [-5, 0]]


def test_rows_of_another_width_are_refused():
    with pytest.raises(UserError, match="needs 3 observations, not 6"):
        PPO(PPOSettings(), 3, 1).policy.act(np.zeros((2, 6)))
