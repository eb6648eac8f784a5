"""Runs the node, and times its pipeline."""

import time

import cv2

from depthface_ros import Frame, Pipeline, Result
from depthface_ros.ros.main import main

if __name__ == '__main__':
    seconds, process = [0.0], Pipeline.process

    def timed(self: Pipeline, frame: Frame, **options: bool) -> Result:
        started = time.thread_time()
        result = process(self, frame, **options)
        seconds[0] += time.thread_time() - started
        return result

    # Or OpenCV's threads would do part of the pipeline's work off this clock.
    cv2.setNumThreads(1)
    Pipeline.process = timed  # type: ignore[method-assign, assignment]
    main()
    print(f'\n{seconds[0]}')
