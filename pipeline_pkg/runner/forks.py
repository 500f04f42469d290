"""A process that imports torch once for a whole run, and forks for each job that needs it.

Snakemake still starts a process for the job. That one only waits, and the two end together. The
server loads none of the stages, which each job still imports for itself.
"""

import atexit
import json
import os
import signal
import socket
import struct
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any, NoReturn

from pipeline_pkg.base.errors import INTERRUPTED

SERVE = "--serve"
_LIBRARIES = ["torch", "numba", "scipy.sparse", "pyarrow.compute", "pydantic.main"]
# An answer is one byte: that no status has, or the status
_STARTED, _KILLED = b"\x80", 128 + 9


@cache
def address() -> str:
    """Name this run's socket. Linux keeps it in no folder, so a killed run leaves nothing."""
    return f"groundgram-{os.urandom(12).hex()}"


def start(launcher: Sequence[str]) -> None:
    """Start the server. It ends with this process, whose pipe is its standard input."""
    with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"\0{address()}")
        listener.listen(socket.SOMAXCONN)
        server = subprocess.Popen(
            [*launcher, SERVE, str(listener.fileno())],
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            # A pool of threads does not survive a fork. Each job tells torch its own number.
            env=os.environ | {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")},
        )
        atexit.register(server.kill)


def handed_over(name: str, arguments: Sequence[str]) -> int | None:
    """Have the server run a job, and return its exit status, or None if there is no server."""
    with socket.socket(socket.AF_UNIX) as server:
        if server.connect_ex(f"\0{name}") or not _is_own(server):
            return None
        try:
            server.sendall(json.dumps([arguments, dict(os.environ)]).encode() + b"\n")
            if (answer := server.recv(1)) == _STARTED:
                # From here on, Ctrl-C reaches the fork too, which tidies up.
                signal.signal(signal.SIGINT, signal.SIG_IGN)
                answer = server.recv(1)
        except KeyboardInterrupt:
            return INTERRUPTED
        except OSError:
            return _KILLED
        return answer[0] if answer else _KILLED


def serve(descriptor: int, run: Callable[..., NoReturn]) -> NoReturn:
    from multiprocessing.connection import wait
    from multiprocessing.context import ForkProcess

    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
    listener, running = socket.socket(fileno=descriptor), dict[socket.socket, ForkProcess]()
    # A job meets a broken installation again, and reports it.
    with suppress(Exception):
        for library in _LIBRARIES:
            import_module(library)

    def job(client: socket.socket, arguments: list[str], environment: dict[str, str]) -> None:
        signal.signal(signal.SIGINT, on_interrupt)
        with suppress(OSError):
            client.send(_STARTED)
        for connection in (listener, *running):
            connection.close()
        os.environ.clear()
        os.environ |= environment
        run(*arguments)

    while True:
        watched: list[Any] = [
            sys.stdin,
            listener,
            *running,
            *(p.sentinel for p in running.values()),
        ]
        if sys.stdin in (ready := wait(watched)):
            for fork in running.values():
                fork.kill()
            os._exit(0)
        for client in [c for c, fork in running.items() if c in ready or fork.sentinel in ready]:
            fork = running.pop(client)
            # A client sends nothing more, so it has been stopped.
            if client in ready:
                fork.kill()
            fork.join()
            with client, suppress(OSError):
                client.send(bytes([_status(fork.exitcode or 0)]))
        if listener in ready:
            client = listener.accept()[0]
            try:
                with client.makefile("rb") as stream:
                    request = json.loads(stream.readline() if _is_own(client) else b"")
                running[client] = ForkProcess(target=job, args=[client, *request])
                running[client].start()
            except (OSError, ValueError):
                running.pop(client, None)
                client.close()


def _status(code: int) -> int:
    """As a shell gives it, for a process that a signal has ended too."""
    return code if code >= 0 else 128 - code


def _is_own(connection: socket.socket) -> bool:
    """Anyone on the machine can reach such a socket."""
    credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    return bool(struct.unpack("iII", credentials)[1] == os.geteuid())
