"""Everything that runs while the node is active: receiver, then worker, then outputs."""

import time
from collections import Counter
from contextlib import ExitStack
from typing import NamedTuple

from rclpy.node import Node

from depthface_ros.errors import FrameError
from depthface_ros.pipeline.pipeline import Pipeline
from depthface_ros.ros.diagnostics import Diagnostics
from depthface_ros.ros.input_health import has_ended, input_problems
from depthface_ros.ros.inputs import Inputs
from depthface_ros.ros.outputs import Outputs
from depthface_ros.ros.qos import QosOverrides
from depthface_ros.ros.receiver import Receiver
from depthface_ros.ros.worker import Worker
from depthface_ros.streams.alignment import Calibration
from depthface_ros.streams.assembly import assemble
from depthface_ros.streams.pairing import Pair

REPORT_S = 1.0


class _Work(NamedTuple):
    """All that the worker needs for one frame."""

    pair: Pair
    calibration: Calibration
    pipeline: Pipeline


class Session:
    def __init__(self, node: Node, pipeline: Pipeline, outputs: Outputs,
                 overrides: QosOverrides) -> None:
        #: Another pipeline may be put here at any time. It gets the frames that arrive after that.
        self.pipeline = pipeline
        self._node, self._outputs = node, outputs
        self._started_s = self._reported_s = time.monotonic()
        with ExitStack() as stack:
            self._diagnostics = Diagnostics(node, overrides)
            stack.callback(self._diagnostics.close)
            stack.callback(outputs.pause)
            self._worker = Worker(self._process)
            stack.callback(self._worker.stop)
            self._inputs = Inputs(node, pipeline.config, overrides, self._submit)
            stack.callback(self._inputs.close)
            # The first subscriptions are made here, so that a failure stops the activation.
            self._inputs.tick(pipeline.config)
            stack.callback(Receiver(node, self._inputs.urgent, self._tick, self._on_error).stop)
            self.close = stack.pop_all().close

    def _submit(self, pair: Pair, calibration: Calibration) -> None:
        self._worker.submit(_Work(pair, calibration, self.pipeline))

    def _tick(self) -> None:
        self._outputs.view.release()
        try:
            self._inputs.tick(self.pipeline.config)
        finally:
            # After the inputs, so that it knows of a publisher that has just appeared.
            if time.monotonic() - self._reported_s >= REPORT_S:
                self._report()

    def _report(self) -> None:
        self._reported_s, inputs = time.monotonic(), self._inputs
        self._outputs.tick()
        if has_ended(self._node, inputs):
            self._outputs.view.wipe()
        counts = Counter({role: each.messages for role, each in inputs.by_role.items()})
        self._diagnostics.publish(input_problems(self._node, inputs, self._started_s), counts,
                                  self._worker.dropped, self.pipeline.config.pipeline.filters)

    def _on_error(self, error: Exception) -> None:
        self._diagnostics.fault('input', f'could not read an input: {error!r}')

    def _process(self, work: _Work) -> None:
        (pair, calibration, pipeline), diagnostics = work, self._diagnostics
        try:
            frame, remark, depth_error = assemble(pair, calibration)
            if depth_error:
                diagnostics.malformed('bad depth', f'ignored a depth image: {depth_error}')
            elif remark and frame.depth is None:
                diagnostics.fault('alignment', remark)
            elif remark:
                diagnostics.say_once(remark)
            if calibration.placement.problems:
                diagnostics.fault('tf', '; '.join(calibration.placement.problems))
            with_picture = self._outputs.view.is_picture_due()
            result = pipeline.process(frame, will_draw=with_picture)
            if result.depth_problem:
                diagnostics.fault('depth unit', result.depth_problem)
            self._outputs.publish(frame, pair.color.message.header, result, pipeline.config,
                                  with_picture)
            diagnostics.record(frame, result, (time.monotonic_ns() - pair.color.arrival_ns) / 1e9)
        except FrameError as error:
            diagnostics.malformed('bad color', f'dropped a colour image: {error}')
        # Whatever goes wrong with one frame, the next is still processed.
        except Exception as error:
            diagnostics.fault('pipeline', f'dropped a frame, with the detector '
                              f'{pipeline.config.pipeline.detector}: {error!r}')
