import numpy as np
import pytest

from airhockey.config.samplers import (
    Constant,
    Gaussian,
    MultiRangeUniform,
    Uniform,
    check_sampler,
    draw_settings,
)
from airhockey.errors import UserError


def draws(name, sampler, seed=0):
    return np.array([getattr(drawn, name) for drawn in draw_settings({name: sampler}, seed)])


def test_constants_make_one_setting():
    assert draws("reward_goal", Constant(value=3)).tolist() == [3]


def test_draws_are_seeded_and_independent_of_each_other():
    sampler = Uniform(min_value=0.6, max_value=1)
    drive, bounce = draws("drive_scale", sampler), draws("restitution_scale", sampler)
    assert drive.mean() == pytest.approx(0.8, abs=0.02)
    assert abs(np.corrcoef(drive, bounce)[0, 1]) < 0.15
    assert (drive == draws("drive_scale", sampler)).all()
    assert (drive != draws("drive_scale", sampler, seed=1)).all()


def test_draws_are_fitted_to_the_setting():
    lengths = draws("episode_decisions", Gaussian(mean=300, st_dev=300))
    assert (lengths.min(), lengths.max()) == (1, 600)
    assert (lengths % 1 == 0).all()


def test_intervals_are_picked_by_their_width():
    values = draws("reward_goal", MultiRangeUniform(intervals=[(0, 1), (10, 13)]))
    assert not ((values > 1) & (values < 10)).any()
    assert (values >= 10).mean() == pytest.approx(0.75, abs=0.05)


def test_an_own_share_has_the_range_of_a_built_in_one_under_its_own_name():
    like = {"opponent_mine": "opponent_com"}
    check_sampler("opponent_mine", Constant(value=2), like)
    with pytest.raises(UserError, match="'opponent_mine' must be a number from 0"):
        check_sampler("opponent_mine", Constant(value=-1), like)


def test_a_users_own_parameter_is_left_alone():
    own = Constant(value=3)
    check_sampler("user_wind", own)
    assert draw_settings({"user_wind": own}, 0) == draw_settings({}, 0)
