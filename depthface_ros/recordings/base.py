"""What every kind of recording offers."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from depthface_ros.errors import RecordingError
from depthface_ros.streams.store import deserialize

END_OF_TIME = 2**63 - 1


class Topic(NamedTuple):
    type: str
    messages: int


class Record(NamedTuple):
    topic: str
    time_ns: int
    #: As ROS 2 sends it, whatever the recording's own form.
    cdr: bytes


class DamageError(RecordingError):
    """What was read before this error is good."""


class Recording(ABC):
    path: Path
    topics: dict[str, Topic]
    start_ns: int
    end_ns: int

    @abstractmethod
    def records(self, topics: Collection[str], start_ns: int = 0,
                stop_ns: int = END_OF_TIME) -> Iterator[Record]:
        """The messages on these topics in recorded order."""

    def use_depth_unit(self, unit_m: float) -> bool:
        """For a recording that turns its depth into millimetres as it reads. Others give False."""
        return False

    def color_file(self, index: int) -> str | None:
        """The file that holds this colour image, if it has one of its own."""
        return None

    def count_before(self, topic: str, time_ns: int) -> int:
        if time_ns <= self.start_ns:
            return 0
        return sum(1 for _ in self.opening_records([topic], time_ns))

    def close(self) -> None:  # noqa: B027
        """Release open files."""

    def message(self, record: Record) -> Any:
        try:
            return deserialize(record.cdr, self.topics[record.topic].type)
        except Exception as error:
            raise DamageError(f'a message on {record.topic} is damaged: {error}') from None

    def opening_records(self, topics: Collection[str],
                        stop_ns: int = END_OF_TIME) -> Iterator[Record]:
        """For looking ahead. Damage ends it quietly, because the real pass will report it."""
        with suppress(DamageError):
            yield from self.records(topics, stop_ns=stop_ns) if topics else ()

    def opening_messages(self, topic: str) -> Iterator[Any]:
        with suppress(DamageError):
            yield from map(self.message, self.opening_records([topic]))
