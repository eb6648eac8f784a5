"""Id switches / IDF1 on rendered videos. Then the ids that the people in the labelled videos get,
when the frames are warped as a panning head would see them."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

import walkers
from benchmarks.measuring import heading, row
from benchmarks.sets import LabelledSet
from depthface_ros import Face, Frame, Pipeline
from depthface_ros.demo.scene.meshes import pose
from depthface_ros.rgbd.sampling import grid_pixels

#: Degrees to the right, by seconds.
MOTIONS: dict[str, Callable[[float], float]] = {
    'Still': lambda t: 0,
    'Swaying': lambda t: 12 * np.sin(5 * t),
    'In jerks': lambda t: 10 * np.tanh(5 * np.sin(5 * t)),
    'Looking away and back': lambda t: 70 * np.exp(-((t - 1.2) / 0.4) ** 2),
}


def main(sets: list[LabelledSet]) -> None:
    heading('Scene', 'With TF', 'Without TF', 'Truth inside the 95% ellipsoid')
    for name, scene in walkers.SCENES.items():
        shots = scene()
        runs = [walkers.sightings(shots, [list(map(vars, faces)) for faces in run])
                for run in _with_and_without_tf([shot.frame for shot in shots])]
        scores = [walkers.identity_scores([(who, face['id']) for _, who, face in run])
                  for run in runs]
        row(name.capitalize(), *(f'{switches} / {idf1:.2f}' for switches, idf1 in scores),
            f'{walkers.share_inside_ellipsoid(shots, runs[0]):.0%}')
    heading('Head', 'Ids with TF', 'Ids without TF')
    videos = [each.at_size('VGA').frames for each in sets if each.is_video]
    for name, motion in MOTIONS.items() if videos else ():
        panned = [[_panned(frame, motion((frame.stamp_ns - frames[0].stamp_ns) / 1e9))
                   for frame in frames] for frames in videos]
        counts = [[len({face.id for faces in run for face in faces}) for run in runs]
                  for runs in map(_with_and_without_tf, panned)]
        row(name, *np.sum(counts, axis=0).tolist())


def _with_and_without_tf(frames: list[Frame]) -> list[list[list[Face]]]:
    return [[result.faces for result in map(Pipeline().process, each)]
            for each in (frames, [replace(frame, camera_pose=None) for frame in frames])]


def _panned(frame: Frame, degrees: float) -> Frame:
    """A turn about the camera's own centre shows nothing new, so the warp is exact."""
    assert frame.depth is not None
    turn, shape = pose(yaw=degrees), frame.depth.shape
    rays = np.insert(frame.lens.rays(grid_pixels(frame.bounds, shape)), 2, 1, axis=1)
    before = rays @ turn[:3, :3].T
    before[:, 2] = before[:, 2].clip(1e-3)
    x, y = (frame.lens.project(before) - 0.5).T.reshape(2, *shape).astype(np.float32)
    depth = cv2.remap(frame.depth, x, y, cv2.INTER_NEAREST) / before[:, 2].reshape(shape) / 1000
    return replace(frame, color=cv2.remap(frame.color, x, y, cv2.INTER_LINEAR), depth=depth,
                   camera_pose=walkers.ODOM @ turn)
