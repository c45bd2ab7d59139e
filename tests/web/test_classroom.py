"""`--classroom` between two network namespaces, which a veth pair joins to each other alone."""

import os
import subprocess
import sys
import uuid
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from airhockey.bench.web import served
from airhockey.study.store import StudyStore
from tests.web.conftest import need

TEACHER, PUPIL, PUPIL_LATER = "192.0.2.1", "192.0.2.2", "192.0.2.3"


def ip(*arguments):
    subprocess.run(["ip", *arguments], check=True)


@pytest.fixture
def machines():
    """How to run a command on the teacher's, and on the pupil's."""
    need("ip")
    if os.geteuid() != 0 and not os.environ.get("CI"):
        pytest.skip("making network namespaces needs root")
    names = [f"airhockey-{uuid.uuid4().hex[:8]}" for _ in range(2)]
    with ExitStack() as cleanup:
        for name in names:
            ip("netns", "add", name)
            cleanup.callback(ip, "netns", "delete", name)
        peer = "peer", "name", "wifi", "netns", names[1]
        ip("-n", names[0], "link", "add", "name", "wifi", "type", "veth", *peer)
        for name, address in zip(names, (TEACHER, PUPIL), strict=True):
            ip("-n", name, "address", "add", f"{address}/24", "dev", "wifi")
            for device in "lo", "wifi":
                ip("-n", name, "link", "set", device, "up")
        yield [("ip", "netns", "exec", name) for name in names]


def test_a_pupil_on_another_machine_takes_part_and_changes_address(
    has_chromium, machines, tmp_path
):
    teacher, pupil = machines
    database = tmp_path / "study.sqlite"
    study = "study", "idle", "--database", str(database), "--classroom", "--practice", "0"
    with (
        served(*study, under=teacher) as (_, link),
        served("play", "idle", under=teacher) as (_, private),
    ):
        assert urlsplit(link).hostname == TEACHER
        arguments = link, str(urlsplit(private).port), PUPIL_LATER
        command = *pupil, sys.executable, "-m", "tests.web.pupil", *arguments
        subprocess.run(command, check=True, cwd=Path(__file__).parents[2])
    (participant,) = StudyStore(database).participants()
    assert participant.name == "Zoë" and participant.interruptions >= 1
