"""The published method's segmentation: mean shift on colour and position together."""

from dataclasses import dataclass

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.segmenters.base import NOISE, Cloud, Segmenter, one_thread
from depthface_ros.settings import setting

MAX_STEPS = 20


@dataclass(frozen=True)
class MeanShiftSettings:
    geometry_weight: float = setting(
        1.0, "The paper's lambda: 0 is colour alone, a large value geometry alone.", 0, 100)
    bandwidth: float = setting(2.5, "The kernel's radius, in standard deviations.", 0.1, 100)
    min_share: float = setting(0.03, 'Regions with less of the points are noise.', 0, 1)


class MeanShift(Segmenter[MeanShiftSettings]):
    Settings = MeanShiftSettings

    def __init__(self, settings: MeanShiftSettings) -> None:
        import open3d

        super().__init__(settings)
        self._open3d = open3d

    def segment(self, cloud: Cloud) -> Array:
        features = np.hstack([_normalized(cloud.lab()),
                              _normalized(cloud.points) * self.settings.geometry_weight])
        with one_thread(self._open3d):
            modes = self._climb(features)
        labels = np.full(len(modes), NOISE)
        unassigned = np.ones(len(modes), bool)
        region = 0
        while unassigned.any():
            distances = np.linalg.norm(modes - modes[unassigned.argmax()], axis=1)
            members = unassigned & (distances <= self.settings.bandwidth / 2)
            unassigned &= ~members
            if members.mean() >= self.settings.min_share:
                labels[members] = region
                region += 1
        return labels

    def _climb(self, features: Array) -> Array:
        """Move each point to the mean of its neighbours until all stand still."""
        core, radius = self._open3d.core, self.settings.bandwidth
        index = core.nns.NearestNeighborSearch(core.Tensor(features))
        index.fixed_radius_index(radius)
        modes, mode_of_point = features, np.arange(len(features))
        for _ in range(MAX_STEPS):
            neighbours, _, splits = (part.numpy() for part in index.fixed_radius_search(
                core.Tensor(modes), radius, sort=False))
            shifted = np.add.reduceat(features[neighbours], splits[:-1]) / np.diff(splits)[:, None]
            settled = np.abs(shifted - modes).max() < radius / 100
            # Paths that have met go on as one.
            _, first, merged = np.unique(np.round(shifted / (radius / 8)), axis=0,
                                         return_index=True, return_inverse=True)
            modes, mode_of_point = shifted[first], merged.ravel()[mode_of_point]
            if settled:
                break
        return np.asarray(modes[mode_of_point])


def _normalized(values: Array) -> Array:
    return np.asarray((values - values.mean(axis=0)) / max(values.std(axis=0).mean(), 1e-6), float)
