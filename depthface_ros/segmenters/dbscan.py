"""Open3D's Euclidean clustering."""

from dataclasses import dataclass

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.segmenters.base import Cloud, Segmenter, one_thread
from depthface_ros.settings import setting


@dataclass(frozen=True)
class DbscanSettings:
    reach: float = setting(
        2.0, "Points join within this many sample spacings, plus the sensor's noise.", 1, 20)
    min_points: int = setting(3, 'The neighbours that a point needs to extend a region.', 1, 100)


class Dbscan(Segmenter[DbscanSettings]):
    Settings = DbscanSettings

    def __init__(self, settings: DbscanSettings) -> None:
        import open3d

        super().__init__(settings)
        self._open3d = open3d

    def segment(self, cloud: Cloud) -> Array:
        open3d = self._open3d
        points = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(cloud.points))
        radius = self.settings.reach * cloud.spacing_m + 1.5 * cloud.sigma_m
        with one_thread(open3d):
            return np.array(points.cluster_dbscan(radius, self.settings.min_points))
