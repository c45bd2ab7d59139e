"""Checking assets against the Editor's own type trees, which UnityPy carries."""

from tpk_ar import UnityVersion
from UnityPy.helpers.Tpk import get_typetree

# An object keeps an older Editor's layout until it is saved again, and Unity reads both.
OLDEST_LAYOUT = "2022.3.0f1"
SETTINGS = ("Dynamics", "Time", "Tag")
# The Editor does not write these.
UNWRITTEN = {"m_RootGameObject", "m_IndirectSpecularColor"}

_WHOLE = {"bool", "int", "unsigned int", "UInt8", "UInt16", "SInt16", "SInt64", "UInt64"}
_OWN_TEXT_FORM = {"string", "GUID", "Hash128", "map", "ColorRGBA"}
_MONO_BEHAVIOUR = 114


def schema_faults(assets):
    settings = assets.project.path / "ProjectSettings"
    names = [f"{name}Manager" for name in SETTINGS]
    names += ["EditorBuildSettings", "EditorSettings", "ProjectSettings"]
    for path in [*assets.yaml_files(), *(settings / f"{name}.asset" for name in names)]:
        documents = assets.documents(path)
        if not documents:
            yield f"{path.name} holds no objects"
        for document in documents:
            # Settings name only what differs from Unity's defaults.
            checker = _Checker(complete=path.parent != settings and not document.stripped)
            faults = checker.check(document, assets.project.editor_version)
            yield from (f"{path.name}: {fault}" for fault in faults)


class _Checker:
    def __init__(self, complete):
        self._complete = complete
        self._trees = get_typetree()

    def check(self, document, version):
        """The faults against the Editor's layout, unless the object fits an older one."""
        history = self._trees.ClassInformation.get(document.class_id)
        if history is None:
            return [f"there is no class {document.class_id}"]
        oldest, newest = UnityVersion.from_str(OLDEST_LAYOUT), UnityVersion.from_str(version)
        changes = [since for since, _ in history if oldest < since < newest]
        first = None
        for since in [newest, *reversed(changes), oldest]:
            faults = list(self._check_class(document, history.getVersionedClass(since)))
            if not faults:
                return []
            first = first or faults
        return first

    def _check_class(self, document, layout):
        name = layout and self._trees.StringBuffer[layout.Name]
        if name != document.name:
            yield f"class {document.class_id} is {name}, not {document.name}"
        elif not document.stripped:
            node = self._trees.NodeBuffer[layout.EditorRootNode]
            open_ended = document.class_id == _MONO_BEHAVIOUR
            yield from self._check_value(node, document.fields, name, open_ended)

    def _check_value(self, node, value, place, open_ended=False):
        words, nodes = self._trees.StringBuffer, self._trees.NodeBuffer
        kind = words[node.TypeName]
        members = {words[nodes[index].Name]: nodes[index] for index in node.SubNodes}
        if kind in _WHOLE or kind in ("float", "double"):
            try:
                (int if kind in _WHOLE else float)(value)
            except (TypeError, ValueError):
                yield f"{place} is not a {kind}"
        elif kind.startswith("PPtr"):
            if "fileID" not in value:
                yield f"{place} is not a reference"
        elif kind in _OWN_TEXT_FORM:
            return
        elif list(members) == ["Array"]:
            # An array of numbers is one hexadecimal string.
            for item in value if isinstance(value, list) else []:
                yield from self._check_value(nodes[members["Array"].SubNodes[1]], item, place)
        elif not isinstance(value, dict):
            yield f"{place} is not a {kind}"
        else:
            if int(value.get("serializedVersion", 1)) != node.Version:
                yield f"{place} should have serializedVersion {node.Version}"
            if not open_ended:
                unknown = value.keys() - members.keys() - {"serializedVersion"}
                yield from (f"{place}.{name} is unknown" for name in unknown)
            for name, member in members.items():
                if name in value:
                    yield from self._check_value(member, value[name], f"{place}.{name}")
                elif self._complete and name not in UNWRITTEN:
                    yield f"{place}.{name} is missing"
