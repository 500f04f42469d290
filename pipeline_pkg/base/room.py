"""Batches cut to fit a GPU's memory."""

import logging
from collections.abc import Callable, Sequence
from typing import TypeVar

import torch

from pipeline_pkg.base.errors import InputError

log = logging.getLogger(__name__)

Item = TypeVar("Item")
Result = TypeVar("Result")
# The rest is for the weights, the optimiser, and what the allocator cannot reuse.
_SHARE = 0.6


def memory_of(device: torch.device) -> int | None:
    return torch.cuda.get_device_properties(device).total_memory if device.type == "cuda" else None


class Room:
    """How many items of each length a device takes at once. It learns from each failure."""

    def __init__(self) -> None:
        self._most: dict[int, int] = {}

    def in_parts(
        self,
        work: Callable[[list[Sequence[Item]]], Result],
        batch: Sequence[Item],
        length: int,
        device: torch.device,
        item_bytes: int = 0,
    ) -> Result:
        """Call `work` on the batch's parts, and again on parts half as large if memory runs out."""
        size = min(len(batch), self._most.get(length, len(batch)))
        if item_bytes and (memory := memory_of(device)):
            size = min(size, max(1, int(_SHARE * memory / item_bytes)))
        while True:
            try:
                return work([batch[start : start + size] for start in range(0, len(batch), size)])
            except torch.OutOfMemoryError:
                # The error holds the failed tensors until this block ends.
                if size == 1:
                    raise InputError(
                        f"The GPU has too little free memory for one sentence of length {length}. "
                        "Lower training.max_length, or set the device to cpu."
                    ) from None
            size = self._most[length] = size // 2
            log.info("The GPU's memory ran out, so length %d now goes %d at a time", length, size)
