"""Writing the demo's synthetic room as a labelled TUM folder."""

import json
from pathlib import Path

import cv2
import numpy as np
import yaml

from depthface_ros.demo.scene.meshes import person, picture, placed, pose, room
from depthface_ros.demo.scene.rendering import KINECT, face_box, render
from depthface_ros.recordings.tum_lists import TUM_UNIT_M
from depthface_ros.rgbd.sampling import MILLIMETRE

RATE_HZ = 30
WALL_M = 2.2
GIANT = 3.2
#: All that the folder holds. One with anything else in it is not ours to replace.
CONTENTS = ('rgb.txt', 'depth.txt', 'camera.yaml', 'labels.json', 'rgb', 'depth',
            'rgb/00[0-2][0-9].png', 'depth/00[0-2][0-9].png')


def write_recording(folder: Path, frames: int = 30) -> None:
    """A person walks in front of a wall with a life-size poster and a giant one."""
    life_size, giant = pose((-0.85, -0.3, WALL_M - 0.004)), pose((0.72, -0.2, WALL_M - 0.01))
    fixed = [
        *room(WALL_M),
        *placed(picture(0.4, 0.38), life_size),
        *placed(picture(), giant, GIANT),
    ]
    lists = {'rgb': '', 'depth': ''}
    images, annotations = [], []
    for name in lists:
        (folder / name).mkdir(parents=True, exist_ok=True)
    for index in range(frames):
        walker = pose((-0.3 + 0.2 * index / RATE_HZ, -0.15, 1.3))
        frame = render(fixed + placed(person(), walker), seed=index)
        assert frame.depth is not None
        for name, pixels in (
            ('rgb', frame.color),
            ('depth', frame.depth * np.uint16(round(MILLIMETRE / TUM_UNIT_M))),
        ):
            (folder / name / f'{index:04}.png').write_bytes(
                cv2.imencode('.png', pixels)[1].tobytes()
            )
            lists[name] += f'{1000 + index / RATE_HZ:.6f} {name}/{index:04}.png\n'
        images.append({'id': index, 'file_name': f'rgb/{index:04}.png'})
        for category, box in ((1, face_box(walker)), (2, face_box(life_size)),
                              (2, face_box(giant, GIANT))):
            annotations.append({'image_id': index, 'category_id': category,
                                'bbox': [box.x0, box.y0, box.width, box.height]})
    for name, text in lists.items():
        (folder / f'{name}.txt').write_text(text)
    (folder / 'camera.yaml').write_text(yaml.safe_dump(
        {'image_width': 640, 'image_height': 480,
         'camera_matrix': {'rows': 3, 'cols': 3, 'data': KINECT.matrix.ravel().tolist()}},
        default_flow_style=None))
    (folder / 'labels.json').write_text(json.dumps(
        {'categories': [{'id': 1, 'name': 'face'}, {'id': 2, 'name': 'picture'}],
         'images': images, 'annotations': annotations}))
