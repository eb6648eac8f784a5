"""Image and CompressedImage messages as arrays, in the encoding that they were sent in."""

import io
import struct
from typing import Any

import cv2
import numpy as np
from PIL import Image

from depthface_ros.arrays import Array
from depthface_ros.errors import FrameError
from depthface_ros.rgbd.color import LAYOUTS, USUAL_ENCODING
from depthface_ros.rgbd.frame import MAX_SIDE, check_size
from depthface_ros.rgbd.sampling import as_uint16
from depthface_ros.streams.rvl import decode_rvl

DEPTH_TYPES = {'16UC1': 'uint16', 'mono16': 'uint16', '16SC1': 'int16', '32SC1': 'int32',
               '32FC1': 'float32', '64FC1': 'float64'}
_DEPTH_HEADER = struct.Struct('<iff')
_RVL_SIZE = struct.Struct('<II')


class LossyDepthError(FrameError):
    """Every frame of such a stream is useless."""


def is_compressed(message: Any) -> bool:
    return hasattr(message, 'format')


def stamp_ns_of(message: Any) -> int:
    stamp = message.header.stamp
    return int(stamp.sec) * 1_000_000_000 + int(stamp.nanosec)


def encoding_of(message: Any) -> str:
    """The encoding before any compression; empty where a compressed image does not say."""
    if not is_compressed(message):
        return str(message.encoding)
    encoding, semicolon, _ = message.format.partition(';')
    return encoding.strip() if semicolon else ''


def decode_color(message: Any) -> tuple[Array, str]:
    """The pixels and their encoding."""
    encoding = encoding_of(message)
    if is_compressed(message):
        pixels = decode_file(_octets(message))
        channels = pixels.shape[2] if pixels.ndim == 3 else 1
        stored = message.format.rpartition(' compressed')[2].strip()
        # image_transport names the stored encoding when it converts, which it never does for TIFF.
        if stored not in LAYOUTS and (channels == 1 or 'tiff' in message.format):
            stored = encoding
        if stored not in LAYOUTS or LAYOUTS[stored].channels != channels:
            stored = USUAL_ENCODING.get(channels, 'bgr8')
        if pixels.dtype == np.uint8 and stored.endswith('16'):
            stored = f'{stored[:-2]}8'
        if LAYOUTS[stored].dtype != pixels.dtype:
            pixels = cv2.convertScaleAbs(pixels, alpha=1 / 257)
        return pixels, stored
    if encoding not in LAYOUTS:
        raise FrameError(f'unknown colour encoding {encoding!r}; known: {", ".join(LAYOUTS)}')
    layout = LAYOUTS[encoding]
    rows = message.height * 3 // 2 if layout.planar else message.height
    return _view(message, rows, layout.channels, layout.dtype), encoding


def decode_depth(message: Any) -> Array:
    """uint16 or floats, in the unit that they were sent in."""
    encoding = encoding_of(message)
    if not is_compressed(message):
        if encoding not in DEPTH_TYPES:
            raise FrameError(f'unknown depth encoding {encoding!r}; known: '
                             f'{", ".join(DEPTH_TYPES)}')
        pixels = _view(message, message.height, 1, DEPTH_TYPES[encoding])
        return pixels if pixels.dtype.kind == 'f' else as_uint16(pixels)
    data = _octets(message)
    if 'compressedDepth' not in message.format:
        return decode_depth_file(data)
    if len(data) < _DEPTH_HEADER.size + _RVL_SIZE.size:
        raise FrameError(f'the compressedDepth message has only {len(data)} bytes')
    _, scale, offset = _DEPTH_HEADER.unpack_from(data.data)
    data = data[_DEPTH_HEADER.size:]
    if 'rvl' in message.format:
        width, height = _RVL_SIZE.unpack_from(data.data)
        check_size(width, height)
        stored = decode_rvl(data[_RVL_SIZE.size:], width, height)
    else:
        stored = decode_depth_file(data)
    if encoding != '32FC1':
        return stored
    with np.errstate(divide='ignore', invalid='ignore'):
        metres: Array = np.float32(scale) / (stored - np.float32(offset))
    metres[stored == 0] = 0
    return metres


def decode_depth_file(data: Array) -> Array:
    pixels = decode_file(data)
    if pixels.ndim != 2 or pixels.dtype not in (np.uint16, np.float32):
        raise LossyDepthError(
            'depth was stored as JPEG or another 8-bit picture, which has lost the distances. '
            'Use the raw or compressedDepth topic')
    return pixels


def decode_file(data: Array) -> Array:
    """The bytes of a JPEG, PNG or TIFF file. The size that it claims is checked first."""
    try:
        size = Image.open(io.BytesIO(data.data)).size
    except Image.DecompressionBombError:
        raise FrameError(f'the image claims a side over the limit of {MAX_SIDE}') from None
    except (OSError, ValueError):
        raise FrameError('the compressed image is no JPEG, PNG or TIFF') from None
    check_size(*size)
    pixels = cv2.imdecode(data, cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise FrameError('the compressed image is damaged')
    return pixels


def _octets(message: Any) -> Array:
    return np.frombuffer(message.data, np.uint8)


def _view(message: Any, rows: int, channels: int, dtype: str) -> Array:
    """The message's own buffer as an image, without its rows' padding."""
    check_size(message.width, message.height)
    data, item = _octets(message), np.dtype(dtype)
    row_bytes = message.width * channels * item.itemsize
    step = message.step or row_bytes
    if step < row_bytes or len(data) < rows * step:
        raise FrameError(f'a {message.width} x {message.height} {message.encoding} image has rows '
                         f'of {row_bytes} bytes, but this has {len(data)} bytes in steps of {step}')
    pixels = data[:rows * step].reshape(rows, step)[:, :row_bytes]
    if item.itemsize > 1:
        pixels = np.ascontiguousarray(pixels).view(item)
        pixels = pixels.byteswap() if message.is_bigendian else pixels
    return pixels if channels == 1 else pixels.reshape(rows, message.width, channels)
