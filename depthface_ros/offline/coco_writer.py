"""Detections as COCO labels, for a user to correct and give to `depthface evaluate`."""

import json
from pathlib import Path
from typing import Any

from depthface_ros.face import Result
from depthface_ros.offline.writers import Writer
from depthface_ros.recordings.frames import Origin
from depthface_ros.rgbd.frame import Frame

FACE, PICTURE = 1, 2


class CocoWriter(Writer):
    """It leaves out landmarks, which would go stale when a box is moved."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._images: list[dict[str, Any]] = []
        self._annotations: list[dict[str, Any]] = []

    def write(self, frame: Frame, origin: Origin, result: Result) -> None:
        image_id = origin.number + 1
        self._images.append({'id': image_id, 'file_name': origin.file,
                             'width': frame.bounds.width, 'height': frame.bounds.height})
        for face in result.faces:
            box = face.box
            self._annotations.append({
                'id': len(self._annotations) + 1, 'image_id': image_id, 'category_id': FACE,
                'bbox': [round(value, 1) for value in (box.x0, box.y0, box.width, box.height)],
                'area': round(box.area, 1), 'iscrowd': 0, 'segmentation': [],
                'score': round(face.score, 3)})

    def close(self) -> None:
        self._path.write_text(json.dumps({
            'info': {'description': 'Model-labelled by depthface_ros'}, 'licenses': [],
            'categories': [{'id': FACE, 'name': 'face'}, {'id': PICTURE, 'name': 'picture'}],
            'images': self._images, 'annotations': self._annotations}, indent=1))
