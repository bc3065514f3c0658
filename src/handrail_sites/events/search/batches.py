"""Tokenize the next part of an import while the database stores the last."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

BATCH = 2000

Item = TypeVar("Item")


def encoded_batches(
    items: Sequence[Item], encode: Callable[[Sequence[Item]], str]
) -> Iterator[str]:
    """Each batch, encoded. `encode` may run on another thread, so it must not use the database."""
    if not items:
        return
    ready = encode(items[:BATCH])
    # The thread starts only if there is a second batch.
    with ThreadPoolExecutor(1) as pool:
        for start in range(BATCH, len(items), BATCH):
            coming = pool.submit(encode, items[start : start + BATCH])
            yield ready
            ready = coming.result()
    yield ready
