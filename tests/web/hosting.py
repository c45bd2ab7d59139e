"""The real server in a thread, where a test can set up a table, and a network that can fail."""

import asyncio
import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import replace

from airhockey.web import server
from airhockey.web.access import LOOPBACK, Access
from tests.web.browsers import PATIENCE, wait_for


class Host:
    """Serves one site at a time, always on the same port."""

    def __init__(self):
        self.port, self.sessions, self._server = 0, [], None

    def serve(self, site, token=""):
        self.stop()
        access = Access(token=token)
        self._listener = access.listen(self.port)
        self.port = self._listener.getsockname()[1]

        def new_session(link):
            self._loop = asyncio.get_running_loop()
            self.sessions.append(site.new_session(link))
            return self.sessions[-1]

        self._server = server.new_server(replace(site, new_session=new_session), access)
        self._thread = threading.Thread(target=server.run, args=[self._server, self._listener])
        self._thread.start()
        wait_for(lambda: self._server.started)
        return access.links(self.port)[0]

    def stop(self):
        if self._server:
            self._server.should_exit = True
            self._thread.join()
            self._listener.close()
            self._server = None

    def stage(self, phase="playing", **values):
        """Edit the newest page's table between two ticks, once it is in this phase.

        Names are the table's own, or a side's, as in `far_score`. A staged touch counts as a hit.
        """

        async def edit():
            if self.sessions[-1].status()["phase"] != phase:
                return False
            table = self.sessions[-1]._match.table
            for name, value in values.items():
                side, _, field = name.partition("_")
                if side in ("near", "far"):
                    table[side][field] = value
                else:
                    table[name] = value
            if any(name.endswith("_touched") for name in values):
                self.sessions[-1]._commentary.watch()
            return True

        wait_for(lambda: asyncio.run_coroutine_threadsafe(edit(), self._loop).result(PATIENCE))

    def fire(self, x, y, vx, vy=0, **values):
        self.stage(puck_x=x, puck_y=y, puck_vx=vx, puck_vy=vy, half=1 if x > 0 else -1, **values)

    @contextmanager
    def frozen(self):
        thawed = threading.Event()
        self._loop.call_soon_threadsafe(thawed.wait)
        try:
            yield
        finally:
            thawed.set()


class Network:
    """Passes connections on to a port of this machine, until it drops them without a word."""

    def __init__(self, port):
        self._listener = socket.create_server((LOOPBACK, 0))
        self.link = f"http://{LOOPBACK}:{self._listener.getsockname()[1]}/"
        self._pairs, self._dropped = [], set()
        threading.Thread(target=self._accept, args=[port], daemon=True).start()

    def drop(self, tell_the_page):
        for page, host in list(self._pairs):
            self._dropped |= {page, host}
            if tell_the_page:
                _hang_up(page)

    def close(self):
        for end in self._listener, *sum(self._pairs, ()):
            _hang_up(end)
            end.close()

    def _accept(self, port):
        with suppress(OSError):
            while True:
                pair = self._listener.accept()[0], socket.create_connection((LOOPBACK, port))
                self._pairs.append(pair)
                for ends in pair, pair[::-1]:
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                if source not in self._dropped:
                    target.sendall(data)
        if source not in self._dropped:
            _hang_up(target)


def _hang_up(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
