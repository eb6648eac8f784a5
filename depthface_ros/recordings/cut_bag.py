"""A bag that a crash, a full disk or a broken copy cut off."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from depthface_ros.errors import RecordingError
from depthface_ros.recordings import salvage
from depthface_ros.recordings.base import END_OF_TIME, DamageError, Record, Recording, Topic

STORAGE_SUFFIXES = '.mcap', '.db3', '.zstd'


def storage_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [file for file in path.iterdir() if file.suffix in STORAGE_SUFFIXES]
    return sorted(files, key=lambda file: [int(n) for n in re.findall(r'\d+', file.stem)])


class CutBag(Recording):
    def __init__(self, path: Path, cause: str) -> None:
        self.path = path
        self._cause = cause
        counts: Counter[tuple[str, str]] = Counter()
        self.start_ns, self.end_ns = END_OF_TIME, 0
        for topic, type_name, time_ns, _ in self._entries():
            counts[topic, type_name] += 1
            self.start_ns, self.end_ns = min(self.start_ns, time_ns), max(self.end_ns, time_ns)
        if not counts:
            raise RecordingError(f'this is no bag, or is cut off before its first message: {cause}')
        self.topics = {name: Topic(type_name, n) for (name, type_name), n in counts.items()}

    def records(self, topics: Collection[str], start_ns: int = 0,
                stop_ns: int = END_OF_TIME) -> Iterator[Record]:
        for topic, _, time_ns, data in self._entries():
            if topic in topics and start_ns <= time_ns < stop_ns:
                yield Record(topic, time_ns, data)
        raise DamageError(f'the bag is cut off or damaged; it can be read for '
                          f'{(self.end_ns - self.start_ns) / 1e9:.2f} s ({self._cause})')

    def _entries(self) -> salvage.Entries:
        for file in storage_files(self.path):
            with suppress(*salvage.DAMAGE_ERRORS):
                yield from salvage.entries(file)
