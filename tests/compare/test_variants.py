"""Reading --vary, naming variants, and fitting workers to the machine."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airhockey.compare import machine
from airhockey.compare.variants import variants_of
from airhockey.config.document import read_values
from airhockey.errors import UserError
from airhockey.runs import RunFolder
from tests.compare.comparing import RATE
from tests.train.runs import TINY, tiny_config


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0,0.5, 1,", [0, 0.5, 1]),
        ("[64,64],[128,128]", [[64, 64], [128, 128]]),
        ("{a: 1, b: [2, 3]},null,true", [{"a": 1, "b": [2, 3]}, None, True]),
        (
            r"a.py:Net,C:\my work\b.py:Net,'c,d.py:Net'",
            ["a.py:Net", r"C:\my work\b.py:Net", "c,d.py:Net"],
        ),
    ],
)
def test_values_are_split_at_the_commas_between_them(text, values):
    assert read_values(text, "hyperparameters.network") == values


@pytest.mark.parametrize("text", ["0,01", "1,000,2,000", "[64,64", "1,,2", "1],[2", "1]: [2"])
def test_values_that_cannot_be_meant_are_refused(text):
    with pytest.raises(UserError, match="comma"):
        read_values(text, "max_steps")


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.recursive(st.integers(0, 999), st.lists, max_leaves=6), min_size=1, max_size=4))
def test_any_lists_of_numbers_come_back(values):
    assert read_values(",".join(map(json.dumps, values)), "layers") == values


def variants(vary, configs=(TINY,)):
    return variants_of(configs, vary, {}, Path("results"))


def test_configs_and_values_give_every_combination():
    Path("other").mkdir()
    Path("other/tiny.yaml").write_text(Path(TINY).read_text())
    vary = {RATE: [0.1, 0.2], "hyperparameters": [{"actor_layers": [8, 8], "beta": 0}]}
    found = variants(vary, [TINY, "other/tiny.yaml", "paper"])
    assert [variant.name for variant in found] == [
        f"{config}, learning_rate={rate}, actor_layers=[8, 8], beta=0"
        for config in ("train/tiny", "other/tiny", "paper")
        for rate in (0.1, 0.2)
    ]
    assert [variant.config.ppo.learning_rate for variant in found] == [0.1, 0.2] * 3
    assert {variant.config.ppo.actor_layers for variant in found} == {(8, 8)}


@pytest.mark.parametrize(
    "vary",
    [
        {"environment_parameters.reward_goal": [1, -1]},
        {"hyperparameters.actor_layers": [[1000] * 15 + [last] for last in (1, 2)]},
    ],
)
def test_variants_never_share_a_folder(vary):
    names = {f"{variant.folder_name}-seed-2147483647" for variant in variants(vary)}
    assert len({RunFolder.named(Path(), name) for name in names}) == 2


def test_too_many_variants_are_refused_before_any_is_read():
    with pytest.raises(UserError, match="not 1,000,000"):
        variants({"a": range(1000), "b": range(1000)})


def test_workers_fit_the_free_memory_and_the_control_group(monkeypatch, tmp_path):
    free = SimpleNamespace(available=8 * 10**9)
    monkeypatch.setattr("psutil.virtual_memory", lambda: free)
    free.total = free.available
    monkeypatch.setattr(machine, "_GROUPS", tmp_path)
    monkeypatch.setattr(machine, "_OWN_GROUP", tmp_path / "own")
    small, large = tiny_config(), tiny_config({"hyperparameters.buffer_size": 5_000_000})
    assert machine.workers_that_fit([small]) == 13
    assert machine.workers_that_fit([small, large]) == 2

    Path("own").write_text("0::/job/step\n")
    Path("job/step").mkdir(parents=True)
    Path("job/step/memory.max").write_text("max\n")
    Path("job/memory.max").write_text("2500000000\n")
    Path("job/cpu.max").write_text("50000 100000\n")
    assert [machine.workers_that_fit([config]) for config in (small, large)] == [4, 1]
    assert machine.usable_cores() == 1
