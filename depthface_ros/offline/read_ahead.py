"""Reading and decoding the next frame while the pipeline works on this one."""

from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar('T')


def read_ahead(items: Iterator[T]) -> Generator[T, None, None]:
    """An error comes after all the items before it. Close this before what `items` reads from."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = thread.submit(next, items, None)
            yield item
