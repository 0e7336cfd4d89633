"""Run work in a child process, so that a crash or a hang costs one case and not the job."""

import multiprocessing
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any


class Lost(Exception):
    """The child died, or ran past its time limit."""


class Worker:
    """Calls `work` in one long-lived child, which is replaced when it is lost."""

    def __init__(self, work: Callable[..., Any], time_limit: float) -> None:
        self._work = work
        self._time_limit = time_limit
        self._child: BaseProcess | None = None

    def __call__(self, *arguments: Any) -> Any:
        """Give what `work` returns, or raise `Lost`."""
        child = self._child or self._start()
        self._pipe.send(arguments)
        if not self._pipe.poll(self._time_limit):
            self.close()
            raise Lost(f"ran past the time limit of {self._time_limit:g} s")
        try:
            return self._pipe.recv()
        except (EOFError, ConnectionError):
            child.join()
            code, self._child = child.exitcode or 0, None
            cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
            raise Lost(f"its process ended ({cause})") from None

    def close(self) -> None:
        """End the child, and any programs that it started."""
        if self._child is not None:
            import psutil

            parent = psutil.Process(self._child.pid)
            for process in [*parent.children(recursive=True), parent]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self._child.join()
            self._child = None

    def _start(self) -> BaseProcess:
        context = multiprocessing.get_context("fork")
        self._pipe, far_end = context.Pipe()
        self._child = context.Process(target=self._serve, args=(far_end,))
        self._child.start()
        far_end.close()
        return self._child

    def _serve(self, pipe: Connection) -> None:
        self._pipe.close()
        with suppress(EOFError):
            while True:
                pipe.send(self._work(*pipe.recv()))
