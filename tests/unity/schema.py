"""Checking assets against the Editor's own type trees, which UnityPy carries.

This is to catch slips in files written by hand. What a real Editor has saved must pass, also one
that is later than any that UnityPy knows, and that has fields of its own.
"""

from difflib import get_close_matches

from tpk_ar import UnityVersion
from UnityPy.helpers.Tpk import get_typetree

# An object keeps an older Editor's layout until it is saved again, and Unity reads both.
OLDEST_LAYOUT = "2022.3.0f1"
# The Editor whose layouts the files were written in.
WRITTEN_FOR = "6000.3.5f2"
SETTINGS = ("Dynamics", "Time", "Tag")
# The Editor does not write these.
UNWRITTEN = {"m_RootGameObject", "m_IndirectSpecularColor"}

_WHOLE = {"bool", "int", "unsigned int", "UInt8", "UInt16", "SInt16", "SInt64", "UInt64"}
_OWN_TEXT_FORM = {"string", "GUID", "Hash128", "map", "ColorRGBA"}
_MONO_BEHAVIOUR = 114
_MISSPELT = 0.85  # how alike an unknown name and an absent one must be


def schema_faults(assets):
    settings = assets.project.path / "ProjectSettings"
    names = [f"{name}Manager" for name in SETTINGS]
    names += ["EditorBuildSettings", "EditorSettings", "ProjectSettings"]
    upgraded = assets.project.editor_version != WRITTEN_FOR
    for path in [*assets.yaml_files(), *(settings / f"{name}.asset" for name in names)]:
        documents = assets.documents(path)
        if not documents:
            yield f"{path.name} holds no objects"
        checker = _Checker(is_settings=path.parent == settings, upgraded=upgraded)
        for document in documents:
            yield from (f"{path.name}: {fault}" for fault in checker.check(document))


class _Checker:
    def __init__(self, is_settings, upgraded):
        self._is_settings, self._upgraded = is_settings, upgraded
        self._trees = get_typetree()

    def check(self, document):
        """The faults against the layout of WRITTEN_FOR, unless the object fits another one."""
        history = self._trees.ClassInformation.get(document.class_id)
        if history is None:
            return [f"there is no class {document.class_id}"]
        oldest, ours = map(UnityVersion.from_str, (OLDEST_LAYOUT, WRITTEN_FOR))
        faults = list(self._check_class(document, history.getVersionedClass(ours)))
        if not faults:
            return []
        layouts = [history.getVersionedClass(oldest)]
        layouts += [layout for since, layout in history if since > oldest]
        roots = [self._trees.NodeBuffer[layout.EditorRootNode] for layout in layouts if layout]
        version = int(document.fields.get("serializedVersion", 1))
        if self._upgraded and all(version > root.Version for root in roots):
            return []  # A later Editor has saved it in a layout that is not known here.
        fits = any(not list(self._check_class(document, layout)) for layout in layouts)
        return [] if fits else faults

    def _check_class(self, document, layout):
        name = layout and self._trees.StringBuffer[layout.Name]
        if name != document.name:
            yield f"class {document.class_id} is {name}, not {document.name}"
        elif not document.stripped:
            node = self._trees.NodeBuffer[layout.EditorRootNode]
            open_ended = document.class_id == _MONO_BEHAVIOUR
            yield from self._check_members(node, document.fields, name, open_ended)

    def _members(self, node):
        nodes = self._trees.NodeBuffer
        return {self._trees.StringBuffer[nodes[i].Name]: nodes[i] for i in node.SubNodes}

    def _check_value(self, node, value, place):
        kind, members = self._trees.StringBuffer[node.TypeName], self._members(node)
        if kind in _WHOLE or kind in ("float", "double"):
            try:
                (int if kind in _WHOLE else float)(value)
            except (TypeError, ValueError):
                yield f"{place} is not a {kind}"
        # The Editor gives many of the settings' structures a text form of their own.
        elif kind in _OWN_TEXT_FORM or self._is_settings:
            return
        elif kind.startswith("PPtr"):
            if "fileID" not in value:
                yield f"{place} is not a reference"
        elif list(members) == ["Array"]:
            # An array of numbers is one hexadecimal string.
            element = self._trees.NodeBuffer[members["Array"].SubNodes[1]]
            for item in value if isinstance(value, list) else []:
                yield from self._check_value(element, item, place)
        elif not isinstance(value, dict):
            yield f"{place} is not a {kind}"
        else:
            yield from self._check_members(node, value, place)

    def _check_members(self, node, value, place, open_ended=False):
        version, members = int(value.get("serializedVersion", 1)), self._members(node)
        if version != node.Version:
            yield f"{place} should have serializedVersion {node.Version}"
        absent = members.keys() - value.keys() - UNWRITTEN
        # Settings name only what differs from Unity's defaults.
        if not self._is_settings:
            yield from (f"{place}.{name} is missing" for name in absent)
        for name in value.keys() - {"serializedVersion"}:
            if name in members:
                yield from self._check_value(members[name], value[name], f"{place}.{name}")
            elif not open_ended and (meant := get_close_matches(name, absent, 1, _MISSPELT)):
                yield f"{place}.{name} is unknown: is it {meant[0]}?"
