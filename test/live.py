"""The node as a process, with a camera and a listener beside it on DDS."""

import itertools
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from pathlib import Path

import rclpy
from lifecycle_msgs.srv import ChangeState, GetState
from rcl_interfaces.srv import SetParametersAtomically
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from depthface_ros.names import IMAGE, NODE_TOPICS, POINT_CLOUD, TRANSFORMS
from depthface_ros.outputs.messages import TOPIC_TYPES
from depthface_ros.ros.context import message_class
from depthface_ros.streams import store
from support import PERIOD_NS, START_NS, camera_messages, wait_until

TYPES = TOPIC_TYPES | {'debug_image': IMAGE, 'cloud': POINT_CLOUD,
                       '/tf': TRANSFORMS, '/tf_static': TRANSFORMS,
                       '/diagnostics': 'diagnostic_msgs/msg/DiagnosticArray',
                       '/humans/faces/tracked': 'hri_msgs/msg/IdsList',
                       '/clock': 'rosgraph_msgs/msg/Clock'}
FAULTY_PLUGINS = Path(__file__).with_name('faulty')
_numbers = itertools.count()


def stamp_of(message):
    return message.header.stamp.sec * 10**9 + message.header.stamp.nanosec


def box_of(detection):
    middle, width, height = (detection.bbox.center.position, detection.bbox.size_x,
                             detection.bbox.size_y)
    return middle.x - width / 2, middle.y - height / 2, middle.x + width / 2, middle.y + height / 2


def remapped(**topics):
    """Node arguments that take each role, such as color, from the given topic."""
    return [word for role, topic in topics.items() if topic
            for word in ('-r', f'{NODE_TOPICS[role]}:={topic}')]


def parameters(values):
    return [word for name, value in values.items() for word in ('-p', f'{name}:={value}')]


