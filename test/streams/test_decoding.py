import struct
import zlib
from dataclasses import replace

import cv2
import numpy as np
import pytest

from depthface_ros import Frame
from depthface_ros.boxes import Box
from depthface_ros.errors import FrameError
from depthface_ros.streams import store
from depthface_ros.streams.decoding import decode_color, decode_depth
from support import compressed_message, encode_rvl, encoded

HEADER = store.header(1, 'rgb')
BLUE, GREEN, RED = 200, 120, 40
BGR = np.full((24, 32, 3), (BLUE, GREEN, RED), np.uint8)
Y, U, V = (int(cv2.cvtColor(BGR, cv2.COLOR_BGR2YUV_I420)[row, 0]) for row in (0, 24, 30))


def tiled(pattern, rows=24):
    pattern = np.array(pattern, np.uint8)
    return np.tile(pattern, (rows // len(pattern), 16, 1)[:pattern.ndim])


RAW = {
    'bgr8': BGR, 'rgb8': BGR[..., ::-1], 'bgra8': cv2.cvtColor(BGR, cv2.COLOR_BGR2BGRA),
    'rgba8': cv2.cvtColor(BGR, cv2.COLOR_BGR2RGBA), 'rgb16': BGR[..., ::-1] * np.uint16(257),
    **{f'bayer_{name}8': tiled(np.reshape([{'r': RED, 'g': GREEN, 'b': BLUE}[c] for c in name],
                                          (2, 2))) for name in ('rggb', 'bggr', 'gbrg', 'grbg')},
    'yuv422': tiled([[[U, Y], [V, Y]]]), 'yuv422_yuy2': tiled([[[Y, U], [Y, V]]]),
    'nv21': np.vstack([tiled([[Y, Y]]), tiled([[V, U]], 12)]),
}


def padded(message, extra):
    rows = np.pad(message.data.reshape(-1, message.step), ((0, 0), (0, extra)), constant_values=7)
    return replace(message, step=message.step + extra, data=rows.ravel())


def as_bgr(message, box=None):
    pixels, encoding = decode_color(message)
    return Frame(pixels, encoding=encoding).bgr(box).astype(int)


@pytest.mark.parametrize('extra', [0, 5])
@pytest.mark.parametrize('encoding', RAW)
def test_every_encoding_gives_the_same_colour_in_any_region(encoding, extra):
    message = replace(padded(store.image(HEADER, RAW[encoding], encoding), extra), height=24)
    assert as_bgr(message).shape == BGR.shape
    for x, y in np.random.default_rng(0).integers(0, 18, (8, 2)):
        assert np.abs(as_bgr(message, Box(x, y, x + 15, y + 7)) - BGR[0, 0]).max() <= 3


@pytest.mark.parametrize(('text', 'extension', 'pixels'), [
    ('rgb8; jpeg compressed bgr8', '.jpg', BGR), ('jpeg', '.jpg', BGR),
    ('bgra8; png compressed bgr8', '.png', BGR), ('rgb8; png compressed rgb8', '.png', RAW['rgb8']),
    ('bayer_grbg8; png compressed ', '.png', RAW['bayer_grbg8']),
    *((f'{name}; tiff compressed ', '.tiff', RAW[name])
      for name in ('rgb8', 'bgr8', 'rgba8', 'bgra8', 'rgb16', 'bayer_rggb8')),
    ('bayer_grbg16; png compressed ', '.png', RAW['bayer_grbg8'] * np.uint16(257)),
    ('bayer_grbg16; png compressed ', '.png', RAW['bayer_grbg8']),
])
def test_compressed_colour_is_not_swapped_twice(text, extension, pixels):
    message = compressed_message(HEADER, text, encoded(extension, pixels))
    assert np.abs(as_bgr(message) - BGR).max() <= 3


@pytest.mark.parametrize('encoding', ['bayer_rggb8', 'bayer_grbg16', 'yuv422', 'mono16'])
def test_an_image_that_was_stored_grey_stays_as_it_is(encoding):
    stripes = tiled([[40, 200]])
    message = compressed_message(HEADER, f'{encoding}; jpeg compressed mono8',
                                 encoded('.jpg', stripes))
    assert np.abs(as_bgr(message) - stripes[..., None]).max() <= 3


def random_depth(seed):
    random = np.random.default_rng(seed)
    shape = random.integers(1, 40, 2)
    depth = random.integers(1, (50, 5000, 65536)[seed % 3], shape).astype(np.uint16)
    depth[random.random(shape) < (0, 0.1, 0.6, 1)[seed % 4]] = 0
    return depth


@pytest.mark.parametrize('seed', range(12))
def test_every_lossless_form_gives_the_same_depth(seed):
    depth = random_depth(seed)
    raw = store.image(HEADER, depth, '16UC1')
    for message in (
        raw, padded(raw, 3), replace(raw, encoding='mono16'),
        replace(store.image(HEADER, depth.byteswap(), '16UC1'), is_bigendian=1),
        compressed_message(HEADER, '16UC1; compressedDepth', bytes(12) + encoded('.png', depth)),
        compressed_message(HEADER, '16UC1; compressedDepth rvl', bytes(12) + encode_rvl(depth)),
        compressed_message(HEADER, '16UC1; tiff compressed', encoded('.tiff', depth)),
    ):
        np.testing.assert_array_equal(decode_depth(message), depth)


@pytest.mark.parametrize('codec', ['png', 'rvl'])
def test_inverse_depth(codec):
    stored = np.array([[0, 9091, 4041]], np.uint16)
    body = encode_rvl(stored) if codec == 'rvl' else encoded('.png', stored)
    message = compressed_message(HEADER, f'32FC1; compressedDepth {codec}',
                                 struct.pack('<iff', 0, 10100, -1009) + body)
    np.testing.assert_allclose(decode_depth(message), [[0, 1, 2]])


def test_damaged_rvl_is_refused_or_keeps_its_size():
    random, depth = np.random.default_rng(3), random_depth(1)
    good, refused = encode_rvl(depth), 0
    for _ in range(200):
        data = bytearray(good[:random.integers(9, len(good) + 1)])
        data[random.integers(8, len(data))] = random.integers(256)
        message = compressed_message(HEADER, '16UC1; compressedDepth rvl', bytes(12) + data)
        try:
            assert decode_depth(message).shape == depth.shape
        except FrameError:
            refused += 1
    assert refused > 150


def png_claiming(side):
    data = bytearray(encoded('.png', BGR))
    data[16:24] = struct.pack('>II', side, side)
    data[29:33] = struct.pack('>I', zlib.crc32(data[12:29]))
    return bytes(data)


GOOD = store.image(HEADER, BGR, 'bgr8')


@pytest.mark.parametrize(('decode', 'message', 'cause'), [
    (decode_color, replace(GOOD, data=GOOD.data[:-1]), '2303 bytes'),
    (decode_color, replace(GOOD, encoding='cmyk'), 'cmyk'),
    (decode_color, replace(GOOD, width=50000), '8192'),
    (decode_color, compressed_message(HEADER, 'png', png_claiming(9000)), '8192'),
    (decode_color, compressed_message(HEADER, 'png', png_claiming(60000)), '8192'),
    (decode_color, compressed_message(HEADER, 'jpeg', b''), 'no JPEG'),
    (decode_depth, GOOD, 'unknown depth encoding'),
    (decode_depth, compressed_message(HEADER, '16UC1; jpeg compressed', encoded('.jpg', BGR)),
     'JPEG'),
    (decode_depth, compressed_message(HEADER, '16UC1; compressedDepth rvl',
                                      bytes(12) + struct.pack('<III', 60000, 60000, 0)), '8192'),
])
def test_a_malformed_image_names_the_cause(decode, message, cause):
    with pytest.raises(FrameError, match=cause):
        decode(message)


@pytest.mark.parametrize(('encoding', 'values', 'expected'), [
    ('16SC1', np.array([[1500, -1]], 'i2'), [1500, 0]),
    ('32SC1', np.array([[1500, 70000]], 'i4'), [1500, 0]),
    ('64FC1', np.array([[1.5, 0]]), [1.5, 0])])
def test_signed_and_double_depth(encoding, values, expected):
    assert decode_depth(store.image(HEADER, values, encoding)).tolist() == [expected]
