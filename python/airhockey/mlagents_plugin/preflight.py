"""What is refused, or settled, before `mlagents-learn` starts a player or changes a file."""

import json
import os
from dataclasses import asdict
from pathlib import Path

from google.protobuf.internal import api_implementation
from mlagents.trainers.cli_utils import DetectDefault
from mlagents.trainers.directory_utils import setup_init_path, validate_existing_directories
from mlagents.trainers.settings import RunOptions, TrainerSettings
from mlagents_envs.environment import UnityEnvironment
from mlagents_envs.logging_util import get_logger

from airhockey.config.areas import check_areas
from airhockey.config.behavior import TRAINER_TYPE
from airhockey.config.document import Document
from airhockey.config.games import IF_OTHER_GAME, parameter_problems
from airhockey.config.memory import check_memory
from airhockey.config.section import ConfigError
from airhockey.errors import UserError
from airhockey.files import user_path
from airhockey.launching.game import check_build
from airhockey.launching.headless import is_headless_player
from airhockey.launching.ports import is_free
from airhockey.learn.checkpoint import load_checkpoint
from airhockey.learn.hardware import find_device
from airhockey.learn.ppo import PPO
from airhockey.mlagents_plugin.behaviors import config_path, learner_settings
from airhockey.mlagents_plugin.failures import check_config
from airhockey.mlagents_plugin.folders import is_unused
from airhockey.mlagents_plugin.trainer import AirHockeyTrainer
from airhockey.runs import RunFolder
from airhockey.spec import BEHAVIOR_NAME

log = get_logger(__name__)


def prepare_run(options: RunOptions, drawn_seed: int) -> RunFolder:
    """Check a run that uses our trainer, complete its options, and return its folder."""
    _check_file(options)
    AirHockeyTrainer.device = find_device(options.torch_settings.device)
    folder = _run_folder(options)
    _check_folder(options, folder)
    _extend_options_to_unlisted_behaviors(options)
    for name, behavior in options.behaviors.items():
        if behavior.trainer_type == TRAINER_TYPE:
            _check_behavior(options, behavior, RunFolder(folder.path, name))
    _check_player(options)
    _check_ports(options)
    env = options.env_settings
    if env.seed == -1:
        kept = folder.recorded_seed() if options.checkpoint_settings.resume else -1
        env.seed = int(drawn_seed) if kept == -1 else kept
    if api_implementation.Type() == "python":
        log.warning(
            "protobuf is running as pure Python, which makes each step many times slower. "
            "docs/install.md says how to get the compiled one, under Apple Silicon."
        )
    return folder


def refuse_training_on_trials(options: RunOptions) -> None:
    training = not options.checkpoint_settings.inference
    if training and "evaluation_seed" in (options.environment_parameters or {}):
        keys = ["environment_parameters", "evaluation_seed"]
        raise ConfigError(keys, "it is for scoring, so it needs --inference.")


def _check_file(options: RunOptions) -> None:
    path = config_path()
    if not path.is_file():
        return
    document = Document.read(path)
    for warning in check_config(document):
        log.warning(warning)
    problems = parameter_problems(document)
    if problems and is_headless_player(options.env_settings.env_path):
        raise UserError("\n".join(problems))
    # Any other game, our Unity project included, may have parameters of its own.
    for problem in problems if BEHAVIOR_NAME in options.behaviors else []:
        log.warning(f"{problem} {IF_OTHER_GAME}")


def _check_folder(options: RunOptions, folder: RunFolder) -> None:
    wish = options.checkpoint_settings
    force = wish.force or is_unused(folder)
    validate_existing_directories(wish.write_path, wish.resume, force, wish.maybe_init_path)
    if wish.maybe_init_path and not wish.resume:
        setup_init_path(options.behaviors, wish.maybe_init_path)
    if (wish.resume or wish.inference) and folder.status.exists():
        try:
            json.loads(folder.status.read_bytes())
        except ValueError:
            raise UserError(
                f"{folder.status} is damaged. Delete it and resume again: only the lesson numbers "
                "and the self-play rating are lost."
            ) from None


def _run_folder(options: RunOptions) -> RunFolder:
    """ML-Agents allows folders within a run id, such as `sweep/seed-1`."""
    wish = options.checkpoint_settings
    results, run = (Path(os.path.normpath(path)) for path in (wish.results_dir, wish.write_path))
    if Path(wish.run_id).is_absolute() or ".." in Path(wish.run_id).parts or run == results:
        raise UserError(f"the run id {wish.run_id!r} should name a folder inside {results}.")
    return RunFolder(run)


def _extend_options_to_unlisted_behaviors(options: RunOptions) -> None:
    """ML-Agents applies --initialize-from and --deterministic only under `behaviors`."""
    defaults = TrainerSettings.default_override
    if defaults is not None and defaults.trainer_type == TRAINER_TYPE:
        defaults.init_path = defaults.init_path or options.checkpoint_settings.maybe_init_path
        defaults.network_settings.deterministic |= "deterministic" in DetectDefault.non_default_args


def _check_behavior(options: RunOptions, behavior: TrainerSettings, folder: RunFolder) -> None:
    settings = learner_settings(folder.behavior_name, behavior)
    pool = behavior.self_play.window if behavior.self_play else 0
    check_memory(settings, 1, pool, folder.behavior_name)
    resuming = options.checkpoint_settings.resume
    source = folder.checkpoint if resuming else behavior.init_path
    if source and user_path(source).is_file():
        checkpoint = load_checkpoint(user_path(source))
        checkpoint.initialize(PPO(settings, **asdict(checkpoint.spaces)))


def _check_player(options: RunOptions) -> None:
    env = options.env_settings
    if env.env_path:
        check_build(env.env_path)
    if is_headless_player(env.env_path):
        check_areas(env.num_areas)
        refuse_training_on_trials(options)


def _check_ports(options: RunOptions) -> None:
    env = options.env_settings
    first = env.base_port if env.env_path else UnityEnvironment.DEFAULT_EDITOR_PORT
    advice = "choose another --base-port" if env.env_path else "train a build with --env"
    for port in range(first, first + env.num_envs):
        if not is_free(port):
            raise UserError(f"port {port} is busy. Stop the run that uses it, or {advice}.")