class LiveNode:
    """Relative topics are in a namespace of the node's own."""

    def __init__(self, *arguments, outputs=('detections',),
                 program=('-m', 'depthface_ros.ros.main'), source=''):
        if not rclpy.ok():
            rclpy.init(args=[], signal_handler_options=rclpy.SignalHandlerOptions.NO)
        self.namespace = f'/camera_{os.getpid()}_{next(_numbers)}'
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        path = os.pathsep.join(filter(None, [str(source), str(FAULTY_PLUGINS),
                                             os.environ.get('PYTHONPATH')]))
        self.process = subprocess.Popen(
            [sys.executable, *program, '--ros-args', '-r',
             f'__ns:={self.namespace}', *map(str, arguments)],
            stdout=self._log, stderr=subprocess.STDOUT, env=os.environ | {'PYTHONPATH': path})
        self.probe = rclpy.create_node('probe', namespace=self.namespace)
        self.heard = defaultdict(list)
        self.sent_s, self.delays_s = {}, []
        self._publishers, self._clients = {}, {}
        self._next_ns = START_NS
        self.listen(*outputs)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.probe)
        self._is_open = True
        self._thread = threading.Thread(target=self._spin)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        if not wait_until(lambda: self.process.poll() is not None, 5):
            self.process.kill()
        self._is_open = False
        self._thread.join()
        self._executor.shutdown()
        self.probe.destroy_node()
        self._log.close()

    def _spin(self):
        while self._is_open:
            self._executor.spin_once(0.05)

    @property
    def log(self):
        return Path(self._log.name).read_text()

    def listen(self, *names):
        for name in names:
            topic = name if name.startswith('/') else f'depthface/{name}'
            qos = QoSProfile(depth=200)
            if name == '/tf_static':
                qos.durability = DurabilityPolicy.TRANSIENT_LOCAL
            self.probe.create_subscription(message_class(TYPES[name]), topic,
                                           self._recorder(name), qos)

    def _recorder(self, name):
        def record(message):
            if name == 'detections' and (sent_s := self.sent_s.pop(stamp_of(message), None)):
                self.delays_s.append(time.monotonic() - sent_s)
            self.heard[name].append(message)
        return record

    def ready(self):
        assert wait_until(lambda: 'active:' in self.log or self.process.poll(), 60), self.log
        assert wait_until(lambda: self.probe.count_publishers('depthface/detections')), self.log
        return self

    def advertise(self, entries, reliable=True, wait=True):
        """Publishers for these (topic, time, message) entries, once the node has subscribed."""
        new = {topic: message.__msgtype__ for topic, _, message in entries
               if topic not in self._publishers}
        for topic, kind in new.items():
            qos = QoSProfile(depth=10)
            if not reliable:
                qos.reliability = ReliabilityPolicy.BEST_EFFORT
            if topic.endswith('/tf_static'):
                qos.durability = DurabilityPolicy.TRANSIENT_LOCAL
            self._publishers[topic] = self.probe.create_publisher(message_class(kind), topic, qos)
        if wait and new:
            for topic in new:
                assert wait_until(lambda topic=topic: self._is_matched(topic)), topic
            # ROS cannot say when the node's side has matched too.
            time.sleep(0.2)

    def _is_matched(self, topic):
        """The node replaces a subscription once it has seen the publisher's QoS."""
        publisher = self._publishers[topic]
        wanted = publisher.qos_profile
        return publisher.get_subscription_count() and any(
            each.node_namespace == self.namespace and each.node_name == 'depthface'
            and each.qos_profile.durability == wanted.durability
            and (topic.endswith(('/tf', '/clock'))
                 or each.qos_profile.reliability == wanted.reliability)
            for each in self.probe.get_subscriptions_info_by_topic(topic))

    def unplug_camera(self):
        while self._publishers:
            self.probe.destroy_publisher(self._publishers.popitem()[1])

    def play(self, entries):
        """Publish at the entries' own pace, once `advertise` has seen their topics."""
        began = None
        for topic, time_ns, message in entries:
            data = store.serialize(message)
            began = began or (time.monotonic(), time_ns)
            time.sleep(max(began[0] + (time_ns - began[1]) / 1e9 - time.monotonic(), 0))
            if getattr(message, 'encoding', '').startswith(('rgb', 'bgr')):
                self.sent_s[stamp_of(message)] = time.monotonic()
            self._publishers[topic].publish(data)

    def messages(self, count, frame=None, start_ns=None):
        """A 30 Hz camera on the node's own topics, going on from where it last was."""
        start_ns = start_ns or self._next_ns
        self._next_ns = start_ns + count * PERIOD_NS
        return list(camera_messages(count, self.namespace, frame, start_ns))

    def results_of(self, entries, reliable=True):
        """Play the entries, and give the detections that they bring."""
        self.advertise(entries, reliable)
        self.heard['detections'].clear()
        self.play(entries)
        colors = [stamp_of(message) for topic, _, message in entries
                  if topic.endswith('rgb/image_raw')]
        heard = self.heard['detections']
        # The newest frame is never dropped, so its result is the last.
        is_unique = colors.count(colors[-1]) == 1
        assert not is_unique or wait_until(
            lambda: heard and stamp_of(heard[-1]) == colors[-1]), self.log
        return list(heard) if is_unique else self.settled(len(colors))

    def settled(self, count, quiet_s=3.0):
        """The detections so far, once there are this many or no more come."""
        heard, before = self.heard['detections'], -1
        while before < len(heard) < count:
            before = len(heard)
            wait_until(lambda before=before: len(heard) > before, quiet_s)
        return list(heard)

    def status(self, wanted='', seconds=8):
        """The node's next diagnostics that say `wanted`, as the message and its values."""
        self.heard['/diagnostics'].clear()
        found = wait_until(lambda: [
            status for array in self.heard['/diagnostics'] for status in array.status
            if status.name.startswith(self.namespace[1:]) and wanted in status.message], seconds)
        assert found, f'no diagnostics say {wanted!r}: {self.log}'
        return found[0].message, {value.key: float(value.value) for value in found[0].values}

    def request(self, service, name, **fields):
        if name not in self._clients:
            self._clients[name] = self.probe.create_client(service, f'depthface/{name}')
            assert self._clients[name].wait_for_service(60), self.log
            # The answer is lost if the node has not yet discovered the client.
            time.sleep(0.3)
        return self._clients[name].call_async(service.Request(**fields))

    def call(self, service, name, **fields):
        answer = self.request(service, name, **fields)
        assert wait_until(answer.done), self.log
        return answer.result()

    def set(self, values):
        given = [Parameter(name, value=value).to_parameter_msg() for name, value in values.items()]
        return self.call(SetParametersAtomically, 'set_parameters_atomically',
                         parameters=given).result

    def transition(self, label):
        transition = message_class('lifecycle_msgs/msg/Transition')(label=label)
        return self.call(ChangeState, 'change_state', transition=transition).success

    @property
    def state(self):
        return self.call(GetState, 'get_state').current_state.label
