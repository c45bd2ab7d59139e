"""Finding the Unity Editor, building with it, and running the self-test in a build."""

import json
import os
import platform
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from airhockey.errors import UserError
from airhockey.unity.project import Project

SELF_TEST_SECONDS = 900

# For each system: where Unity Hub installs Editors, where it keeps its own settings, the program
# inside one Editor's folder, and the program of a build.
_LAYOUTS = {
    "Linux": ("~/Unity/Hub/Editor", "~/.config/UnityHub", "Editor/Unity", "{}.x86_64"),
    "Darwin": (
        "/Applications/Unity/Hub/Editor",
        "~/Library/Application Support/UnityHub",
        "Unity.app/Contents/MacOS/Unity",
        "{}.app/Contents/MacOS/*",
    ),
    "Windows": (
        "C:/Program Files/Unity/Hub/Editor",
        "~/AppData/Roaming/UnityHub",
        "Editor/Unity.exe",
        "{}.exe",
    ),
}
_TROUBLE = re.compile(r"error CS\d+|Exception|No valid .*license|another Unity instance")
_SELF_TEST_LINE = re.compile(r"^(?:Self-test: |ERROR )(.*)", re.MULTILINE)


def find_editor(project: Project, given: Path | None = None) -> Path:
    """The given Editor, UNITY_EDITOR, or else Unity Hub's nearest to the project's version."""
    usual, hub_settings, program, _ = _LAYOUTS[platform.system()]
    if named := given or os.environ.get("UNITY_EDITOR"):
        path = Path(named).expanduser()
        # It may be the program, or any folder from the version's down to it.
        parts = Path(program).parts
        for candidate in (path.joinpath(*parts[first:]) for first in range(len(parts) + 1)):
            if candidate.is_file():
                return candidate
        raise UserError(f"There is no Unity Editor at {path}.")

    roots = [Path(usual).expanduser()]
    moved = Path(hub_settings).expanduser() / "secondaryInstallPath.json"
    if moved.is_file() and (root := json.loads(moved.read_bytes() or '""')):
        roots.append(Path(root))
    version = project.editor_version
    series = version.rpartition(".")[0]
    editors = {
        folder.name: folder / program
        for root in roots
        for folder in root.glob(f"{series}.*")
        if (folder / program).is_file()
    }
    if not editors:
        raise UserError(
            f"No Unity Editor {series} was found in {' or '.join(map(str, roots))}. Install "
            f"{version} with Unity Hub, or give its program with --editor or UNITY_EDITOR. "
            "To train without Unity, use --env builds/Headless or `airhockey train`."
        )
    return editors.get(version) or editors[max(editors, key=_release)]


def build(project: Project, editor: Path, scenes: Sequence[str]) -> list[Path]:
    """Build a player for each scene, and return their programs."""
    log = project.builds / "build.log"
    method = ["-executeMethod", "AirHockey.Editor.Builds.FromCommandLine"]
    arguments = ["-quit", "-projectPath", str(project.path), *method]
    status, text = _run(editor, [*arguments, "-airhockeyScenes", ",".join(scenes)], log)
    pattern = _LAYOUTS[platform.system()][3]
    programs = [path for s in scenes for path in (project.builds / s).glob(pattern.format(s))]
    if status or len(programs) != len(scenes):
        trouble = dict.fromkeys(line.strip() for line in text.splitlines() if _TROUBLE.search(line))
        summary = f"Unity did not finish the build (exit status {status}). Its log is {log}."
        raise UserError("\n  ".join([summary, *list(trouble)[-5:]]))
    return programs


def self_test(project: Project, editor: Path) -> tuple[bool, list[str]]:
    """Build and run the SelfTest scene. Returns whether it passed, and what it said."""
    (program,) = build(project, editor, ["SelfTest"])
    log, result = project.builds / "self-test.log", project.builds / "self-test.txt"
    result.unlink(missing_ok=True)  # An earlier result must not pass for this one.
    try:
        status, text = _run(program, ["-airhockeyResult", str(result)], log, SELF_TEST_SECONDS)
    except subprocess.TimeoutExpired:
        raise UserError(f"The self-test did not end in {SELF_TEST_SECONDS} s. See {log}.") from None
    lines = _SELF_TEST_LINE.findall(text)
    if not lines:
        raise UserError(f"The self-test said nothing (exit status {status}). See {log}.")
    return status == 0 and lines[-1] == "passed", lines


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def _run(
    program: Path, arguments: list[str], log: Path, timeout: float | None = None
) -> tuple[int, str]:
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_bytes(b"")
    command = [str(program), "-batchmode", "-nographics", "-logFile", str(log), *arguments]
    # Unity says some things, such as that the project is open elsewhere, outside its log.
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=timeout, check=False
    )
    return done.returncode, log.read_text("utf-8", "replace") + done.stdout.decode(errors="replace")
