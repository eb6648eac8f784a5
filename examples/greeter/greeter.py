"""Points at the nearest checked person, and greets each person once when they face the robot.

Start depthface with target_frame set to base_link, and then: python3 greeter.py
"""

import math
from contextlib import suppress

import rclpy
from geometry_msgs.msg import PointStamped, Pose
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from std_msgs.msg import String
from vision_msgs.msg import Detection3DArray

ROBOT_FRAME = 'base_link'
MAX_ANGLE = math.radians(35)


def faces_the_robot(pose: Pose) -> bool:
    """Seen from above. A face's x axis points out of the face."""
    q, at = pose.orientation, pose.position
    heading = math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y * q.y + q.z * q.z))
    return abs(math.remainder(heading - math.atan2(-at.y, -at.x), math.tau)) < MAX_ANGLE


class Greeter(Node):
    def __init__(self) -> None:
        super().__init__('greeter')
        self.greeted: set[str] = set()
        self.look_at = self.create_publisher(PointStamped, 'look_at', 10)
        self.say = self.create_publisher(String, 'say', 10)
        self.create_subscription(Detection3DArray, 'depthface/detections_3d', self.on_faces, 10)

    def on_faces(self, array: Detection3DArray) -> None:
        if array.header.frame_id != ROBOT_FRAME:
            self.get_logger().warning(f'faces are not in {ROBOT_FRAME}; set target_frame to it',
                                      throttle_duration_sec=10)
            return
        people = {face.id: face.results[0].pose.pose for face in array.detections
                  if all(each.hypothesis.class_id != 'unchecked' for each in face.results)}
        if people:
            nearest = min((pose.position for pose in people.values()),
                          key=lambda at: math.hypot(at.x, at.y))
            self.look_at.publish(PointStamped(header=array.header, point=nearest))
        for name, pose in people.items():
            if name not in self.greeted and faces_the_robot(pose):
                self.greeted.add(name)
                self.say.publish(String(data=f'Hello, person {name}'))
                self.get_logger().info(f'greeted {name}')


if __name__ == '__main__':
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Greeter())
