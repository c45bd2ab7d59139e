"""What is refused, or settled, before `mlagents-learn` starts a player or changes a file."""

import gc
import os
from contextlib import ExitStack, suppress
from pathlib import Path

import yaml
from mlagents.trainers.cli_utils import DetectDefault, StoreConfigFile
from mlagents.trainers.settings import RunOptions, TrainerSettings
from mlagents_envs.environment import UnityEnvironment

from airhockey.config.areas import check_areas
from airhockey.config.behavior import TRAINER_TYPE, ppo_settings
from airhockey.config.document import MAX_BYTES, Document
from airhockey.config.memory import check_memory
from airhockey.config.pitfalls import find_pitfalls
from airhockey.config.section import ConfigError, under
from airhockey.errors import UserError
from airhockey.files import user_path, write_atomically
from airhockey.launching import is_free
from airhockey.learn.checkpoint import load_checkpoint
from airhockey.learn.ppo import PPO
from airhockey.runs import RunFolder
from airhockey.spec import BEHAVIOR_NAME

_until_exit = ExitStack()


def our_config() -> Path | None:
    """The config on the command line, if it names our trainer. It may not even be valid YAML."""
    if name := getattr(StoreConfigFile, "trainer_config_path", None):
        with suppress(OSError), Path(name).open("rb") as file:
            if TRAINER_TYPE.encode() in file.read(MAX_BYTES):
                return Path(name)
    return None


def check_config() -> None:
    """Refuse, with its line, all that ML-Agents would refuse, misread or ignore."""
    if path := our_config():
        pitfalls = find_pitfalls(Document.read(path))
        if problems := [pitfall.message for pitfall in pitfalls if pitfall.certain]:
            raise UserError("\n".join(problems))


def prepare_run(options: RunOptions) -> None:
    """Check a run that uses our trainer, and take hold of its folder."""
    blocks = [*options.behaviors.values(), options.default_settings]
    if not any(block and block.trainer_type == TRAINER_TYPE for block in blocks):
        return
    check_config()
    _extend_options_to_unlisted_behaviors(options)
    folder = _run_folder(options)
    for name, behavior in options.behaviors.items():
        if behavior.trainer_type == TRAINER_TYPE:
            _check_behavior(options, behavior, RunFolder(folder.path, name))
    if BEHAVIOR_NAME in options.behaviors:
        _check_game(options)
    _check_ports(options)
    _until_exit.enter_context(folder.held())
    for name in options.behaviors:
        RunFolder(folder.path, name).remove_partial_files()
    # ML-Agents writes it only if it gets to exit, and --force leaves the old run's until then.
    if not (options.checkpoint_settings.resume and folder.configuration.exists()):
        content = yaml.dump(options.as_dict(), sort_keys=False)
        write_atomically(folder.configuration, content.encode())
    # Trajectories set off full collections, which need not walk all that the imports have made.
    gc.freeze()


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
    with under("behaviors", folder.behavior_name):
        settings = ppo_settings(behavior.as_dict())
    pool = behavior.self_play.window if behavior.self_play else 0
    check_memory(settings, 1, pool, folder.behavior_name)
    resuming = options.checkpoint_settings.resume
    source = folder.checkpoint if resuming else behavior.init_path
    if source and user_path(source).is_file():
        checkpoint = load_checkpoint(user_path(source))
        checkpoint.initialize(PPO(settings, checkpoint.observation_size, checkpoint.action_size))


def _check_game(options: RunOptions) -> None:
    check_areas(options.env_settings.num_areas)
    training = not options.checkpoint_settings.inference
    if training and "evaluation_seed" in (options.environment_parameters or {}):
        keys = ["environment_parameters", "evaluation_seed"]
        raise ConfigError(keys, "it is for scoring, so it needs --inference.")


def _check_ports(options: RunOptions) -> None:
    env = options.env_settings
    first = env.base_port if env.env_path else UnityEnvironment.DEFAULT_EDITOR_PORT
    advice = "choose another --base-port" if env.env_path else "train a build with --env"
    for port in range(first, first + env.num_envs):
        if not is_free(port):
            raise UserError(f"port {port} is busy. Stop the run that uses it, or {advice}.")
