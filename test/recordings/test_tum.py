import numpy as np
import pytest

from depthface_ros import DepthfaceError
from support import frames_of


@pytest.mark.parametrize('resave', [
    lambda text: text.replace('\n', '\r\n').encode('utf-8-sig'),
    lambda text: ('# a comment\n\n' + text.replace('\n', '  # more\n \n')).encode(),
    lambda text: text.replace('rgb/', 'rgb\\').replace(' depth/', '\tdepth/').strip().encode(),
])
def test_files_as_people_save_them_read_alike(recording, own_recording, resave):
    for name in ('rgb.txt', 'depth.txt', 'camera.yaml'):
        (own_recording / name).write_bytes(resave((recording / name).read_text()))
    for clean, resaved in zip(frames_of(recording), frames_of(own_recording), strict=True):
        assert (clean.stamp_ns, clean.camera) == (resaved.stamp_ns, resaved.camera)
        np.testing.assert_array_equal(clean.depth, resaved.depth)


def test_stamps_are_exact_and_depth_is_in_fifths_of_a_millimetre(own_recording):
    for name in ('rgb', 'depth'):
        (own_recording / f'{name}.txt').write_text(f'1548339827.785410 {name}/0000.png')
    (frame,) = frames_of(own_recording)
    assert frame.stamp_ns == 1548339827785410000
    assert np.median(frame.depth[:20]) == pytest.approx(2200, abs=15)


@pytest.mark.parametrize(('name', 'text', 'cause'), [
    ('rgb.txt', '\n1000,5 rgb/0000.png', 'rgb.txt, line 2'),
    ('depth.txt', '1 depth/gone.png', 'no file .*gone.png'), ('rgb.txt', '# none', 'no images'),
    ('camera.yaml', 'image_width: 640', 'no focal length'),
    ('camera.yaml', 'camera_matrix: {data: [525,5, 0, 1, 0, 525,5, 1, 0, 0, 1]}', 'must hold 9'),
    ('rgb/0001.png', 'not a picture', '0001.png'),
])
def test_a_broken_file_is_named(own_recording, name, text, cause):
    (own_recording / name).write_text(text)
    with pytest.raises(DepthfaceError, match=cause):
        frames_of(own_recording)
