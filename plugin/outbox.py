"""Work that the agent does not wait for."""

import atexit
import logging
import threading
from collections import deque
from collections.abc import Callable

from .client import Unreachable

_CAPACITY = 2000
_GATHER_SECONDS = 0.1
_FLUSH_SECONDS = 3.0

logger = logging.getLogger(__name__)


class Outbox:
    """Runs jobs in order on one thread. A job that finds the app down is kept for the next round."""

    def __init__(self) -> None:
        self._jobs: deque[Callable[[], object]] = deque(maxlen=_CAPACITY)
        self._has_work = threading.Event()
        self._hurry = threading.Event()
        self._flushes: deque[threading.Event] = deque()
        self._not_started = threading.Lock()

    def add(self, job: Callable[[], object]) -> None:
        self._jobs.append(job)
        if not self._has_work.is_set():
            self._wake()

    def flush(self) -> None:
        """Waits, briefly, for what has been added so far."""
        if not self._not_started.locked():
            return
        done = threading.Event()
        self._flushes.append(done)
        self._hurry.set()
        self._wake()
        done.wait(_FLUSH_SECONDS)

    def _wake(self) -> None:
        self._has_work.set()
        if self._not_started.acquire(blocking=False):
            threading.Thread(target=self._work, name="countersign-outbox", daemon=True).start()
            atexit.register(self.flush)

    def _work(self) -> None:
        while self._has_work.wait():
            # Starting at once would compete with the agent for the interpreter.
            self._hurry.wait(_GATHER_SECONDS)
            self._hurry.clear()
            self._has_work.clear()
            waiting = [self._flushes.popleft() for _ in range(len(self._flushes))]
            self._drain()
            for done in waiting:
                done.set()

    def _drain(self) -> None:
        while self._jobs:
            job = self._jobs.popleft()
            try:
                job()
            except Unreachable:
                self._jobs.appendleft(job)
                return
            except Exception as error:
                logger.debug("A report to Countersign was dropped: %s", error)
