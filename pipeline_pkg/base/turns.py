"""Work in pure Python, shared among processes without sending them its input."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from signal import SIGKILL
from typing import TypeVar

from pipeline_pkg.base.streaming import parts

Item = TypeVar("Item")

_TURN = 200


def in_turns(work: Callable[[Item], str], items: Iterable[Item], processes: int) -> Iterator[str]:
    """Yield the texts of the items, joined a turn at a time. `work` must change nothing.

    Each process goes through its own copy of `items`, which is cheaper than unpickling them, and
    works only in its turn. This one does what a failed helper leaves, and so meets its error.
    """
    turns, helpers = enumerate(parts(items, _TURN, lambda item: 1)), dict[int, Connection]()

    def texts(share: int) -> Iterator[str]:
        return ("".join(map(work, turn)) for at, turn in turns if at % processes == share)

    try:
        for share in range(1, processes):
            helpers.update([_helper(texts(share), helpers.values())])
        pipes = [None, *helpers.values()]
        for at, turn in turns:
            text = None
            if pipe := pipes[at % processes]:
                with suppress(EOFError, OSError):
                    text = pipe.recv()
            yield "".join(map(work, turn)) if text is None else text
    finally:
        for pid, pipe in helpers.items():
            pipe.close()
            os.kill(pid, SIGKILL)
            os.waitpid(pid, 0)


def _helper(texts: Iterator[str], others: Iterable[Connection]) -> tuple[int, Connection]:
    """Start a process that sends some texts, and that ends once nobody reads them."""
    receiving, sending = Pipe(duplex=False)
    # Python warns of other threads. Arrow starts its own again, and the job's holds no lock.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        pid = os.fork()
    if not pid:
        try:
            for pipe in (receiving, *others):
                pipe.close()
            for text in texts:
                sending.send(text)
        finally:
            os._exit(0)
    sending.close()
    return pid, receiving
