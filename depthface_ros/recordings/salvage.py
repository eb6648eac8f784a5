"""Reading storage files front to back, for bags that lost their index with their end.

Each reader yields (topic, type, time, data), and raises whatever it meets at the damage.
"""

import io
import shutil
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from rosbags.rosbag1 import reader as ros1
from rosbags.rosbag2 import ReaderError
from rosbags.rosbag2.storage_mcap import McapReader, zstd  # type: ignore[attr-defined]
from rosbags.serde import SerdeError
from rosbags.typesys.msg import normalize_msgtype

from depthface_ros.recordings.bag import ROS1_TYPES, is_ros1, ros1_to_cdr, unpacked

Entries = Iterator[tuple[str, str, int, bytes]]

#: What the readers and decompressors raise on cut or garbled data. Anything else is our fault.
DAMAGE_ERRORS = (ros1.ReaderError, ReaderError, SerdeError, zstd.ZstdError, sqlite3.Error,
                 struct.error, EOFError, LookupError, MemoryError, OSError, OverflowError,
                 RuntimeError, ValueError)
MCAP_MAGIC_BYTES = 8
MCAP_RECORD = struct.Struct('<BQ')


def entries(path: Path) -> Entries:
    if is_ros1(path):
        with path.open('rb') as file:
            file.readline()
            yield from _ros1_entries(file, {})
    elif path.suffix == '.zstd':
        with TemporaryDirectory() as folder:
            plain = Path(folder, path.stem)
            with zstd.open(path) as source, plain.open('wb') as target, suppress(EOFError):
                shutil.copyfileobj(source, target)
            yield from entries(plain)
    else:
        read = _mcap_entries if path.suffix == '.mcap' else _sqlite_entries
        for topic, type_name, time_ns, data in read(path):
            yield topic, type_name, time_ns, unpacked(data)


def _mcap_entries(path: Path) -> Entries:
    size = path.stat().st_size
    with path.open('rb') as file:
        # rosbags can scan without an index, once it is told where the whole records end.
        end = file.seek(MCAP_MAGIC_BYTES)
        while len(head := file.read(MCAP_RECORD.size)) == MCAP_RECORD.size:
            following = file.tell() + MCAP_RECORD.unpack(head)[1]
            if following > size:
                break
            end = file.seek(following)
        reader = McapReader(path)
        reader.bio, reader.data_start, reader.data_end = file, MCAP_MAGIC_BYTES, end
        with suppress(*DAMAGE_ERRORS):
            reader.meta_scan()
        for connection, time_ns, data in reader.messages_scan(reader.connections):
            yield connection.topic, connection.msgtype, time_ns, data


def _sqlite_entries(path: Path) -> Entries:
    # One thread reads ahead, and another may close the file.
    with closing(sqlite3.connect(f'{path.resolve().as_uri()}?immutable=1', uri=True,
                                 check_same_thread=False)) as database:
        # Without this, SQLite refuses a file that is shorter than its header says.
        database.execute('PRAGMA writable_schema = ON')
        topics = {row[0]: row[1:] for row in database.execute('SELECT id, name, type FROM topics')}
        rows = database.execute('SELECT topic_id, timestamp, data FROM messages ORDER BY id')
        for topic_id, time_ns, data in rows:
            name, type_name = topics[topic_id]
            yield name, type_name, time_ns, data


def _ros1_entries(file: BinaryIO, connections: dict[int, tuple[str, str | None]]) -> Entries:
    while file.read(1):
        file.seek(-1, io.SEEK_CUR)
        header = ros1.Header.read(file)
        kind = header.get_uint8('op')
        if kind == ros1.RecordType.CONNECTION:
            type_name = normalize_msgtype(ros1.Header.read(file).get_string('type'))
            connections[header.get_uint32('conn')] = (
                ros1.normalize(header.get_string('topic')), ROS1_TYPES.get(type_name))
            continue
        size = ros1.read_uint32(file)
        if kind == ros1.RecordType.CHUNK:
            compression = header.get_string('compression')
            # The records of an uncompressed chunk simply follow, however few are left.
            if compression != 'none':
                chunk = ros1.decompressors[compression](ros1.read_bytes(file, size))
                yield from _ros1_entries(io.BytesIO(chunk), connections)
            continue
        data = ros1.read_bytes(file, size)
        if kind == ros1.RecordType.MSGDATA:
            topic, known_type = connections[header.get_uint32('conn')]
            if known_type:
                yield topic, known_type, header.get_time('time'), ros1_to_cdr(data, known_type)
