"""`airhockey baseline`: train the Reacher check or the CartPole DQN, or score a saved one."""

import argparse
import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

from airhockey.cli.options import add_json, add_results_dir, add_seed, whole_number
from airhockey.errors import UserError
from airhockey.files import user_path

if TYPE_CHECKING:
    from airhockey.baselines.run import Model, Training

TRAINING_ONLY = ("steps", "preset", "action_change_penalty", "resume")
SHORTHANDS = {"steps": "max_steps", "action_change_penalty": "action_change_penalty"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    tasks = parser.add_subparsers(title="baselines", dest="task", required=True)
    cartpole = tasks.add_parser("cartpole", help="DQN on CartPole-v1")
    cartpole.add_argument(
        "--preset",
        choices=["default", "tutorial"],
        help="the stable recipe (the default), or the tutorial's",
    )
    reacher = tasks.add_parser("reacher", help="PPO on Reacher-v4, or on another Gymnasium task")
    reacher.add_argument(
        "--env",
        metavar="ID",
        help="a task with vector observations and continuous actions (default: Reacher-v4)",
    )
    reacher.add_argument(
        "--action-change-penalty",
        type=weight,
        metavar="W",
        help="training's cost per unit of change in the action (default: 0.01)",
    )
    reacher.add_argument(
        "--resume", type=user_path, metavar="RUN", help="continue this run, given by folder or name"
    )
    for task in (cartpole, reacher):
        task.add_argument(
            "--steps", type=whole_number(1, 10**10), metavar="N", help="train for this many steps"
        )
        task.add_argument(
            "--set",
            action="extend",
            nargs="+",
            default=[],
            metavar="KEY=VALUE",
            help="change a setting, as in gamma=0.9. A run's settings.yaml lists them all",
        )
        task.add_argument(
            "--evaluate",
            type=user_path,
            metavar="RUN",
            help="score this run's folder or model file, and do not train",
        )
        task.add_argument(
            "--episodes",
            type=whole_number(1, 10**6),
            default=100,
            metavar="N",
            help="fresh episodes to score on (default: 100)",
        )
        add_seed(task, default=None)
        add_results_dir(task)
        add_json(task)


def weight(text: str) -> float:
    if not 0 <= (value := float(text)) <= 1e6:
        raise argparse.ArgumentTypeError(f"expected a number from 0 to 1,000,000, got {text}")
    return value


def run(args: argparse.Namespace) -> int:
    for name in TRAINING_ONLY:
        if args.evaluate and getattr(args, name, None) is not None:
            raise UserError(f"--{name.replace('_', '-')} is for training, not for --evaluate.")

    from rich.console import Console

    from airhockey.baselines.run import evaluate, train
    from airhockey.signals import stop_requests

    signal = 0
    if args.evaluate:
        model = _load(args)
        result = evaluate(model, model.seed if args.seed is None else args.seed, args.episodes)
    else:
        training, console = _training(args), Console(stderr=args.json)
        folder = _found(args, args.resume) if getattr(args, "resume", None) else None
        with stop_requests() as stop:
            result = train(training, args.results_dir, args.episodes, console, stop, folder)
        signal = stop.signal
    print(json.dumps(result) if args.json else _summary(result))
    return 128 + signal if signal else 0


def _found(args: argparse.Namespace, path: Path) -> Path:
    named = args.results_dir / path
    return named if not path.exists() and named.exists() else path


def _load(args: argparse.Namespace) -> "Model":
    from airhockey.baselines import cartpole, reacher

    path = _found(args, args.evaluate)
    changes = _given_to_set(args)
    for name in changes:
        if args.task == "cartpole" or name not in ("network", "policy_head"):
            raise UserError(f"--set {name} is for training, not for --evaluate.")
    if args.task == "cartpole":
        return cartpole.load(path)
    return reacher.load(path, args.env, **changes)


def _training(args: argparse.Namespace) -> "Training":
    from airhockey.baselines import cartpole, reacher

    seed, changes = args.seed or 0, _changes(args)
    if args.task == "cartpole":
        preset = cartpole.PRESETS[args.preset or "default"]
        if args.steps:
            changes = {"max_episodes": math.inf} | changes
        return cartpole.CartPoleTraining(preset.changed(changes), seed)
    env_id = reacher.ENV_ID if args.env is None else args.env
    if args.resume:
        if args.seed is not None:
            raise UserError("A resumed run keeps its seed, so leave out --seed.")
        return reacher.resumed(_found(args, args.resume), args.env, changes)
    return reacher.ReacherTraining(reacher.recipe_for(env_id).changed(changes), seed, env_id)


def _given_to_set(args: argparse.Namespace) -> dict[str, Any]:
    from airhockey.config.document import read_value

    pairs = [[part.strip() for part in text.split("=", 1)] for text in args.set]
    for pair, text in zip(pairs, args.set, strict=True):
        if len(pair) < 2 or not all(pair):
            raise UserError(f"--set takes KEY=VALUE with no spaces, as in gamma=0.9, not {text!r}.")
    return {key: read_value(value, key) for key, value in pairs}


def _changes(args: argparse.Namespace) -> dict[str, Any]:
    changes = _given_to_set(args)
    for option, name in SHORTHANDS.items():
        if (value := getattr(args, option, None)) is not None:
            if name in changes:
                raise UserError(f"--{option.replace('_', '-')} also sets {name}. Give one of them.")
            changes[name] = value
    return changes


def _summary(result: dict[str, Any]) -> str:
    error = result["standard_error"]
    lines = [
        f"Mean return on {result['env']}: {result['mean_return']:.2f} over "
        f"{result['episodes']:,} fresh episodes"
        + ("" if error is None else f" (standard error {error:.2f})"),
        f"Trained for {result['steps']:,} steps in {result['seconds']:.1f} s"
        + (", then interrupted" if result.get("interrupted") else ""),
        f"Model: {result['model']}",
        *(f"Plot:  {path}" for path in result.get("plots", [])),
    ]
    if result.get("animation"):
        lines.append(f"Watch: {result['animation']}")
    return "\n".join(lines)
