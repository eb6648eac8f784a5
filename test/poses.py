"""Head pose against the mannequin video's truth, and its steadiness on real videos."""

import json
from collections import defaultdict
from itertools import pairwise

import numpy as np
from scipy.spatial.transform import Rotation

# Faces the camera: x along -z, the person's left along x, and up along -y.
FACING = Rotation.from_matrix([[0, 1, 0], [0, 0, -1], [-1, 0, 0]])


def mannequin_errors(folder, quaternions):
    """Mean absolute error of yaw, pitch and roll in degrees. The set's README has the method."""
    phone = Rotation.from_quat(json.loads((folder / 'attitudes.json').read_text()))
    moved = Rotation.from_euler('z', 180, degrees=True) * phone.inv()
    seen = Rotation.from_quat(quaternions)
    is_frontal = (seen * FACING.inv()).magnitude() < np.radians(15)
    truth = moved * (moved.inv() * seen)[is_frontal].mean()
    angles = [(each * FACING.inv()).as_euler('YXZ', degrees=True) for each in (seen, truth)]
    return np.abs(angles[0] - angles[1]).mean(axis=0)


def direction_steps(results):
    """Degrees that each head's direction moves between consecutive frames."""
    directions = defaultdict(dict)
    for index, result in enumerate(results):
        for face in result.faces:
            directions[face.id][index] = Rotation.from_quat(face.orientation).apply([1, 0, 0])
    return [np.degrees(np.arccos(min(a @ b, 1))) for track in directions.values()
            for (i, a), (j, b) in pairwise(track.items()) if j == i + 1]
