"""The player's end of the gRPC link. The trainer is the server, and the player calls it."""

from importlib.metadata import version

import grpc
from mlagents_envs.communicator_objects.unity_input_pb2 import UnityInputProto
from mlagents_envs.communicator_objects.unity_message_pb2 import UnityMessageProto
from mlagents_envs.communicator_objects.unity_rl_initialization_input_pb2 import (
    UnityRLInitializationInputProto,
)

from airhockey.errors import UserError
from airhockey.launching.headless import HEADLESS_NAME

COMMUNICATION_VERSION = "1.5.0"
EXCHANGE = "/communicator_objects.UnityToExternalProto/Exchange"
STATUS_OK = 200
_HEADER = UnityMessageProto(header={"status": STATUS_OK}).SerializeToString()


class TrainerLeft(Exception):
    """The trainer said goodbye or died. Either is the normal end of a player."""


class Connection:
    def __init__(self, port: int) -> None:
        self._port = port
        # gRPC would otherwise send even local calls to the proxy named by http_proxy.
        channel = grpc.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)])
        self._call = channel.unary_unary(EXCHANGE, None, UnityMessageProto.FromString)

    def greet(self) -> UnityRLInitializationInputProto:
        """Introduce the player. The answer holds the seed and the number of areas."""
        message = UnityMessageProto()
        greeting = message.unity_output.rl_initialization_output
        greeting.name = HEADLESS_NAME
        greeting.communication_version = COMMUNICATION_VERSION
        greeting.package_version = version("airhockey-rl")
        greeting.capabilities.baseRLCapabilities = True
        greeting.capabilities.hybridActions = True
        try:
            return self.exchange(message.SerializeToString()).rl_initialization_input
        except TrainerLeft:
            raise UserError(
                f"No trainer is listening on port {self._port}. Let mlagents-learn launch the "
                "player with --env builds/Headless, or start mlagents-learn first."
            ) from None

    def exchange(self, message: bytes) -> UnityInputProto:
        """Send a serialised message, and wait for the next command for as long as it takes."""
        try:
            reply = self._call(_HEADER + message)
        except grpc.RpcError as error:
            raise TrainerLeft(error.details()) from None
        if reply.header.status != STATUS_OK:
            raise TrainerLeft("it closed the environment")
        return reply.unity_input
