"""ML-Agents' environment, listening on this machine alone. Its protocol has no authentication."""

import os
from concurrent.futures import ThreadPoolExecutor

import grpc
from mlagents_envs.communicator_objects.unity_to_external_pb2_grpc import (
    add_UnityToExternalProtoServicer_to_server,
)
from mlagents_envs.environment import UnityEnvironment
from mlagents_envs.exception import UnityWorkerInUseException
from mlagents_envs.rpc_communicator import RpcCommunicator, UnityToExternalServicerImplementation

from airhockey.launching.ports import is_free, loopback_hosts

# Set to 1 for a trainer in a container, whose game is outside it.
OPT_OUT = "AIRHOCKEY_LISTEN_ON_ALL_INTERFACES"

_SERVER_OPTIONS = (
    ("grpc.so_reuseport", 0),  # Else two trainers could share a port, and each other's players.
    ("grpc.max_receive_message_length", -1),  # At the default 4 MiB, cameras drop the link.
)


class LoopbackCommunicator(RpcCommunicator):
    servicer = UnityToExternalServicerImplementation

    def create_server(self) -> None:
        if not is_free(self.port):
            raise UnityWorkerInUseException(self.worker_id)
        self.server = grpc.server(ThreadPoolExecutor(max_workers=10), options=_SERVER_OPTIONS)
        self.unity_to_external = self.servicer()
        add_UnityToExternalProtoServicer_to_server(self.unity_to_external, self.server)
        try:
            for host in ["::"] if os.environ.get(OPT_OUT) == "1" else loopback_hosts():
                address = f"[{host}]" if ":" in host else host
                self.server.add_insecure_port(f"{address}:{self.port}")
        except RuntimeError:
            raise UnityWorkerInUseException(self.worker_id) from None
        self.server.start()
        self.is_open = True


class LoopbackEnvironment(UnityEnvironment):
    """ML-Agents' `UnityEnvironment`, with the same arguments, but closed to other machines."""

    def _get_communicator(self, worker_id: int, port: int, timeout: int) -> RpcCommunicator:
        return LoopbackCommunicator(worker_id, port, timeout)
