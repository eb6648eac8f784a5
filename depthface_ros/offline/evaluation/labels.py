"""COCO labels of faces, of heads that count neither way, and of pictures."""

import json
import math
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from depthface_ros.boxes import Box
from depthface_ros.errors import RecordingError
from depthface_ros.face import Landmarks


class LabelledFace(NamedTuple):
    box: Box
    eyes: Landmarks = ()


@dataclass
class ImageLabels:
    faces: list[LabelledFace] = field(default_factory=list)
    ignored: list[Box] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)


def read_labels(path: Path, images: list[Path]) -> dict[Path, ImageLabels]:
    """By the resolved path of each of the set's `images` that is labelled."""
    try:
        return _labels(json.loads(path.read_bytes()), path, images)
    except OSError as error:
        raise RecordingError(f'cannot read the labels: {error}') from None
    except KeyError as error:
        raise RecordingError(f'{path} is not in COCO format: {error} is missing') from None
    except RecursionError:
        raise RecordingError(f"{path} is nested too deeply: Python's limit is about "
                             f'{sys.getrecursionlimit()} levels') from None
    except (ValueError, TypeError, AttributeError, IndexError, OverflowError) as error:
        raise RecordingError(f'{path} is not COCO JSON: {error}') from None


def _files(coco: Any, path: Path, images: list[Path]) -> dict[str, Path]:
    """By image id. Labelling tools often keep only a file's name, or add a folder of their own."""
    known, by_name = {image.resolve() for image in images}, defaultdict(set)
    for image in images:
        by_name[image.name].add(image.resolve())
    files = {}
    for image in coco['images']:
        file = path.parent / (name := image['file_name']).replace('\\', '/')
        found = {file.resolve()} & known or by_name[file.name]
        if len(found) != 1:
            fault = ('fits several colour images' if found else 'is missing' if not file.is_file()
                     else 'is not among the colour images of rgb.txt or the folder')
            raise RecordingError(f'{path} names the image {name}, which {fault}')
        (files[str(image['id'])],) = found
    return files


def _labels(coco: Any, path: Path, images: list[Path]) -> dict[Path, ImageLabels]:
    files = _files(coco, path, images)
    labels = {file: ImageLabels() for file in files.values()}
    categories = {str(category['id']): category for category in coco['categories']}
    names = {key: category['name'].strip().lower() for key, category in categories.items()}
    if 'face' not in names.values():
        raise RecordingError(f'{path} holds no faces: no category is named "face", only '
                             f'{", ".join(names.values()) or "none"}')

    for annotation in coco['annotations']:
        image_id, category_id = str(annotation['image_id']), str(annotation['category_id'])
        if image_id not in files or category_id not in names:
            raise RecordingError(f'{path}: an annotation names image {image_id} and category '
                                 f'{category_id}, and one of them is not listed')
        x, y, width, height = map(float, annotation['bbox'])
        if not (math.isfinite(x + y + width + height) and width > 0 and height > 0):
            raise RecordingError(f'{path}: bbox {annotation["bbox"]} is no [x, y, width, height]')
        box, image = Box(x, y, x + width, y + height), labels[files[image_id]]
        if int(annotation.get('iscrowd') or 0):
            image.ignored.append(box)
        elif names[category_id] == 'face':
            image.faces.append(LabelledFace(box, _eyes(annotation, categories[category_id])))
        elif names[category_id] == 'picture':
            image.pictures.append(box)
    return labels


def _eyes(annotation: Any, category: Any) -> Landmarks:
    """The two keypoints named as eyes, or the first two where they have no names."""
    values = annotation.get('keypoints') or []
    points = [values[at:at + 3] for at in range(0, len(values), 3)]
    names = category.get('keypoints') or ['eye', 'eye']
    eyes = tuple(
        (float(x), float(y))
        for name, (x, y, visibility) in zip(names, points, strict=False)
        if 'eye' in name.lower() and 'brow' not in name.lower() and int(visibility)
    )
    return eyes if len(eyes) == 2 and eyes[0] != eyes[1] else ()
