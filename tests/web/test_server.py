"""The guards, against a real server on loopback."""

import json
import signal
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from airhockey.bench.web import served
from airhockey.cli import main
from airhockey.web.server import MAX_CONNECTIONS
from tests.web.driving import OPPONENTS

WATCH = json.dumps({"type": "watch", "far": "com", "near": "idle"})
BROKEN = f"{OPPONENTS}:Broken"


@pytest.fixture(scope="module")
def server():
    with served("play", BROKEN) as (process, link):
        yield psutil.Process(process.pid), link


@pytest.fixture
def link(server):
    return server[1]


def get(link, path="", **headers):
    address = urlsplit(link)
    with closing(HTTPConnection(address.netloc, timeout=60)) as connection:
        connection.request("GET", address.path + path, headers=headers)
        return connection.getresponse().status


def table(link, **options):
    address = link.replace("http", "ws", 1) + "table"
    return connect(address, proxy=None, open_timeout=60, max_queue=None, **options)


def receive(socket, kind):
    while (message := json.loads(socket.recv(60)))["type"] != kind:
        if message["type"] == "frame":
            socket.send(json.dumps({"type": "drawn", "tick": message["tick"]}))
    return message


def test_it_listens_on_loopback_alone(server):
    listening = [each for each in server[0].net_connections() if each.status == "LISTEN"]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the process's memory map")
def test_it_has_not_loaded_torch(server):
    libraries = " ".join(part.path for part in server[0].memory_maps())
    assert "numba" in libraries and "libtorch" not in libraries


def test_other_host_names_are_refused(link):
    port = urlsplit(link).port
    assert get(link) == get(link, Host=f"localhost:{port}") == 200
    for host in f"elsewhere.test:{port}", "localhost.elsewhere.test", "[", "":
        assert get(link, Host=host) == get(link, "static/page.css", Host=host) == 403


def test_other_origins_are_refused(link):
    with table(link, origin=link.rstrip("/")) as socket:
        assert receive(socket, "status")["phase"] == "menu"
    for origin in "http://elsewhere.test", "http://127.0.0.1:1", "null":
        assert get(link, Origin=origin) == 403
        with pytest.raises(InvalidStatus, match="403"):
            table(link, origin=origin)


def test_only_the_pages_files_are_served(link):
    assert get(link, "static/play.js") == 200
    assert get(link, "static/../server.py") == get(link, "server.py") == 404


@pytest.mark.parametrize(
    ("messages", "code"),
    [
        (["not json"], 1008),
        ([b"\x00\x01"], 1008),
        (["[" * 4000], 1008),
        (['{"type": "pointer", "x": NaN, "y": 0}'], 1008),
        (['{"type": "pointer", "x": 1e300, "y": 0}'], 1008),
        (['{"type": "pointer", "x": "1", "y": 0}'], 1008),
        (['{"type": "drawn", "tick": 1000000}'], 1008),
        (['{"type": "play", "opponent": "idle", "level": "none"}'], 1008),
        ([json.dumps({"type": "watch", "far": "com", "near": f"{OPPONENTS}:OwnGoals"})], 1008),
        (['{"type": "join", "name": "x", "scripted": true}'], 1008),
        ([" " * 5000], 1009),
        (['{"type": "pointer", "x": 1, "y": 0}'] * 50_000, 1008),
        ([WATCH] * 5000, 1008),
    ],
    ids=lambda value: None if isinstance(value, int) else str(value[0][:40]),
)
def test_bad_messages_drop_that_connection_alone(link, messages, code):
    with table(link) as bystander, table(link) as socket:
        bystander.send(WATCH)
        with pytest.raises(ConnectionClosed) as dropped:
            for message in messages:
                socket.send(message)
            receive(socket, "never")
        assert dropped.value.rcvd.code == code
        bystander.send(json.dumps({"type": "pause"}))
        while not receive(bystander, "status").get("paused"):
            pass


def test_a_failing_player_is_reported_to_its_page(link):
    with table(link) as socket:
        socket.send(json.dumps({"type": "watch", "far": "com", "near": BROKEN}))
        assert "NaN" in receive(socket, "error")["message"]


def test_connections_are_limited(link):
    with ExitStack() as stack, pytest.raises(ConnectionClosed, match="Every table is taken"):
        for _ in range(MAX_CONNECTIONS + 1):
            receive(stack.enter_context(table(link)), "status")


def test_a_busy_port_gets_a_clear_message(link, tmp_path, capsys):
    port, database = str(urlsplit(link).port), tmp_path / "study.sqlite"
    assert main(["study", "idle", "--port", port, "--database", str(database)]) == 2
    assert f"Port {port} is in use" in capsys.readouterr().err
    assert not database.exists()


def test_a_classroom_needs_the_token_and_a_study_keeps_it(tmp_path):
    database = tmp_path / "study.sqlite"
    options = "--database", str(database), "--classroom", "--host", "127.0.0.1"
    with served("study", "idle", *options) as (process, link):
        token = urlsplit(link).path.strip("/")
        assert len(token) >= 16 and database.with_suffix(".token").read_text() == token
        assert get(link) == get(link, "static/study.js") == 200
        assert get(link, Host="elsewhere.test") == 403
        for wrong in link.replace(f"{token}/", ""), link.replace(token, token[:-1] + "%C3%A9"):
            assert get(wrong) == get(wrong, "static/study.js") == 403
            with pytest.raises(InvalidStatus, match="403"):
                table(wrong)
        with table(link) as socket:
            assert receive(socket, "status")["phase"] == "name"
            if sys.platform != "win32":
                process.send_signal(signal.SIGINT)
                assert process.wait(60) == 0
    with served("study", "idle", *options) as (_, link):
        assert token in link


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["play", "idle", "--host", "127.0.0.1"], "--host needs --classroom"),
        (["play", "none"], "has no mallet"),
        (["play", "idle", "--watch", "com", "keper"], "Did you mean 'keeper'"),
        (["play", "idle", "--watch", "results/no-such-run", "com"], "no file results"),
        (["play", "idle", "--watch", str(Path(__file__).parent), "com"], "AirHockey.onnx"),
        (["study", "--database", "study.csv"], "must end in .sqlite"),
    ],
)
def test_bad_arguments(arguments, message, capsys):
    assert main(arguments) == 2
    assert message in capsys.readouterr().err
