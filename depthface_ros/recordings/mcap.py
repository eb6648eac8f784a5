"""The rosbag2 reader, extended to MCAP files that have no message indexes."""

from rosbags.rosbag2.reader import DirectoryReader, Reader
from rosbags.rosbag2.storage_mcap import McapReader


class _McapReader(McapReader):
    def read_index(self) -> None:
        super().read_index()
        unindexed = [chunk for chunk in self.chunks if not chunk.message_index_offsets]
        if unindexed and not self.statistics:
            self.meta_scan()
        # rosbags skips a chunk unless its index lists the channel, so any channel may be in these.
        for chunk in unindexed:
            chunk.channel_count.update(dict.fromkeys(self.channels, 1))


class _DirectoryReader(DirectoryReader):
    STORAGE_PLUGINS = {**DirectoryReader.STORAGE_PLUGINS, 'mcap': _McapReader}  # noqa: RUF012


class Rosbag2Reader(Reader):
    STORAGE_PLUGINS = {  # noqa: RUF012
        **Reader.STORAGE_PLUGINS, 'dir': _DirectoryReader, '.mcap': _McapReader}
