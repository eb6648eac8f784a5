"""What people look at: the markers, the cloud and the debug image, and a frame to look from."""

import array
import threading
import time
from collections import deque
from typing import Any, NamedTuple

from cv_bridge import CvBridge
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import Image, PointCloud2, PointField
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from depthface_ros.face import Result
from depthface_ros.names import VIEW_FRAME
from depthface_ros.outputs.cloud import FIELDS, cloud_points
from depthface_ros.outputs.messages import ResultMessages
from depthface_ros.outputs.pictures import draw
from depthface_ros.rgbd.frame import Frame
from depthface_ros.ros.qos import QosOverrides

# Pictures and clouds skip frames rather than take more of the time, which would cost results.
TIME_SHARE = 0.25
# A robot's TF for a stamp comes later than our result, and rviz2 drops what it cannot yet place.
TF_WAIT_NS, MAX_WAIT_S = 130_000_000, 0.7
_FIELDS = [PointField(name=name, offset=4 * index, datatype=PointField.FLOAT32, count=1)
           for index, name in enumerate(FIELDS)]


class _Scene(NamedTuple):
    """One frame's cloud and markers, each with its publisher."""

    messages: list[tuple[Any, Any]]
    time_ns: int
    made_s: float
    wait_ns: int

    def is_due(self, time_ns: int | None) -> bool:
        return time.monotonic() - self.made_s > MAX_WAIT_S or (
            time_ns is not None and not 0 <= time_ns - self.time_ns < self.wait_ns)


class View:
    def __init__(self, node: Node, overrides: QosOverrides, queue: int, tf_prefix: str) -> None:
        self._node, self._bridge, self._name = node, CvBridge(), tf_prefix + VIEW_FRAME
        self._markers = overrides.create_publisher(node, MarkerArray, '~/markers', queue)
        self._cloud = overrides.create_publisher(node, PointCloud2, '~/cloud', 1)
        self._image = overrides.create_publisher(node, Image, '~/debug_image', 1)
        self._tf_static = node.create_publisher(TFMessage, '/tf_static', QoSProfile(
            depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL))
        self._frames, self._next_s = 0, 0.0
        self._mount: object = None
        self._held: deque[_Scene] = deque()
        self._wipe: Any = None
        self._lock = threading.Lock()

    def is_picture_due(self) -> bool:
        return bool(self._image.get_subscription_count()) and time.monotonic() >= self._next_s

    def publish(self, frame: Frame, header: Any, result: Result, messages: ResultMessages,
                with_picture: bool) -> None:
        started_s, number, self._frames = time.monotonic(), self._frames, self._frames + 1
        with_cloud = bool(self._cloud.get_subscription_count())
        # Markers wait for the cloud, or heads would run ahead of their bodies.
        is_due = not with_cloud or started_s >= self._next_s
        if is_due and (with_cloud or self._markers.get_subscription_count()):
            self._add_scene(frame, header, result, messages, with_cloud)
        self.release(frame.tracking_time_ns)
        if with_picture:
            image = self._bridge.cv2_to_imgmsg(draw(frame, result, number), 'bgr8')
            image.header = header
            self._image.publish(image)
        if with_picture or (with_cloud and is_due):
            self._next_s = started_s + (time.monotonic() - started_s) / TIME_SHARE

    def release(self, time_ns: int | None = None) -> None:
        """Publish the scenes that have waited long enough. `time_ns` is the newest frame's."""
        with self._lock:
            while self._held and self._held[0].is_due(time_ns):
                scene = self._held.popleft()
                # After time has gone back, TF no longer reaches its stamp.
                if time_ns is None or time_ns >= scene.time_ns:
                    for publisher, message in scene.messages:
                        publisher.publish(message)

    def wipe(self) -> None:
        """Markers do not expire by themselves once simulated time has stopped."""
        with self._lock:
            self._held.clear()
            if self._wipe:
                self._markers.publish(MarkerArray(markers=[self._wipe]))
            self._wipe = None

    def close(self) -> None:
        for publisher in (self._markers, self._cloud, self._image, self._tf_static):
            self._node.destroy_publisher(publisher)

    def _add_scene(self, frame: Frame, header: Any, result: Result, messages: ResultMessages,
                   with_cloud: bool) -> None:
        if (mount := (header.frame_id, result.camera_roll, result.is_x_forward)) != self._mount:
            self._mount = mount
            self._tf_static.publish(messages.view_frame(self._name, result, header))
        is_moving = frame.camera_pose is not None and frame.pose_is_live
        scene = _Scene([], frame.tracking_time_ns, time.monotonic(), TF_WAIT_NS * is_moving)
        if with_cloud:
            in_view, pose = messages.in_view(header, result)
            points = b'' if result.depth_problem else cloud_points(frame, pose).tobytes()
            scene.messages.append((self._cloud, _cloud(in_view, points)))
        if self._markers.get_subscription_count():
            markers = messages.markers(result, header)
            scene.messages.append((self._markers, markers))
            self._wipe = markers.markers[0]
        self._held.append(scene)


def _cloud(header: Any, points: bytes) -> Any:
    step = 4 * len(FIELDS)
    return PointCloud2(header=header, height=1, width=len(points) // step, fields=_FIELDS,
                       point_step=step, row_step=len(points), is_dense=True,
                       data=array.array('B', points))
