"""Where the Unity project and its parts are."""

import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from airhockey.errors import UserError
from airhockey.spec import BEHAVIOR_NAME


@dataclass(frozen=True)
class Project:
    path: Path

    @classmethod
    def find(cls, path: Path | None = None) -> "Project":
        """The given project, or that of the checkout that we are in or were installed from."""
        here = Path.cwd()
        nearby = [folder / "unity" for folder in (here, *here.parents, Path(__file__).parents[3])]
        for candidate in [path] if path else nearby:
            project = cls(candidate.expanduser().resolve())
            if project.assets.is_dir():
                return project
        raise UserError(
            f"{path} is not the air hockey Unity project: it has no Assets/AirHockey."
            if path
            else "The Unity project is the folder unity/ in a clone of the repository, and is not "
            "in the Python package. Run this inside a clone, or give --project."
        )

    @property
    def assets(self) -> Path:
        return self.path / "Assets" / "AirHockey"

    @property
    def model(self) -> Path:
        return self.assets / "Models" / f"{BEHAVIOR_NAME}.onnx"

    @property
    def model_card(self) -> Path:
        return self.model.with_suffix(".json")

    @property
    def observation_sizes(self) -> set[int]:
        """Those of the prefab's agents."""
        prefab = (self.assets / "Prefabs" / "AirHockey.prefab").read_bytes()
        return set(map(int, re.findall(rb"VectorObservationSize: (\d+)", prefab)))

    @property
    def builds(self) -> Path:
        return self.path.parent / "builds"

    @property
    def editor_version(self) -> str:
        file = self.path / "ProjectSettings" / "ProjectVersion.txt"
        return yaml.safe_load(file.read_bytes())["m_EditorVersion"]
