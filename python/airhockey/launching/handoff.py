"""Passing messages between gRPC's thread and the environment's. ML-Agents pickles each one."""

from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from mlagents_envs.rpc_communicator import UnityToExternalServicerImplementation

_CLOSED = object()


class Handoff(UnityToExternalServicerImplementation):
    def __init__(self) -> None:
        first: SimpleQueue = SimpleQueue()
        second: SimpleQueue = SimpleQueue()
        self.parent_conn, self.child_conn = _End(first, second), _End(second, first)


class _End:
    """What ML-Agents uses of one end of a `multiprocessing.Pipe`."""

    def __init__(self, incoming: SimpleQueue, outgoing: SimpleQueue) -> None:
        self._incoming, self.send = incoming, outgoing.put
        self._polled: list = []

    def poll(self, seconds: float) -> bool:
        with suppress(Empty):
            self._polled = self._polled or [self._incoming.get(timeout=seconds)]
        return bool(self._polled)

    def recv(self) -> Any:
        message = self._polled.pop() if self._polled else self._incoming.get()
        if message is _CLOSED:
            self._incoming.put(_CLOSED)  # For any other call that waits.
            raise EOFError
        return message

    def close(self) -> None:
        self.send(_CLOSED)
