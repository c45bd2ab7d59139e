import os
import shutil

import pytest
from filelock import FileLock

from airhockey.unity.project import Project
from tests.unity.dotnet import PROJECT, Dotnet


@pytest.fixture(scope="session")
def dotnet(tmp_path_factory):
    """The compiled C#, which xdist's workers share."""
    base = tmp_path_factory.getbasetemp()
    output = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "dotnet"
    output.mkdir(exist_ok=True)
    tools = Dotnet(output)
    with FileLock(output / "lock"):
        if not (output / "Harness.runtimeconfig.json").exists():
            tools.build()
    return tools


@pytest.fixture
def copy(tmp_path):
    """A copy of the Unity project, to spoil."""
    for folder in "Assets/AirHockey", "ProjectSettings":
        shutil.copytree(PROJECT.path / folder, tmp_path / "unity" / folder)
    shutil.copy(PROJECT.path / "Assets" / "AirHockey.meta", tmp_path / "unity" / "Assets")
    return Project(tmp_path / "unity")
