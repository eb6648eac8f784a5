"""Rendered videos of people who walk and cameras that move, with the truth for each frame.

The world has the axes of the camera at rest: x right, y down, z ahead.
"""

from collections import Counter
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from depthface_ros import Frame
from depthface_ros.demo.scene.meshes import block, person, placed, pose, room
from depthface_ros.demo.scene.rendering import render, structured_light
from depthface_ros.rgbd.poses import inverse
from support import PERIOD_NS, START_NS

SHIRTS = [(130, 80, 40), (50, 50, 170), (60, 150, 60), (200, 200, 200), (40, 170, 190)]
#: From that world to odom, whose z is up.
ODOM = np.array([[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 1.5], [0, 0, 0, 1.0]])


class Shot(NamedTuple):
    frame: Frame
    #: Each person's face in the optical frame.
    truth: list


@cache
def furnished_room():
    random = np.random.default_rng(0)
    return room(5) + [block((*random.uniform(0.2, 0.7, 2), 0.02), (x, y, 4.99 - 0.02 * index % 0.1),
                            tuple(random.integers(30, 230, 3)))
                      for index, (x, y) in enumerate(random.uniform((-7, -2.3), (7, 1.3), (90, 2)))]


def film(seconds, people, camera=lambda t: pose(), scenery=None, sensor=structured_light,
         shirts=SHIRTS):
    """`people` and `camera` give a place, or a pose, for each time. None is nowhere."""
    shots = []
    for index in range(round(30 * seconds)):
        t, parts, truth = index / 30, list(scenery or furnished_room()), []
        to_optical = inverse(camera(t))
        for path, shirt in zip(people, shirts, strict=False):
            where = path(t)
            where = where if where is None or np.ndim(where) == 2 else pose(where)
            parts += [] if where is None else placed(person(shirt), where)
            truth.append(None if where is None else (to_optical @ where)[:3, 3])
        frame = render(placed(parts, to_optical), sensor, seed=index,
                       stamp_ns=START_NS + index * PERIOD_NS)
        shots.append(Shot(replace(frame, camera_pose=ODOM @ camera(t)), truth))
    return shots


def walking(start, velocity=(0, 0, 0)):
    return lambda t: np.add(start, np.multiply(velocity, t))


def between(times, places):
    return lambda t: [np.interp(t, times, axis) for axis in np.transpose(places)]


SCENES = {
    'a base that drives and turns': lambda: film(
        5, [walking((-0.7, 0, 3.2)), walking((0.5, -0.1, 3.6)), walking((1.6, 0, 2.8))],
        lambda t: pose((0.15 * t, 0, 0.3 * t), yaw=35 * np.sin(1.4 * t))),
    'three who cross': lambda: film(
        3, [walking((-1, 0, 1.8), (0.7, 0, 0)), walking((1.2, 0, 2.3), (-0.8, 0, 0)),
            walking((0, 0, 3.4), (0, 0, -0.2))]),
    'five who cross, under a swaying head': lambda: film(
        4, [walking((-0.9, 0, 1.7), (0.5, 0, 0)), walking((1.1, 0, 2.1), (-0.6, 0, 0)),
            between([0, 2, 4], [(-1.2, 0, 2.6), (0.8, 0, 2.6), (-0.8, 0, 2.6)]),
            walking((1.4, -0.1, 3.1), (-0.6, 0, 0)), walking((0.1, -0.05, 3.6))],
        lambda t: pose(yaw=10 * np.sin(3 * t))),
    'one leaves as another arrives': lambda: film(
        3, [walking((0.4, 0, 2), (0.9, 0, 0)), walking((2.7, 0, 2.1), (-0.9, 0, 0))]),
}


def without_tf(shots):
    return [Shot(replace(shot.frame, camera_pose=None), shot.truth) for shot in shots]


def sightings(shots, faces_by_frame):
    """(frame number, person, face) for each face that is within 0.3 m of a person."""
    found = []
    for index, (shot, faces) in enumerate(zip(shots, faces_by_frame, strict=True)):
        for face in faces:
            distances = [np.inf if at is None or face['position'] is None
                         else np.linalg.norm(at - face['position']) for at in shot.truth]
            found.append((index, np.argmin(distances) if min(distances) < 0.3 else None, face))
    return found


def identity_scores(pairs):
    """Id switches, and IDF1 over the faces that were found, from (person, id) in order of time."""
    last, switches = {}, 0
    for who, name in pairs:
        switches += who is not None and last.get(who, name) != name
        last[who] = name
    counts = Counter(pair for pair in pairs if pair[0] is not None)
    people, names = ({pair[side] for pair in counts} for side in (0, 1))
    table = np.array([[counts[who, name] for name in names] for who in people])
    return switches, table[linear_sum_assignment(-table)].sum() / len(pairs)


def share_inside_ellipsoid(shots, seen):
    """How often the truth is inside the published 95% ellipsoid."""
    errors = [(face['position'] - shots[index].truth[who], face['covariance'])
              for index, who, face in seen if who is not None]
    return np.mean([error @ np.linalg.solve(covariance, error) < 7.815
                    for error, covariance in errors])
