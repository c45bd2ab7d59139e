"""What the wheel carries and declares, and what other systems do differently."""

import ast
import io
import subprocess
import sys
from importlib.metadata import PathDistribution, packages_distributions
from pathlib import Path
from zipfile import Path as ZipPath
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from airhockey import files
from airhockey.cli import main
from airhockey.compiling import compiled
from tests.players.models import write_model

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "python" / "airhockey"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    [path] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path_factory.mktemp("dist")))
    with ZipFile(path) as archive:
        yield archive


@pytest.fixture(scope="module")
def requirements(wheel):
    [info] = [path for path in ZipPath(wheel).iterdir() if path.name.endswith(".dist-info")]
    return [Requirement(line) for line in PathDistribution(info).requires]


def imported_modules():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def test_the_wheel_carries_the_whole_package_and_the_configs(wheel):
    own = [path for path in PACKAGE.rglob("*.*") if "__pycache__" not in path.parts]
    expected = {path.relative_to(PACKAGE).as_posix() for path in own}
    expected |= {f"trainer_configs/{path.name}" for path in (ROOT / "trainer_configs").iterdir()}
    expected.add("airhockey_command/__init__.py")
    carried = [name for name in wheel.namelist() if ".dist-info/" not in name]
    assert {name.removeprefix("airhockey/") for name in carried} == expected
    assert {"models/champion.onnx", "trainer_configs/default.yaml"} <= expected


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has every extra installed")
def test_what_is_imported_is_declared_and_what_is_declared_is_used(requirements):
    foreign = set(imported_modules()) - sys.stdlib_module_names - {"airhockey", "airhockey_command"}
    owners = packages_distributions() | {"attr": ["attrs"]}  # Python 3.10 misses this one.
    used = {canonicalize_name(owners.get(module, [module])[0]) for module in foreign}
    declared = {canonicalize_name(requirement.name) for requirement in requirements}
    # mlagents pins the first to its own version, and SBX is timed only where it is present.
    assert used - declared <= {"mlagents-envs", "sbx", "jax"}
    assert declared - used <= {"psycopg2-binary", "setuptools"}  # Our dependencies import these.


@pytest.mark.parametrize(("python", "expected"), [("3.10", ["1.1.0"]), ("3.11", []), ("3.15", [])])
def test_the_extra_never_settles_for_an_old_mlagents(requirements, python, expected):
    asking = {"extra": "mlagents", "python_version": python}
    [wanted] = [r for r in requirements if r.name == "mlagents" and r.marker.evaluate(asking)]
    assert list(wanted.specifier.filter(["0.28.0", "1.0.0", "1.1.0"])) == expected


def test_the_commands_help_needs_none_of_the_package(wheel):
    [entries] = [name for name in wheel.namelist() if name.endswith("entry_points.txt")]
    assert b"airhockey = airhockey_command:main" in wheel.read(entries)

    def run(*words):
        code = "import sys, airhockey_command; sys.exit(airhockey_command.main())"
        command = [sys.executable, "-X", "importtime", "-c", code, *words]
        return subprocess.run(command, capture_output=True, text=True, check=True)

    overview, train = run("--help"), run("train", "--help")
    assert "tournament" in overview.stdout and "numpy" not in overview.stderr
    assert "--resume" in train.stdout and "torch" not in train.stderr


def test_a_function_compiles_where_no_cache_can_be_kept():
    double = compiled(eval("lambda x: 2 * x"))  # It has no file, so Numba finds no folder either.
    assert double(21) == 42 and double.signatures


def refuse_replacing(monkeypatch, times):
    """As Windows does while another program has the file open."""
    replace, refusals = Path.replace, iter([True] * times)

    def refusing(source, target):
        if next(refusals, False):
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr(files, "_PAUSE_SECONDS", 0)


def test_writing_waits_for_an_open_file_but_not_for_ever(tmp_path, monkeypatch):
    refuse_replacing(monkeypatch, 3)
    files.write_atomically(tmp_path / "model", b"first")
    refuse_replacing(monkeypatch, 1000)
    with pytest.raises(PermissionError):
        files.write_atomically(tmp_path / "model", b"second")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"first"]


def test_a_name_outside_the_encoding_of_the_output_is_escaped(tmp_path, monkeypatch):
    write_model(tmp_path / "하키.onnx")
    monkeypatch.chdir(tmp_path)
    output = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", output)
    assert main(["eval", "하키.onnx", "--opponent", "com", "--trials", "1"]) == 0
    assert rb"\ud558\ud0a4.onnx" in output.buffer.getvalue()
