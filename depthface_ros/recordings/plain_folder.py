"""The images of a folder that has color/ or rgb/ beside depth/, and no lists."""

import re
from itertools import pairwise
from pathlib import Path

from depthface_ros.errors import RecordingError

FOLDER_NAMES = {'color': ('color', 'colour', 'rgb'), 'depth': ('depth',)}
SUFFIXES = '.png', '.jpg', '.jpeg', '.tif', '.tiff', '.bmp', '.ppm', '.pgm', '.webp', '.npy'


def is_plain_folder(path: Path) -> bool:
    return path.is_dir() and bool(_subfolders(path, 'color'))


def image_files(path: Path, stream: str) -> list[Path]:
    """In natural order, where 2 comes before 10. Hidden files and other kinds are left out."""
    folders = _subfolders(path, stream)
    if len(folders) > 1:
        raise RecordingError(f'it has both {folders[0].name}/ and {folders[1].name}/; keep one')
    return sorted((file for folder in folders for file in folder.iterdir()
                   if file.suffix.lower() in SUFFIXES and not file.name.startswith('.')),
                  key=_natural)


def paired_files(path: Path) -> list[tuple[Path, Path | None]]:
    """Each colour image, with the depth image that has its name, or the numbers in its name."""
    colors, depths = image_files(path, 'color'), image_files(path, 'depth')
    if not colors:
        raise RecordingError(f'{_subfolders(path, "color")[0]} holds no images')
    for first, second in (*pairwise(colors), *pairwise(depths)):
        if _stem(first) == _stem(second):
            raise RecordingError(f'{first} and {second.name} have one name; keep one')
    if not depths:
        return [(color, None) for color in colors]
    for key in (_stem, _numbers):
        keys, by_key = set(map(key, colors)), {key(depth): depth for depth in depths}
        is_unique = len(keys) == len(colors) and len(by_key) == len(depths)
        if is_unique and 2 * len(keys & by_key.keys()) > min(len(colors), len(depths)):
            return [(color, by_key.get(key(color))) for color in colors]
    if len(colors) != len(depths):
        raise RecordingError(
            f'its {len(colors)} colour and {len(depths)} depth images cannot be paired, because '
            f'names such as {colors[0].name} and {depths[0].name} do not match. Give each pair '
            'one name, or list them in rgb.txt and depth.txt')
    return list(zip(colors, depths, strict=True))


def _subfolders(path: Path, stream: str) -> list[Path]:
    return sorted(each for each in path.iterdir()
                  if each.name.lower() in FOLDER_NAMES[stream] and each.is_dir())


def _stem(file: Path) -> object:
    return file.stem.lower()


def _numbers(file: Path) -> object:
    return _natural(file)[1::2]


def _natural(file: Path) -> tuple[str | int, ...]:
    parts = re.split(r'(\d+)', file.stem.lower())
    return tuple(int(part) if index % 2 else part for index, part in enumerate(parts))
