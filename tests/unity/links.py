"""Checking that assets find each other and their scripts."""

from collections import Counter
from functools import cache

from tests.unity.asset_files import IMPORTED, PACKAGE_SCRIPTS, YAML_SUFFIXES, references

# Unity's own meshes, shaders and textures.
BUILT_IN = {"0000000000000000e000000000000000", "0000000000000000f000000000000000"}
BASE_FIELDS = {
    *("class", "m_ObjectHideFlags", "m_CorrespondingSourceObject", "m_PrefabInstance"),
    *("m_PrefabAsset", "m_GameObject", "m_Enabled", "m_EditorHideFlags", "m_Script", "m_Name"),
    "m_EditorClassIdentifier",
}
INFERENCE_ONLY = "2"
UNSET = {"fileID": "0"}


def meta_faults(assets):
    for path in [assets.project.assets, *assets.project.assets.rglob("[!.]*")]:
        if path.suffix != ".meta" and not assets.guids.get(path):
            yield f"{path.name} has no .meta with a GUID"
        elif path.suffix == ".meta" and not path.with_suffix("").exists():
            yield f"{path.name} has no asset"
    for guid, count in Counter(assets.guids.values()).items():
        if count > 1:
            yield f"{count} assets share the GUID {guid}"


def reference_faults(assets):
    @cache
    def ids_in(path):
        """None where an importer that we do not know makes the objects."""
        if path.suffix not in YAML_SUFFIXES:
            return {IMPORTED[path.suffix][0]} if path.suffix in IMPORTED else None
        ids = {document.file_id for document in assets.documents(path)}
        if path.suffix == ".prefab":
            ids |= {IMPORTED[".prefab"][0], *assets.objects(path)}
        return ids

    for path in assets.yaml_files():
        documents = assets.documents(path)
        if len({document.file_id for document in documents}) != len(documents):
            yield f"{path.name} uses a file id twice"
        for document in documents:
            if _is_from_another_package(document):
                continue
            for reference in references(document.fields):
                guid = reference.get("guid")
                if reference == UNSET or guid in BUILT_IN or guid in PACKAGE_SCRIPTS:
                    continue
                target = assets.paths.get(guid) if guid else path
                if target is None:
                    yield f"{path.name}: no asset has the GUID {guid}"
                elif ids_in(target) is not None and reference["fileID"] not in ids_in(target):
                    yield f"{path.name}: {target.name} has no object {reference['fileID']}"

    for scene in assets.settings("EditorBuildSettings")["m_Scenes"]:
        if assets.paths.get(scene["guid"]) != assets.project.path / scene["path"]:
            yield f"EditorBuildSettings: {scene['path']} does not have the GUID {scene['guid']}"


def script_faults(assets, layouts):
    """`layouts` holds each compiled script's fields. Every reference in one is required."""
    for path in assets.yaml_files():
        objects = assets.objects(path)

        def class_at(reference, objects=objects):
            if "guid" in reference:
                objects = assets.objects(assets.paths[reference["guid"]])
            return objects.get(reference["fileID"], {}).get("class", "unset")

        for fields in objects.values():
            if layout := layouts.get(fields["class"]):
                own = {name: value for name, value in fields.items() if name not in BASE_FIELDS}
                if own.get("m_BehaviorType") != INFERENCE_ONLY:  # The others can do without.
                    layout, own = _without("m_Model", layout), _without("m_Model", own)
                faults = _field_faults(layout, own, fields["class"], class_at)
                yield from (f"{path.name}: {fault}" for fault in faults)


def _is_from_another_package(document):
    """A component that a user added, such as a sensor. Unity notes its assembly beside its GUID."""
    assembly, _, name = document.fields.get("m_EditorClassIdentifier", "").partition("::")
    known = assembly.startswith("AirHockey") or name.split(".")[-1] in PACKAGE_SCRIPTS.values()
    return bool(name) and not known


def _without(name, mapping):
    return {key: value for key, value in mapping.items() if key != name}


def _field_faults(kind, value, place, class_at):
    if isinstance(kind, dict):
        # A later ML-Agents may save more fields, but never in place of those that we know.
        if not place.startswith(tuple(PACKAGE_SCRIPTS.values())) or kind.keys() - value.keys():
            yield from (f"{place} has no field {name}" for name in value.keys() - kind.keys())
        for name, inner in kind.items():
            if name in value or str(inner).startswith("&"):
                yield from _field_faults(inner, value.get(name, UNSET), f"{place}.{name}", class_at)
    elif isinstance(kind, list):
        for item in value if isinstance(value, list) else []:
            yield from _field_faults(kind[0], item, place, class_at)
    elif kind.startswith("&") and not class_at(value).endswith(kind[1:]):
        yield f"{place} should be a {kind[1:]}, but is {class_at(value)}"
