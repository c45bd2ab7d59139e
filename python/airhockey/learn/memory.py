"""An LSTM over rows, so that the rest of the learner need not know of sequences."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

# An LSTM's outputs are several times smaller than a hidden layer's, so heads would learn slowly.
FEATURE_GAIN = 4.0


class Memory(NamedTuple):
    """What was remembered before the rows of a batch, and which rows follow one another."""

    states: Tensor  # [sequence, memory], from before the first step of each sequence
    # Each row's place in a [time, sequence] grid. With None, every row is a sequence of its own.
    places: Tensor | None = None
    longest: int = 1


class Recurrence(nn.Module):
    """As in ML-Agents, a state is the LSTM's output followed by its cell."""

    def __init__(self, input_size: int, memory_size: int) -> None:
        super().__init__()
        self.size = memory_size // 2
        self.lstm = nn.LSTM(input_size, self.size)
        for name, parameter in self.lstm.named_parameters():
            for gate in parameter.data.chunk(4):
                nn.init.xavier_uniform_(gate) if "weight" in name else nn.init.zeros_(gate)
        self.get_parameter("lstm.bias_hh_l0").data.chunk(4)[1].fill_(1.0)  # Forget little at first.

    def forward(self, rows: Tensor, memory: Memory) -> tuple[Tensor, Tensor]:
        """The features of each row, and, if rows are single steps, the states after them."""
        states, places, longest = memory
        if places is not None:
            return FEATURE_GAIN * self._sequences(rows, states, places, longest), states
        if torch.jit.is_tracing():  # Unity gets the operator that ML-Agents' own models have.
            _, last = self.lstm(rows.unsqueeze(0), states.unsqueeze(0).split(self.size, 2))
            output, cell = (part.reshape(-1, self.size) for part in last)
        else:  # For one step, oneDNN's LSTM takes longer to set up than to run.
            weights: Sequence[Tensor] = self.lstm.all_weights[0]
            output, cell = torch.lstm_cell(rows, states.split(self.size, 1), *weights)
        return FEATURE_GAIN * output, torch.cat([output, cell], 1)

    def _sequences(self, rows: Tensor, states: Tensor, places: Tensor, longest: int) -> Tensor:
        count = len(states)
        times, width = _rounded_up(longest), _rounded_up(count)
        places = places // count * width + places % count
        grid = rows.new_zeros(times * width, rows.shape[1]).index_copy(0, places, rows)
        states = nn.functional.pad(states, (0, 0, 0, width - count)).unsqueeze(0)
        first = tuple(part.contiguous() for part in states.split(self.size, 2))
        outputs, _ = self.lstm(grid.unflatten(0, (times, width)), first)
        return outputs.flatten(0, 1).index_select(0, places)


def _rounded_up(size: int) -> int:
    """To one of 4, 6, 8, 12, 16 and so on. oneDNN builds and keeps a kernel for each shape."""
    step = 2 ** max(0, size.bit_length() - 2)
    return -(-size // step) * step
