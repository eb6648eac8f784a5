"""Writing rendered shots as a labelled TUM folder."""

import json
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np
import yaml

from depthface_ros.demo.scene.hall import RATE_HZ, Shot
from depthface_ros.demo.scene.rendering import KINECT
from depthface_ros.recordings.tum_lists import TUM_UNIT_M
from depthface_ros.rgbd.sampling import MILLIMETRE

#: All that the demo's folder holds. One with anything else in it is not ours to replace.
CONTENTS = ('rgb.txt', 'depth.txt', 'camera.yaml', 'labels.json', 'rgb', 'depth',
            'rgb/00[0-7][0-9].png', 'depth/00[0-7][0-9].png')


def write_recording(folder: Path, shots: Iterable[Shot], period_s: float = 1 / RATE_HZ) -> None:
    lists = {'rgb': '', 'depth': ''}
    images, annotations = [], []
    for name in lists:
        (folder / name).mkdir(parents=True, exist_ok=True)
    for index, (frame, faces, pictures) in enumerate(shots):
        assert frame.depth is not None
        depth = frame.depth * np.uint16(round(MILLIMETRE / TUM_UNIT_M))
        for name, pixels in (('rgb', frame.color), ('depth', depth)):
            file = f'{name}/{index:04}.png'
            (folder / file).write_bytes(cv2.imencode('.png', pixels)[1].tobytes())
            lists[name] += f'{1000 + index * period_s:.6f} {file}\n'
        images.append({'id': index, 'file_name': f'rgb/{index:04}.png'})
        annotations += [{'image_id': index, 'category_id': category,
                         'bbox': [box.x0, box.y0, box.width, box.height]}
                        for category, boxes in ((1, faces), (2, pictures)) for box in boxes]
    for name, text in lists.items():
        (folder / f'{name}.txt').write_text(text)
    (folder / 'camera.yaml').write_text(yaml.safe_dump(
        {'image_width': 640, 'image_height': 480,
         'camera_matrix': {'rows': 3, 'cols': 3, 'data': KINECT.matrix.ravel().tolist()}},
        default_flow_style=None))
    (folder / 'labels.json').write_text(json.dumps(
        {'categories': [{'id': 1, 'name': 'face'}, {'id': 2, 'name': 'picture'}],
         'images': images, 'annotations': annotations}))
