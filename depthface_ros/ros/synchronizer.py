"""Live pairing: message_filters matches close stamps, and the Pairer takes what it leaves."""

from message_filters import ApproximateTimeSynchronizer, SimpleFilter

from depthface_ros.streams.pairing import Pairer, Sample

# Just under half a frame at 30 Hz. message_filters is greedy, so more would pair neighbours.
SLOP_S = 0.016
QUEUE = 5


class Synchronizer:
    def __init__(self, pairer: Pairer) -> None:
        self._pairer = pairer
        self._restart()

    def add_color(self, sample: Sample) -> None:
        self._pairer.add_color(sample)
        self._offer(0, sample)

    def add_depth(self, sample: Sample) -> None:
        self._pairer.add_depth(sample)
        self._offer(1, sample)

    def _offer(self, side: int, sample: Sample) -> None:
        # A full queue drops its lowest stamp, so after time goes back no new image would stay.
        if self._rewinds != self._pairer.rewinds:
            self._restart()
        if self._pairer.has_exact_stamps:
            self._inputs[side].signalMessage(sample.message)

    def _restart(self) -> None:
        self._rewinds = self._pairer.rewinds
        self._inputs = [SimpleFilter(), SimpleFilter()]
        ApproximateTimeSynchronizer(self._inputs, QUEUE, SLOP_S).registerCallback(
            self._pairer.accept)
