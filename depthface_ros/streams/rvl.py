"""Decoding RVL, the run-length and variable-length code of compressedDepth."""

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.errors import FrameError

# Eleven nibbles hold any 32-bit number.
MAX_NIBBLES = 11


def decode_rvl(stream: Array, width: int, height: int) -> Array:
    """A uint16 image from the bytes that follow the two sizes."""
    total = width * height
    # At worst each pixel has two counts and a six-nibble difference.
    numbers = _numbers(stream[:4 * total + 64])
    counts: list[int] = []
    heads: list[int] = []
    at = pixels = 0
    read = numbers.item
    while pixels < total and at + 1 < len(numbers):
        zeros, values = read(at), read(at + 1)
        if not zeros + values:
            break
        counts += zeros, values
        heads += at, at + 1
        at += 2 + values
        pixels += zeros + values
    if pixels != total or at > len(numbers):
        raise FrameError(f'the RVL data does not fill its {width} x {height} image')
    zigzag = np.delete(numbers[:at], heads)
    is_value = np.repeat(np.tile([False, True], len(counts) // 2), counts)
    image = np.zeros(total, np.uint16)
    image[is_value] = np.cumsum((zigzag >> 1) ^ -(zigzag & 1))
    return image.reshape(height, width)


def _numbers(stream: Array) -> Array:
    # Words are little-endian, and are read from their top nibble down.
    octets = stream[:len(stream) & ~3].reshape(-1, 4)[:, ::-1].ravel()
    nibbles = np.stack([octets >> 4, octets & 15], axis=1).ravel()
    ends = (nibbles < 8).nonzero()[0]
    lengths = np.diff(ends, prepend=-1)
    # A number's last nibble holds its highest bits; work back from there.
    numbers = nibbles[ends].astype(np.int64)
    longer = (lengths > 1).nonzero()[0]
    for back in range(1, MAX_NIBBLES):
        numbers[longer] = numbers[longer] << 3 | nibbles[ends[longer] - back] & 7
        longer = longer[lengths[longer] > back + 1]
    return numbers
