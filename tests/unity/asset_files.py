"""Reading Unity's YAML files, with every value left as text."""

import pickle
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

import yaml

YAML_SUFFIXES = {".prefab", ".unity", ".mat", ".physicMaterial", ".asset"}
# The objects that importers make from other files: the file id, and the class.
IMPORTED = {
    ".cs": ("11500000", "MonoScript"),
    ".json": ("4900000", "TextAsset"),
    ".onnx": ("5022602860645237092", "ModelAsset"),
    ".png": ("2800000", "Texture2D"),
    ".prefab": ("100100000", "Prefab"),
}
PACKAGE_SCRIPTS = {
    "5d1c4e0b1822b495aa52bc52839ecb30": "BehaviorParameters",
    "3a5c9d521e5ef4759a8246a07d52221e": "DecisionRequester",
}
_HEADER = re.compile(r"^--- !u!(\d+) &(-?\d+)( stripped)?\s*$", re.MULTILINE)


@dataclass
class Document:
    class_id: int
    file_id: str
    stripped: bool  # it only stands for an object inside a prefab instance
    name: str
    fields: dict


@lru_cache(maxsize=64)
def parse(text):
    parts = _HEADER.split(text)[1:]
    documents = []
    for first in range(0, len(parts), 4):
        class_id, file_id, stripped, body = parts[first : first + 4]
        ((name, fields),) = yaml.load(body, yaml.CBaseLoader).items()
        documents.append(Document(int(class_id), file_id, bool(stripped), name, fields))
    return documents


def references(value):
    """Every `{fileID: ...}` inside a value."""
    if isinstance(value, dict) and "fileID" in value:
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from references(inner)


class Assets:
    def __init__(self, project):
        self.project = project
        self.prefab = project.assets / "Prefabs" / "AirHockey.prefab"

    @cached_property
    def guids(self):
        """Of each asset that has a .meta, by path."""
        found = {}
        for meta in (self.project.path / "Assets").rglob("*.meta"):
            guid = re.search(r"^guid: ([0-9a-f]{32})\s*$", meta.read_text("utf-8"), re.MULTILINE)
            found[meta.with_suffix("")] = guid and guid[1]
        return found

    @cached_property
    def paths(self):
        return {guid: path for path, guid in self.guids.items() if path.exists()}

    def yaml_files(self):
        """Only ours: what users keep elsewhere under Assets is their own affair."""
        return sorted(p for p in self.project.assets.rglob("*") if p.suffix in YAML_SUFFIXES)

    def documents(self, path):
        return parse(path.read_text("utf-8"))

    def settings(self, name):
        return self.documents(self.project.path / "ProjectSettings" / f"{name}.asset")[0].fields

    def class_of(self, document):
        """A script's name in place of MonoBehaviour, if it is known."""
        guid = document.fields.get("m_Script", {}).get("guid")
        if guid in self.paths:
            return self.paths[guid].stem
        return PACKAGE_SCRIPTS.get(guid, document.name)

    def objects(self, path):
        """A file's objects by id, each with its "class", and with prefab instances filled in."""
        if path.suffix not in YAML_SUFFIXES:
            file_id, name = IMPORTED.get(path.suffix, ("", ""))
            text = path.read_text("utf-8") if name == "TextAsset" else ""
            fields = {"m_Name": path.stem, "AssetPath": str(path), "m_Script": text}
            return {file_id: {"class": name, **fields}}
        documents = pickle.loads(pickle.dumps(self.documents(path)))  # a fast deep copy
        aliases = {
            d.file_id: _inner_id(
                d.fields["m_PrefabInstance"]["fileID"], d.fields["m_CorrespondingSourceObject"]
            )
            for d in documents
            if d.stripped
        }
        for reference in references([document.fields for document in documents]):
            if "guid" not in reference:
                reference["fileID"] = aliases.get(reference["fileID"], reference["fileID"])
        objects = {}
        for document in documents:
            if document.name == "PrefabInstance":
                objects |= self._instance(document)
            elif not document.stripped:
                objects[document.file_id] = {"class": self.class_of(document), **document.fields}
        return objects

    def _instance(self, instance):
        source = self.objects(self.paths[instance.fields["m_SourcePrefab"]["guid"]])
        changes = instance.fields["m_Modification"]
        for reference in references(list(source.values())):
            if "guid" not in reference and reference["fileID"] != "0":
                reference["fileID"] = _inner_id(instance.file_id, reference)
        for fields in source.values():
            if fields.get("m_Father") == {"fileID": "0"}:
                fields["m_Father"] = changes["m_TransformParent"]
        for change in changes["m_Modifications"]:
            # Unity keeps changes to objects that are gone. Those inside arrays are not followed.
            owner = source.get(change["target"]["fileID"])
            *outer, last = change["propertyPath"].split(".")
            if owner is not None and "Array" not in outer:
                for name in outer:
                    owner = owner.setdefault(name, {})
                is_reference = isinstance(owner.get(last), dict)
                owner[last] = change["objectReference" if is_reference else "value"]
        return {_inner_id(instance.file_id, {"fileID": id_}): f for id_, f in source.items()}


def _inner_id(instance, reference):
    """Unity's rule for the id that a prefab's object has in a file that holds an instance."""
    return str((int(instance) ^ int(reference["fileID"])) & (2**63 - 1))
