"""Chunks of an input that may pause, as a pipe or a terminal does."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread
from typing import TypeVar

Item = TypeVar("Item")

PAUSE_SECONDS = 0.05


def chunks(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Yield up to `size` items at a time, and fewer whenever no more arrive."""
    queue: Queue[Item | BaseException] = Queue(size)

    def read() -> None:
        try:
            for item in items:
                queue.put(item)
            queue.put(StopIteration())
        except Exception as error:
            queue.put(error)

    Thread(target=read, daemon=True).start()
    while True:
        chunk, item = [], queue.get()
        with suppress(Empty):
            while not isinstance(item, BaseException):
                chunk.append(item)
                if len(chunk) == size:
                    break
                item = queue.get(timeout=PAUSE_SECONDS)
        if chunk:
            yield chunk
        if isinstance(item, StopIteration):
            return
        if isinstance(item, BaseException):
            raise item
