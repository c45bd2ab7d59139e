"""docs/tutorial.md, followed in order: its files are written and its commands are run.

Each command is the page's own, with the options below added at its end, where they overrule.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil

from airhockey.cli import main
from airhockey.runs import RunFolder
from airhockey.unity.project import Project
from tests.train.runs import scalars

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
SHORTER = {
    "train": "--max-steps 50000",
    "compare": "--max-steps 50000 --seeds 2 --scorings 1 --trials 20 --workers 1",
}
# These run until Ctrl-C. Port 0 is any that is free.
SERVERS = {"play": "--port 0 --no-browser", "tensorboard": "--port 0"}


def follow(line):
    """Run one line, and return the page that it serves, if any."""
    uv, run, program, *arguments = shlex.split(line)
    assert (uv, run) == ("uv", "run")
    command = arguments[0] if program == "airhockey" else program
    if command in SERVERS:
        return served_page(program, [*arguments, *SERVERS[command].split()])
    assert program == "airhockey"
    assert main([*arguments, *SHORTER.get(command, "").split()]) == 0, line
    return ""


def served_page(program, arguments):
    script = shutil.which(program, path=Path(sys.executable).parent)
    with subprocess.Popen(
        [script, *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as server:
        try:
            output = ""
            while not (link := re.search(r"http://(localhost|127\.0\.0\.1):\d+/", output)):
                output += (line := server.stdout.readline())
                assert line, output
            with build_opener(ProxyHandler({})).open(link[0], timeout=120) as page:
                return page.read().decode()
        finally:
            for child in psutil.Process(server.pid).children(recursive=True):
                child.kill()
            server.kill()


def test_the_tutorial_works_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "unity" / "Assets", "unity/Assets")  # The clone's own must not change.
    served = ""
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE):
        if language == "python":
            Path(re.match(r"# (\w+\.py)\n", text)[1]).write_text(text)
        elif language == "sh":
            served += "".join(map(follow, text.splitlines()))
        else:
            assert language == "text"

    assert "TensorBoard" in served and "play.js" in served
    paths = re.findall(r"`(results/[^`]+)`", PAGE)
    assert paths and [path for path in paths if not Path(path).exists()] == []
    curves = {run: scalars(RunFolder(Path("results", run))) for run in ("plain", "reward", "loss")}
    tags = set(re.findall(r"`([A-Z][a-z]+/[\w ]+)`", PAGE))
    assert tags - curves["plain"].keys() == {"Losses/smooth"}
    assert "Losses/smooth" in curves["loss"]
    costs = {run: curves[run]["Reward/action_change"][-1][1] for run in curves}
    assert costs["reward"] < 3 * costs["plain"] < 0

    project = Project(Path("unity"))
    assert project.model.read_bytes() == RunFolder(Path("results/smooth")).model.read_bytes()
    assert json.loads(project.model_card.read_bytes())["name"] == "results/smooth"
