"""An LSTM over rows, so that the rest of the learner need not know of sequences."""

from typing import NamedTuple

import torch
from torch import Tensor, nn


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
        """The output for each row, and, if rows are single steps, the states after them."""
        grid = rows.unsqueeze(0)
        if memory.places is not None:
            empty = rows.new_zeros(memory.longest * len(memory.states), rows.shape[1])
            grid = empty.index_copy(0, memory.places, rows).unflatten(0, (memory.longest, -1))
        output, cell = memory.states.unsqueeze(0).split(self.size, 2)
        outputs, after = self.lstm(grid, (output.contiguous(), cell.contiguous()))
        outputs = outputs.reshape(-1, self.size)
        if memory.places is not None:
            outputs = outputs.index_select(0, memory.places)
        return outputs, torch.cat(after, 2).reshape(-1, 2 * self.size)
