"""The C# compiles, and its own tests pass."""

import re

import pytest

from airhockey.unity.generated import stale_files, sync
from tests.unity.dotnet import PROJECT, CompileError


def test_every_nunit_test_passes(dotnet):
    sources = "".join(path.read_text("utf-8") for path in (PROJECT.assets / "Tests").glob("*.cs"))
    written = len(re.findall(r"\[Test\]|\[TestCase\(", sources))
    assert len(re.findall("^passed ", dotnet.harness("nunit"), re.MULTILINE)) == written > 0


@pytest.mark.parametrize(
    ("folder", "line", "complaint"),
    [
        ("Core", "UnityEngine.Vector3 place;", "UnityEngine"),
        ("Runtime", "object Old(UnityEngine.Rigidbody body) => body.velocity;", "velocity"),
    ],
)
def test_what_an_assembly_may_not_use_does_not_compile(dotnet, copy, folder, line, complaint):
    (copy.assets / folder / "Planted.cs").write_text(f"class Planted {{ {line} }}")
    with pytest.raises(CompileError, match=complaint):
        dotnet.compile_asmdef(copy.assets / folder, output=copy.path)


def test_the_generated_csharp_is_current():
    assert list(stale_files(PROJECT)) == [], "Run `airhockey unity sync`."


def test_sync_rewrites_a_stale_file_and_nothing_else(copy):
    constants = copy.assets / "Core" / "Spec.cs"
    text = constants.read_text()
    constants.write_text(text.replace("HalfLength = 11", "HalfLength = 12"))
    assert sync(copy) == [constants]
    assert constants.read_text() == text
