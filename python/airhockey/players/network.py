"""An ONNX model of this game, checked, and run on any number of tables."""

import numpy as np

from airhockey.errors import UserError
from airhockey.files import MODEL_FORMAT, MODEL_FORMAT_KEY
from airhockey.inference import ACTIONS, MEMORY_IN, MEMORY_OUT, OBSERVATIONS, open_session
from airhockey.spec import ACTION_SIZE, OBSERVATION_SIZE

# Every width that the observation has had. It only grows, so a model gets its first values.
MODEL_WIDTHS = (OBSERVATION_SIZE,)

_ELEMENTS = {"float": np.float32, "float16": np.float16, "double": np.float64}
_MAX_FIXED_SIZE = 2**16
# Half precision and quantised models round a little differently in another batch.
_BATCH_TOLERANCE = 0.05


class Network:
    """It keeps no state. A model without memory takes and gives one of size 0."""

    def __init__(self, name: str, model: bytes) -> None:
        self.name, self._model = name, model
        try:
            self.session = open_session(model)
        except Exception as error:  # The runtimes' errors share no narrower base class.
            raise UserError(f"{name} is not an ONNX model that can be run: {error}") from None
        version = self.session.metadata.get(MODEL_FORMAT_KEY, MODEL_FORMAT)
        if version != MODEL_FORMAT:
            raise UserError(f"{name} has model format {version}. Upgrade airhockey to open it.")
        self.width, self.memory_size = self._input_sizes()
        self._outputs = [ACTIONS, MEMORY_OUT] if self.memory_size else [ACTIONS]
        for output in self._outputs:
            if output not in self.session.outputs:
                raise self._foreign(f"it has no output {output}")
        self._batch = self.session.inputs[OBSERVATIONS].batch
        self._check_rows_are_independent()

    def __reduce__(self) -> tuple:
        return Network, (self.name, self._model)

    def __deepcopy__(self, memo: dict) -> "Network":
        return self

    def blank_memory(self, rows: int) -> np.ndarray:
        return np.zeros((rows, 1, self.memory_size), np.float32)

    def act(self, observations: np.ndarray) -> np.ndarray:
        """The actions, with nothing remembered."""
        return self.step(observations, self.blank_memory(len(observations)))[0]

    def step(self, observations: np.ndarray, memory: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The actions, and the memory for the next decision."""
        rows = len(observations)
        if self._batch in (None, rows):
            return self._run(observations, memory)
        # A model with a fixed batch gets the rows in turn, and some again to fill its last.
        turns = np.arange(rows + -rows % self._batch).reshape(-1, self._batch) % rows
        parts = [self._run(observations[turn], memory[turn]) for turn in turns]
        actions, memory = (np.concatenate(part)[:rows] for part in zip(*parts, strict=True))
        return actions, memory

    def _run(self, observations: np.ndarray, memory: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values = {OBSERVATIONS: observations[:, : self.width], MEMORY_IN: memory}
        given = {
            name: np.asarray(values[name], _ELEMENTS[tensor.element])
            for name, tensor in self.session.inputs.items()
        }
        rows = len(observations)
        try:
            actions, *remembered = self.session.run(self._outputs, given)
        except Exception as error:
            raise UserError(f"{self.name} fails on a batch of {rows}: {error}") from None
        if np.shape(actions)[1:] != (ACTION_SIZE,):
            raise self._foreign(f"its actions have shape {np.shape(actions)[1:]}")
        if len(actions) != rows:
            raise UserError(f"{self.name} gave {len(actions)} action(s) for {rows} observations.")
        if not np.isfinite(actions).all():
            raise UserError(f"{self.name} gave an action that is NaN or infinite.")
        if remembered and remembered[0].shape != memory.shape:
            raise self._foreign(f"{MEMORY_OUT} has shape {remembered[0].shape}, not {memory.shape}")
        return np.asarray(actions, np.float32), remembered[0] if remembered else memory

    def _input_sizes(self) -> tuple[int, int]:
        inputs = self.session.inputs
        shapes = {name: tensor.shape for name, tensor in inputs.items()}
        others = {name: shape for name, shape in shapes.items() if name != MEMORY_IN}
        if others not in [{OBSERVATIONS: [width]} for width in MODEL_WIDTHS]:
            widths = " or ".join(map(str, MODEL_WIDTHS))
            raise self._foreign(
                f"its inputs are {shapes}, where one input {OBSERVATIONS} of {widths} values is "
                f"needed, and {MEMORY_IN} if it has memory"
            )
        for name, tensor in inputs.items():
            if tensor.element not in _ELEMENTS:
                raise self._foreign(f"{name} takes {tensor.element}, where floats are needed")
            if (tensor.batch or 1) > _MAX_FIXED_SIZE:
                raise self._foreign(f"its batch is fixed at over {_MAX_FIXED_SIZE:,}")
        match shapes.get(MEMORY_IN):
            case None:
                return shapes[OBSERVATIONS][0], 0
            case [1, int(size)] if 0 < size <= _MAX_FIXED_SIZE:
                return shapes[OBSERVATIONS][0], size
        raise self._foreign(f"{MEMORY_IN} should have shape [batch, 1, memory size]")

    def _check_rows_are_independent(self) -> None:
        """Else a trial's result would depend on which others are played beside it."""
        rows = np.random.default_rng(0).uniform(-1, 1, (4, OBSERVATION_SIZE)).astype(np.float32)
        alone = np.concatenate([self.act(row[None]) for row in rows])
        if not np.allclose(self.act(rows), alone, _BATCH_TOLERANCE, _BATCH_TOLERANCE):
            raise UserError(
                f"{self.name} acts differently on an observation alone and in a batch. Export it "
                "in eval mode, without noise, and with the batch as its first dimension."
            )

    def _foreign(self, cause: str) -> UserError:
        return UserError(f"{self.name} is not a model of this game: {cause}.")
