import psutil
import pytest

from airhockey.bench import compare
from airhockey.compare.machine import usable_cores


@pytest.mark.skipif(
    usable_cores() < 2 or not hasattr(psutil.Process, "cpu_affinity"), reason="needs two cores"
)
def test_the_command_gets_one_core_and_then_two(monkeypatch):
    given, before = [], psutil.Process().cpu_affinity()

    def note(command, **options):
        given.append((command[command.index("--workers") + 1], usable_cores()))

    monkeypatch.setattr(compare.subprocess, "run", note)
    compare.run(quick=True)
    assert given == [("1", 1), ("2", 2)]
    assert psutil.Process().cpu_affinity() == before
