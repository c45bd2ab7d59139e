"""Changing the files of a copy of the project."""

import re

PREFAB = "Assets/AirHockey/Prefabs/AirHockey.prefab"
PHYSICS = "ProjectSettings/DynamicsManager.asset"


def edit(project, file, pattern, replacement):
    path = project.path / file
    text, count = re.subn(pattern, replacement, path.read_text("utf-8"))
    assert count, f"{pattern} is not in {file}"
    path.write_text(text, "utf-8")
