"""One recording through the pipeline and into its outputs."""

from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from tqdm import tqdm

from depthface_ros.config import Config
from depthface_ros.errors import DepthfaceError
from depthface_ros.face import Result
from depthface_ros.offline.staging import publish, staged
from depthface_ros.offline.writers import BagWriter, InBackground, JsonlWriter, VideoWriter, Writer
from depthface_ros.pipeline import Pipeline
from depthface_ros.recordings.base import DamageError
from depthface_ros.recordings.frames import FrameReader, Selection
from depthface_ros.recordings.opening import open_recording


@dataclass(frozen=True)
class Job:
    source: Path
    config: Config
    selection: Selection = field(default_factory=Selection)
    #: By 'jsonl', 'bag' and 'video'.
    targets: dict[str, Path] = field(default_factory=dict)
    to_stdout: bool = False
    bag_images: bool = False


@dataclass
class Summary:
    source: Path
    frames: int = 0
    faces: int = 0
    unchecked: int = 0
    rejections: Counter[str] = field(default_factory=Counter)
    remarks: Counter[str] = field(default_factory=Counter)
    topics: str = ''
    written: list[Path] = field(default_factory=list)
    error: str = ''

    def count(self, result: Result) -> None:
        self.frames += 1
        self.faces += len(result.faces)
        self.unchecked += sum(not face.checked for face in result.faces)
        self.rejections.update(rejection.filter for rejection in result.rejected)
        self.remarks.update(f'{name} raised {error}' for name, error in result.errors.items())

    def __str__(self) -> str:
        by_filter = ', '.join(f'{name} {n}' for name, n in self.rejections.most_common())
        lines = [f'{self.source}: {self.frames} frames, {self.faces} faces '
                 f'({self.unchecked} unchecked), rejected: {by_filter or "none"}',
                 f'  read {self.topics}',
                 *(f'  on {n} frames, {remark}' for remark, n in self.remarks.items()),
                 *(f'  wrote {path}' for path in self.written)]
        return '\n'.join(lines)


def run_job(job: Job, progress: bool = False) -> Summary:
    """Never raises for a bad input: the summary says what went wrong."""
    summary = Summary(job.source)
    try:
        with closing(open_recording(job.source, job.selection.camera_file)) as recording:
            _process(
                job, FrameReader(recording, job.selection, job.config.input), summary, progress
            )
    except BrokenPipeError:
        raise
    except (DepthfaceError, OSError) as error:
        summary.error = str(error)
    return summary


def _process(job: Job, reader: FrameReader, summary: Summary, progress: bool) -> None:
    summary.topics = ', '.join(filter(None, vars(reader.topics).values()))
    pipeline = Pipeline(job.config)
    with ExitStack() as staging:
        paths = {
            kind: staging.enter_context(staged(target)) for kind, target in job.targets.items()
        }
        if 'video' in paths:
            # FFmpeg picks the container by the suffix.
            paths['video'] = paths['video'].with_suffix('.mp4')
        with ExitStack() as opened:
            writers = [opened.enter_context(closing(_writer(kind, path, job, reader)))
                       for kind, path in paths.items()]
            writers += [JsonlWriter(None)] if job.to_stdout else []
            try:
                for frame, header in tqdm(reader, job.source.name, reader.expected_frames,
                                          leave=False, unit='frame', disable=not progress or None):
                    result = pipeline.process(frame)
                    summary.count(result)
                    for writer in writers:
                        writer.write(frame, header, result)
            except DamageError as damage:
                summary.error = str(damage)
        summary.remarks += reader.remarks
        if summary.frames:
            summary.written = [publish(path, job.targets[kind], whole=not summary.error)
                               for kind, path in paths.items()]


def _writer(kind: str, path: Path, job: Job, reader: FrameReader) -> Writer:
    if kind == 'bag':
        return InBackground(lambda: BagWriter(path, job.config.node.fallback_frame, job.bag_images))
    if kind == 'video':
        return InBackground(lambda: VideoWriter(path, reader.rate_hz))
    return JsonlWriter(path)
