"""People, pictures and furniture as meshes. Axes are the optical frame's: y down, z away."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import cv2
import numpy as np
import open3d
from scipy.spatial.transform import Rotation

from depthface_ros.arrays import Array
from depthface_ros.errors import ConfigError

Point = Sequence[float]

HEAD_RADII = (0.08, 0.115, 0.095)
FACE_SIZE = (0.145, 0.19)
# Where the face is in the portrait, and its scale at life size.
PORTRAIT_CENTER, PORTRAIT_PX_PER_M = (224, 116), 600


@cache
def portrait() -> Array:
    """NASA's public-domain photograph of Eileen Collins, which scikit-image ships."""
    try:
        from skimage import data
    except ImportError:
        raise ConfigError('rendered scenes need scikit-image: pip install scikit-image') from None
    return cv2.cvtColor(np.asarray(data.astronaut()), cv2.COLOR_RGB2BGR)


def pose(at: Point = (0, 0, 0), yaw: float = 0, pitch: float = 0, roll: float = 0) -> Array:
    """A 4 x 4 transform; angles are degrees about y, x and z."""
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_euler('yxz', [yaw, pitch, roll], degrees=True).as_matrix()
    matrix[:3, 3] = at
    return matrix


@dataclass(frozen=True, eq=False)
class Part:
    """A mesh in one plain colour or, with `color` None, with the portrait projected along z."""

    vertices: Array
    triangles: Array
    color: tuple[int, int, int] | None = None
    pose: Array = field(default_factory=pose)


def placed(parts: list[Part], where: Array, scale: float = 1) -> list[Part]:
    scaled = where @ np.diag([scale, scale, scale, 1])
    return [replace(part, pose=scaled @ part.pose) for part in parts]


def ellipsoid(radii: Point, at: Point, color: tuple[int, int, int] | None = None) -> Part:
    mesh = open3d.geometry.TriangleMesh.create_sphere(1.0, 24)
    return Part(np.asarray(mesh.vertices) * radii + at, np.array(mesh.triangles), color)


def block(size: Point, at: Point, color: tuple[int, int, int] | None = None) -> Part:
    mesh = open3d.geometry.TriangleMesh.create_box()
    return Part((np.asarray(mesh.vertices) - 0.5) * size + at, np.array(mesh.triangles), color)


def torso(color: tuple[int, int, int] | None = (130, 80, 40)) -> list[Part]:
    """The middle of the chest is at the origin."""
    return [ellipsoid((0.21, 0.42, 0.12), (0, 0, 0.12), color)]


def person(shirt: tuple[int, int, int] = (130, 80, 40)) -> list[Part]:
    """Faces the camera, with the middle of the face's surface at the origin."""
    back = HEAD_RADII[2]
    return [ellipsoid(HEAD_RADII, (0, 0, back)),
            ellipsoid((0.016, 0.028, 0.025), (0, 0.012, 0.008)),
            ellipsoid((0.052, 0.12, 0.055), (0, 0.13, back + 0.02), (125, 150, 195)),
            ellipsoid((0.23, 0.09, 0.09), (0, 0.25, back + 0.02), shirt),
            *placed(torso(shirt), pose((0, 0.55, 0))),
            *(ellipsoid((0.085, 0.45, 0.085), (x, 1.15, 0.12), (60, 50, 45)) for x in (-0.1, 0.1))]


def picture(width: float = 0.32, height: float = 0.38) -> list[Part]:
    """A flat print of a life-size face at the origin."""
    return [block((width, height, 0.002), (0, 0, 0.001))]


def cutout() -> list[Part]:
    """A life-size print cut around the head."""
    return [ellipsoid((*HEAD_RADII[:2], 0.001), (0, 0, 0.001))]


def standee() -> list[Part]:
    """A life-size print of a whole person, cut around their outline."""
    return [replace(part, vertices=(part.vertices + part.pose[:3, 3]) * (1, 1, 0.005), pose=pose())
            for part in person()]


def bent(width: float, height: float, radius: float) -> list[Part]:
    """A print that is bent around an upright cylinder."""
    turns = np.linspace(-0.5, 0.5, 25) * width / radius
    vertices = np.array([(radius * np.sin(turn), y, radius * (1 - np.cos(turn)))
                         for turn in turns for y in (-height / 2, height / 2)])
    return [Part(vertices, np.arange(len(vertices) - 2)[:, None] + np.arange(3))]


def room(depth: float) -> list[Part]:
    return [block((30, 20, 0.1), (0, 0, depth + 0.05), (205, 215, 220)),
            block((30, 0.1, 30), (0, 1.5, 0), (95, 115, 140))]
