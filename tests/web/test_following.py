"""`airhockey play --watch RUN com`, while the run's files come and go."""

import asyncio
import os
import shutil
from functools import partial

import pytest

from airhockey.bench.web import served
from airhockey.players import load_player
from airhockey.report.curves import read_curves
from airhockey.runner.board import Board
from airhockey.runs import RunFolder
from airhockey.web import following
from airhockey.web.following import FollowedRun, is_run
from airhockey.web.play import PlaySession
from airhockey.web.roster import Roster
from airhockey.web.sites import play_site
from tests.players.models import write_model
from tests.web.browsers import PHONE
from tests.web.driving import FakePage


@pytest.fixture
def folder(tmp_path):
    return RunFolder.unused(tmp_path, "run")


@pytest.fixture
def run(folder, monkeypatch):
    monkeypatch.setattr(following, "_READING_SHARE", float("inf"))
    return FollowedRun(str(folder.path), read_curves)


def save(folder, step):
    write_model(folder.model, **{"airhockey.step": str(step)})


def log(folder, tag, values):
    board = Board(folder, 0)
    for number, value in enumerate(values, start=1):
        board.write(1000 * number, {tag: value})


def newest_step(run):
    return run.describe(run.newest(run.stand_in()))["step"]


def test_the_page_follows_a_run_from_before_its_first_model(folder, run, page, host):
    def next_serve():
        host.fire(10.9, 1.5, 10)
        page.expect_banner("oal")

    page.open(host.serve(play_site(load_player("idle"), [run, load_player("idle")])), PHONE)
    page.expect("#far-run", "Waiting for a model No curve yet")
    save(folder, 1000)
    log(folder, "Environment/Cumulative Reward", [-1, 0.5, 2])
    next_serve()
    page.expect("#far-run", "Step 1,000 Reward per episode: 2 2 -1 3K steps")
    assert page.read("#far-run polyline", "it.points.length") == 3
    sizes = "[...it.children].map((label) => parseFloat(getComputedStyle(label).fontSize))"
    assert min(page.read("#far-chart", sizes)) >= 12
    assert page.box("#rink .frame")["bottom"] <= page.box("#far-run")["top"]

    for spoil in (
        lambda: folder.model.write_bytes(folder.model.read_bytes()[:99]),
        lambda: folder.delete(folder.files_to_replace()),
    ):
        spoil()
        next_serve()
        page.expect_phase("playing")
        page.expect("#far-run", "Step 1,000")

    save(folder, 20)
    log(folder, "Evaluation/Points Won", [0.1, 0.25])
    host.fire(10.9, 1.5, 10, near_score=6)
    page.expect("#far-run", "Step 20 Points won against COM: 25%")
    assert host.sessions[-1].status()["game"] > 1


def test_the_command_follows_a_folder(folder, page):
    save(folder, 7)
    log(folder, "Environment/Cumulative Reward", [0, 1])
    with served("play", "idle", "--watch", "com", str(folder.path)) as (_, link):
        page.open(link)
        page.expect("#near-run", "Step 7 Reward per episode: 1")
        assert not page.visible("#far-run")


def test_a_model_changes_only_at_a_serve_and_a_stopped_run_plays_one_game(folder, run):
    async def watch():
        save(folder, 1)
        page = FakePage(partial(PlaySession, Roster([run])))
        await page.send("watch", far=run.name, near="striker")
        await page.until("playing")
        save(folder, 2)
        os.utime(folder.model, (0, 0))
        while page.status["phase"] == "playing":
            assert page.status["runs"]["far"]["step"] == 1
            await page.wait()
        await page.until("playing")
        assert page.session._match.far.sha256 == load_player(folder.path).sha256
        await page.until("over")
        await page.wait(500)
        assert (page.status["phase"], page.status["game"]) == ("over", 1)

    asyncio.run(watch())


def test_a_stock_trainers_numbered_models_are_followed(folder, run):
    whole = write_model(folder.numbered(500, ".onnx")).read_bytes()
    folder.numbered(1000, ".onnx").write_bytes(whole[:50])
    assert newest_step(run) == 500
    folder.numbered(1000, ".onnx").write_bytes(whole)
    assert newest_step(run) == 1000
    shutil.copy(folder.numbered(1000, ".onnx"), folder.model)
    assert newest_step(run) == 1000


def test_a_stock_run_that_is_started_again_is_followed_from_its_start(folder, run):
    for step in 500, 1000:
        os.utime(write_model(folder.numbered(step, ".onnx")), (step, step))
    assert newest_step(run) == 1000
    folder.numbered(1000, ".onnx").unlink()
    assert newest_step(run) == 1000
    folder.delete(folder.files_to_replace())
    write_model(folder.numbered(200, ".onnx"))
    assert newest_step(run) == 200


def test_no_part_of_a_model_or_of_a_log_breaks_anything(folder, run):
    save(folder, 5)
    log(folder, "Environment/Cumulative Reward", range(3))
    (events,) = folder.behavior.iterdir()
    for path in folder.model, events:
        whole = path.read_bytes()
        for size in [*range(0, len(whole), 7), len(whole)]:
            path.write_bytes(whole[:size])
            run.read_curve()
            assert newest_step(run) in (None, 5)
    shown = run.describe(run.newest(run.stand_in()))
    assert shown["step"] == 5 and shown["curve"]["points"] == [[1000, 0], [2000, 1], [3000, 2]]


def test_a_model_that_cannot_run_is_explained(folder, run):
    write_model(folder.model, output="other")
    assert "not a model of this game" in run.describe(run.newest(run.stand_in()))["problem"]


def test_a_long_curve_is_thinned(folder, run):
    log(folder, "Environment/Cumulative Reward", range(500))
    run.read_curve()
    points = run.describe(run.stand_in())["curve"]["points"]
    assert len(points) == following.CURVE_POINTS and points[-1][0] == 500_000


def test_which_folders_are_runs(folder, monkeypatch):
    monkeypatch.chdir(folder.path.parent)
    (folder.path.parent / "com").mkdir()
    names = folder.path.name, "./com", "com", ".", "missing"
    assert [is_run(name) for name in names] == [True, True, False, False, False]
