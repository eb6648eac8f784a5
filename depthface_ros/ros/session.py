"""Everything that runs while the node is active: inputs to worker to outputs."""

import time

from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from depthface_ros.errors import FrameError
from depthface_ros.pipeline.pipeline import Pipeline
from depthface_ros.ros.diagnostics import Diagnostics
from depthface_ros.ros.input_health import input_problems
from depthface_ros.ros.inputs import Inputs
from depthface_ros.ros.outputs import Outputs
from depthface_ros.ros.worker import Worker
from depthface_ros.streams.assembly import assemble
from depthface_ros.streams.pairing import Pair

TICK_S, REPORT_S = 0.1, 1.0
FIRST_INFO_WAIT_S = 0.05


class Session:
    def __init__(self, node: Node, pipeline: Pipeline, outputs: Outputs) -> None:
        self._node, self._pipeline, self._outputs = node, pipeline, outputs
        self._started_s = time.monotonic()
        self._is_first_frame = True
        self._diagnostics = Diagnostics(node)
        self._worker = Worker(self._process)
        self._inputs = Inputs(node, pipeline.config, self._worker.submit)
        # Simulated time may be paused, or never start.
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._timers = [node.create_timer(TICK_S, self._inputs.tick, clock=steady),
                        node.create_timer(REPORT_S, self._report, clock=steady)]

    def use(self, pipeline: Pipeline) -> None:
        """Takes effect between frames."""
        self._pipeline = pipeline
        self._inputs.reconfigure(pipeline.config)

    def close(self) -> None:
        for timer in self._timers:
            self._node.destroy_timer(timer)
        self._inputs.close()
        self._worker.stop()
        self._diagnostics.close()

    def _process(self, pair: Pair) -> None:
        pipeline, diagnostics, rig = self._pipeline, self._diagnostics, self._inputs.rig
        if self._is_first_frame and 'color' not in rig.infos:
            # Topics keep no order among themselves, so its camera_info may be just behind it.
            time.sleep(FIRST_INFO_WAIT_S)
        self._is_first_frame = False
        try:
            frame, remark, depth_error = assemble(pair, rig)
            if depth_error:
                diagnostics.malformed('bad depth', f'ignored a depth image: {depth_error}')
            elif remark and frame.depth is None:
                diagnostics.fault('alignment', remark)
            elif remark:
                diagnostics.say_once(remark)
            result = pipeline.process(frame)
            self._outputs.publish(frame, pair.color.message.header, result, pipeline.config.node)
            diagnostics.record(frame, result, (time.monotonic_ns() - pair.color.arrival_ns) / 1e9)
        except FrameError as error:
            diagnostics.malformed('bad color', f'dropped a colour image: {error}')
        # Whatever one frame sets off, the next gets its chance.
        except Exception as error:
            diagnostics.fault('pipeline', f'dropped a frame, with the detector '
                              f'{pipeline.config.pipeline.detector}: {error!r}')

    def _report(self) -> None:
        self._diagnostics.publish(input_problems(self._node, self._inputs, self._started_s),
                                  self._inputs.counts, self._worker.dropped,
                                  self._pipeline.config.pipeline.filters)
