"""An input a part at a time, so that memory stays flat. A pipe or a terminal may pause."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread
from typing import TypeVar

Item = TypeVar("Item")

PAUSE_SECONDS, _READ_AHEAD = 0.05, 256


def chunks(
    items: Iterable[Item], size: int, weigh: Callable[[Item], int] = lambda item: 1
) -> Iterator[list[Item]]:
    """Yield items until they weigh `size`, and fewer whenever no more arrive."""
    queue: Queue[Item | BaseException] = Queue(_READ_AHEAD)

    def read() -> None:
        try:
            for item in items:
                queue.put(item)
            queue.put(StopIteration())
        except Exception as error:
            queue.put(error)

    Thread(target=read, daemon=True).start()
    while True:
        chunk, weight, item = [], 0, queue.get()
        with suppress(Empty):
            while not isinstance(item, BaseException):
                chunk.append(item)
                if (weight := weight + weigh(item)) >= size:
                    break
                item = queue.get(timeout=PAUSE_SECONDS)
        if chunk:
            yield chunk
        if isinstance(item, StopIteration):
            return
        if isinstance(item, BaseException):
            raise item


def parts(items: Iterable[Item], size: int, weigh: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Yield items until they weigh `size`, however slowly they come."""
    part, weight = [], 0
    for item in items:
        part.append(item)
        if (weight := weight + weigh(item)) >= size:
            yield part
            part, weight = [], 0
    if part:
        yield part
