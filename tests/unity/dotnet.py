"""Compiling the project's C# without Unity or NuGet, and running the harness."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from airhockey.unity.project import Project

PROJECT = Project(Path(__file__).resolve().parents[2] / "unity")
CHECKS = PROJECT.path / "Checks"
DEBIAN_NUNIT = "/usr/lib/cli/nunit.framework-2.6.3/nunit.framework.dll"

# The declared assemblies, each with those that it needs.
API = {
    "UnityEngine": [],
    "UnityEditor": ["UnityEngine"],
    "Unity.InferenceEngine": ["UnityEngine"],
    "Unity.ML-Agents": ["UnityEngine", "Unity.InferenceEngine"],
}
TEST_RUNNERS = {"UnityEngine.TestRunner", "UnityEditor.TestRunner"}
ENVIRONMENT = os.environ | {
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_TieredPGO": "0",
    "DOTNET_gcServer": "0",
}


class CompileError(Exception):
    pass


class Dotnet:
    def __init__(self, output):
        self.output = output
        program = shutil.which("dotnet", path=os.environ.get("DOTNET_ROOT")) or shutil.which(
            "dotnet"
        )
        self.root = Path(program or "missing").resolve().parent
        self.nunit = Path(os.environ.get("NUNIT_DLL", DEBIAN_NUNIT))
        if not program or not self._newest("sdk/*/Roslyn") or not self.nunit.is_file():
            reason = (
                "The C# checks need the .NET SDK, through DOTNET_ROOT or PATH, and NUnit 2.6, from "
                "Debian's libnunit-framework2.6.3-cil or NUNIT_DLL. See docs/unity.md."
            )
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        self.program = program

    def build(self):
        """Each assembly sees only what its .asmdef gives it, as in Unity."""
        shutil.copy(self.nunit, self.output / "nunit.framework.dll")
        for name, references in API.items():
            self.compile(name, (CHECKS / "Api" / name).glob("*.cs"), references)
        for folder in "Core", "Runtime", "Editor", "Tests":
            self.compile_asmdef(PROJECT.assets / folder)

        framework = self._newest("packs/Microsoft.NETCore.App.Ref/*/ref/net*")
        libraries = [path.stem for path in self.output.glob("*.dll")]
        sources = (CHECKS / "Harness").glob("*.cs")
        self.compile("Harness", sources, libraries, framework=framework.glob("*.dll"), kind="exe")
        runtime = {"name": "Microsoft.NETCore.App", "version": framework.name[3:] + ".0"}
        settings = json.dumps({"runtimeOptions": {"framework": runtime}})
        (self.output / "Harness.runtimeconfig.json").write_text(settings)

    def compile_asmdef(self, folder, output=None):
        (file,) = folder.glob("*.asmdef")
        asmdef = json.loads(file.read_bytes())
        references = [name for name in asmdef["references"] if name not in TEST_RUNNERS]
        references += [Path(name).stem for name in asmdef.get("precompiledReferences", [])]
        if not asmdef.get("noEngineReferences"):
            references.append("UnityEngine")
        if asmdef.get("includePlatforms") == ["Editor"]:
            references.append("UnityEditor")
        self.compile(asmdef["name"], folder.rglob("*.cs"), references, output=output)

    def compile(self, name, sources, references, *, framework=None, kind="library", output=None):
        """C# 9 against .NET Standard 2.0, which is a little stricter than Unity."""
        standard = self._newest("sdk/*/ref")
        framework = framework or [standard / "netstandard.dll", standard / "mscorlib.dll"]
        libraries = [*framework, *(self.output / f"{library}.dll" for library in references)]
        target = (output or self.output) / f"{name}.dll"
        # Serialized fields are never assigned in code (649), and Unity does not warn of that.
        options = ["-nologo", "-nostdlib", "-langversion:9.0", "-warnaserror", "-nowarn:649,169"]
        options += ["-optimize", f"-target:{kind}", f'-out:"{target}"']
        options += [f'-r:"{path}"' for path in libraries] + [f'"{path}"' for path in sources]
        target.with_suffix(".rsp").write_text("\n".join(options), "utf-8")
        compiler = self._newest("sdk/*/Roslyn/bincore/csc.dll")
        done = self._run([self.program, compiler, "-noconfig", f"@{target.with_suffix('.rsp')}"])
        if done.returncode:
            raise CompileError(done.stdout + done.stderr)

    def command(self, *arguments):
        return [self.program, str(self.output / "Harness.dll"), *map(str, arguments)]

    def harness(self, *arguments):
        done = self._run(self.command(*arguments))
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def _newest(self, pattern):
        def version(path):
            return [int(number) for number in re.findall(r"\d+", str(path))]

        return max(self.root.glob(pattern), key=version, default=None)

    def _run(self, command):
        return subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT, check=False)
