"""Spellings that YAML reads otherwise than they are meant."""

import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from airhockey.cli import main
from airhockey.config.document import Document, read_value
from airhockey.errors import UserError
from tests.config.written import written


def read(folder, text):
    path = folder / "a.yaml"
    path.write_text(f"debug: false\n{text}\n", "utf-8")
    return Document.read(path).data


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("actor_layers: [1,024]", "1,024 as 2 values"),
        ("actor_layers: [2,048,512]", "2,048,512 as 3 values"),
        ("actor_layers: [1,280]", "1,280 as 2 values"),
        ("hyperparameters.buffer_size: [8192, 10,240]", "10,240 as 2 values"),
        ("hyperparameters.beta: [0,1, 0,2]", "0,1 as 2 values"),
        ("hyperparameters.beta: [0,05]", "0,05 as 2 values"),
        ("drive_scale: {low: 0,5, high: 1}", "0,5 as 2 values"),
        ("seed: 010", "base 8, as 8. Write 10."),
        ("reward_goal: -0_20", "Write -20."),
        ("max_steps: 1:30", "base 60, as 90"),
        ("max_steps: 500.000", "Write 500000 or 500."),
        ("hyperparameters.actor_layers: [[1.000]]", "Write 1000 or 1."),
        ("run_id: 007", "as 7. Write '007'"),
        ("run_id: 1.10", "as 1.1."),
        ("initialize_from: 2027_01_04", "as 20270104."),
        ("env_args: [--sound, off]", "off as False"),
        ("behaviors: {no: {}}", "no as False"),
        ("run_id: 2027-01-04", "as a date"),
        ("seed: 2027-13-01", "as a date"),
        ("seed: !!bool x", "cannot read 'x'"),
        (r'env_path: "builds\new"', "single quotes"),
        (r'env_path: "C:\Users\me"', "single quotes"),
        ("run_id: \u201cmine\u201d", "curly quotes"),
        ("seed:3", "space after the colon of 'seed:'"),
        ("seed:3\nwidth: 2", "space after the colon of 'seed:'"),
        ("beta: {low:1, high: 2}", "colon of 'low:'"),
        ("run_id: mine\n  resume:true", "colon of 'resume:'"),
    ],
)
def test_a_misreading_is_named_with_its_line(tmp_path, text, message):
    with pytest.raises(UserError, match=rf"a\.yaml, line 2\b.*{re.escape(message)}"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        "actor_layers: [128,128]",
        "hyperparameters.actor_layers: [[64,128], [1, 500]]",
        "observation_columns: [0,1,2, 5,6,10]",
        "hyperparameters.beta: [0.001,0.01,0.1]",
        "seed: 007",
        "strength: 1.000",
        "environment_parameters: {name: 1.10}",
        "normalize: yes",
        "run_id: '007'",
        "run_id: 12",
        "init_path: null",
        r"env_path: C:\builds\new",
        "device: cuda:0",
        "a: &a {seed: 1}\nb: {<<: *a}",
    ],
)
def test_what_is_read_as_meant_passes(tmp_path, text):
    assert read(tmp_path, text) == {"debug": False} | yaml.safe_load(text)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.integers() | st.floats(allow_nan=False)), st.booleans())
def test_numbers_that_yaml_wrote_are_read_back(numbers, brackets):
    assert read_value(yaml.safe_dump(numbers, default_flow_style=brackets)) == numbers


def test_a_value_on_a_command_line_gets_the_same_checks():
    assert [read_value(text) for text in ("[64,64]", "1.10", "true", "")] == [
        [64, 64],
        1.1,
        True,
        None,
    ]
    for text, key in ("[1,024]", ""), ("1.000", ""), ("[1", ""), ("1.10", "a.run_id"):
        with pytest.raises(UserError, match=re.escape(text)):
            read_value(text, key)


@pytest.mark.parametrize("command", ["check", "train"])
def test_the_commands_refuse_it(tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(tmp_path)
    path = written(tmp_path, "learning_rate: 0.0003", "actor_layers: [1,024]")
    assert main([command, str(path)]) == 2
    assert "line 7: YAML reads 1,024" in capsys.readouterr().err
