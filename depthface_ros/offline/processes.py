"""A process for each job. In a shared pool, one crash would fail every other job."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from depthface_ros.offline.job import Job, Summary
from depthface_ros.offline.signals import interruptible

CLEAN_UP_S = 10.0


def in_processes(work: Callable[[Job], Summary], jobs: list[Job], limit: int) -> Iterator[Summary]:
    context, waiting = multiprocessing.get_context('spawn'), deque(jobs)
    running: dict[Connection, tuple[BaseProcess, Job]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < limit:
                job, (receiver, sender) = waiting.popleft(), context.Pipe(duplex=False)
                with sender:
                    started = context.Process(target=_work, args=(work, job, sender))
                    started.start()
                running[receiver] = started, job
            ready = wait(running)
            for ended in [each for each in running if each in ready]:
                summary = _summary(ended, *running[ended])
                del running[ended]
                yield summary
    finally:
        for process, _ in running.values():
            process.terminate()
        for process, _ in running.values():
            process.join(CLEAN_UP_S)
            process.kill()


def _summary(receiver: Connection, process: BaseProcess, job: Job) -> Summary:
    summary: Summary | None = None
    with receiver, suppress(EOFError):
        summary = receiver.recv()
    process.join()
    return summary or Summary(job.source, error=f'its process ended with code {process.exitcode}')


def _work(work: Callable[[Job], Summary], job: Job, sender: Connection) -> None:
    with suppress(KeyboardInterrupt, BrokenPipeError), interruptible():
        threading.Thread(target=_end_with_parent, daemon=True).start()
        sender.send(work(job))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
