"""`airhockey unity`: the Unity project's model, builds, self-test and generated C#."""

import argparse
from pathlib import Path

from airhockey.advice import command_line
from airhockey.errors import UserError, suggest
from airhockey.unity import editor
from airhockey.unity.project import Project

SCENES = ("Training", "AirHockeySim")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    parsers = {}
    for name, action, summary in (
        ("model", _model, "put a trained model into the project"),
        ("build", _build, "build players into builds/"),
        ("self-test", _self_test, "build and run the self-test"),
        ("sync", _sync, "rewrite the C# constants after a change to Python's"),
    ):
        parsers[name] = actions.add_parser(name, help=summary, description=summary)
        parsers[name].set_defaults(action=action)
        parsers[name].add_argument(
            "--project", type=Path, metavar="DIR", help="the Unity project (default: unity/)"
        )
    parsers["model"].add_argument(
        "model", metavar="MODEL", help="a run's folder, an ONNX file, champion or paper"
    )
    parsers["build"].add_argument(
        "scenes", nargs="*", metavar="SCENE", help=f"default: {' and '.join(SCENES)}"
    )
    for name in "build", "self-test":
        parsers[name].add_argument(
            "--editor", type=Path, metavar="PATH", help="default: UNITY_EDITOR, or Unity Hub's"
        )


def run(args: argparse.Namespace) -> int | None:
    return args.action(Project.find(args.project), args)


def _model(project: Project, args: argparse.Namespace) -> None:
    from airhockey.unity.model import install_model

    card = install_model(project, args.model)
    print(f"{project.model} is now {card['name']}.")
    print(
        f"Against COM in the simulator, it wins {card['won']} of {card['points']} points "
        f"and scores in {card['scored']} of {card['attacks']} attacks."
    )
    print(f"Press Play in the Editor, or build again with: {command_line('unity', 'build')}")


def _build(project: Project, args: argparse.Namespace) -> None:
    scenes = list(dict.fromkeys(args.scenes or SCENES))
    known = sorted(path.stem for path in (project.assets / "Scenes").glob("*.unity"))
    for scene in scenes:
        if scene not in known:
            raise UserError(f"Unknown scene '{scene}'. {suggest(scene, known)}")
    for program in editor.build(project, _announced_editor(project, args), scenes):
        print(f"Built {program}")
    if "Training" in scenes:
        env = project.builds / "Training" / "Training"
        words = "trainer_configs/ppo.yaml", "--env", str(env), "--run-id", "unity"
        print(f"Train with: {command_line(*words, program='mlagents-learn')}")


def _self_test(project: Project, args: argparse.Namespace) -> int:
    passed, lines = editor.self_test(project, _announced_editor(project, args))
    print("\n".join(lines))
    return 0 if passed else 1


def _sync(project: Project, args: argparse.Namespace) -> None:
    from airhockey.unity.generated import sync

    print("\n".join(f"Wrote {path}" for path in sync(project)) or "The C# is up to date.")


def _announced_editor(project: Project, args: argparse.Namespace) -> Path:
    program = editor.find_editor(project, args.editor)
    print(f"Building with {program}. The first build takes several minutes.", flush=True)
    return program
