"""Ending a command cleanly, whichever signal asks for it."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def interruptible() -> Iterator[None]:
    """The first signal raises KeyboardInterrupt. Later ones must not cut the clean-up short."""
    # A signal that the caller ignores, as nohup does, stays ignored.
    previous = {number: signal.getsignal(number) for number in signal.Signals
                if number.name in ('SIGINT', 'SIGTERM', 'SIGHUP')
                and signal.getsignal(number) != signal.SIG_IGN}

    def interrupt(*_: object) -> None:
        for number in previous:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in previous:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
