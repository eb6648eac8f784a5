"""One recording through the pipeline and into its outputs."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from depthface_ros.config.config import Config
from depthface_ros.errors import DepthfaceError, RecordingError
from depthface_ros.face import NOISE_RANGE_M, Result
from depthface_ros.offline.coco_writer import CocoWriter
from depthface_ros.offline.kinds import Kind
from depthface_ros.offline.read_ahead import read_ahead
from depthface_ros.offline.staging import publish, staged, writing
from depthface_ros.offline.targets import Target
from depthface_ros.offline.writers import BagWriter, InBackground, JsonlWriter, VideoWriter, Writer
from depthface_ros.pipeline.pipeline import Pipeline
from depthface_ros.recordings.base import DamageError
from depthface_ros.recordings.frames import FrameReader, Selection
from depthface_ros.recordings.opening import open_recording
from depthface_ros.streams.placement import FrameNames

STDOUT = 'standard output'


class Output(NamedTuple):
    kind: Kind
    whole: Target
    #: Takes the frames of a damaged recording.
    partial: Target
    receipt: Target | None = None


@dataclass(frozen=True)
class Job:
    source: Path
    config: Config
    selection: Selection = field(default_factory=Selection)
    outputs: tuple[Output, ...] = ()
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
    depth_noise_m: float | None = None
    written: list[Path] = field(default_factory=list)
    error: str = ''

    def count(self, result: Result) -> None:
        self.frames += 1
        self.depth_noise_m = result.depth_noise_m or self.depth_noise_m
        self.faces += len(result.faces)
        self.unchecked += sum(not face.checked for face in result.faces)
        self.rejections.update(rejection.filter for rejection in result.rejected)
        self.remarks.update(f'{name} raised {error}' for name, error in result.errors.items())
        self.remarks.update(filter(None, [result.depth_problem]))

    def __str__(self) -> str:
        by_filter = ', '.join(f'{name} {n}' for name, n in self.rejections.most_common())
        lines = [f'{self.source}: {self.frames} frames, {self.faces} faces '
                 f'({self.unchecked} unchecked), rejected: {by_filter or "none"}',
                 f'  read {self.topics}',
                 *(f'  depth noise at {NOISE_RANGE_M:g} m: {1000 * noise_m:.0f} mm'
                   for noise_m in filter(None, [self.depth_noise_m])),
                 *(f'  on {n} frames, {remark}' for remark, n in self.remarks.items()),
                 *(f'  wrote {path}' for path in self.written)]
        return '\n'.join(lines)


def run_job(job: Job, progress: bool = False) -> Summary:
    """Never raises for a bad input: the summary says what went wrong."""
    summary = Summary(job.source)
    try:
        with closing(open_recording(job.source, job.selection.camera,
                                    job.selection.fps)) as recording:
            if any(each.kind is Kind.COCO for each in job.outputs) and not recording.color_file(0):
                raise RecordingError('--coco needs a folder of images, because labels name files')
            reader = FrameReader(recording, job.selection, job.config.input,
                                 FrameNames.of(job.config))
            _process(job, reader, summary, progress)
    except BrokenPipeError:
        raise
    except (DepthfaceError, OSError) as error:
        summary.error = str(error)
    return summary


def _process(job: Job, reader: FrameReader, summary: Summary, progress: bool) -> None:
    summary.topics = ', '.join(filter(None, vars(reader.topics).values()))
    pipeline = Pipeline(job.config)
    will_draw = job.bag_images or any(output.kind is Kind.VIDEO for output in job.outputs)
    with ExitStack() as staging:
        paths = {output: staging.enter_context(staged(output.whole.path)) for output in job.outputs}
        with ExitStack() as opened:
            writers = {
                str(output.whole.path): opened.enter_context(
                    _opened(output.whole.path, partial(_writer, output.kind, path, job, reader)))
                for output, path in paths.items()}
            if job.to_stdout:
                writers[STDOUT] = opened.enter_context(_opened(
                    STDOUT, partial(JsonlWriter, None, bool(job.config.pipeline.target_frame))))
            frames = opened.enter_context(closing(read_ahead(reader.with_origins())))
            try:
                for frame, origin in tqdm(frames, job.source.name, reader.expected_frames,
                                          leave=False, unit='frame', disable=not progress or None):
                    result = pipeline.process(frame, will_draw=will_draw)
                    summary.count(result)
                    for name, writer in writers.items():
                        with writing(name):
                            writer.write(frame, origin, result)
            except DamageError as damage:
                summary.error = str(damage)
        summary.remarks += reader.remarks
        for output, path in paths.items() if summary.frames else ():
            summary.written.append(publish(path, output.partial if summary.error else output.whole))


@contextmanager
def _opened(name: object, opener: Callable[[], Writer]) -> Iterator[Writer]:
    with writing(name):
        writer = opener()
    try:
        yield writer
    except BaseException:
        # The first error is the cause. Closing often fails too, for the same reason.
        with suppress(Exception):
            writer.close()
        raise
    with writing(name):
        writer.close()


def _writer(kind: Kind, path: Path, job: Job, reader: FrameReader) -> Writer:
    if kind is Kind.BAG:
        return InBackground(lambda: BagWriter(path, job.config, job.bag_images))
    if kind is Kind.COCO:
        return CocoWriter(path)
    if kind is Kind.VIDEO:
        return InBackground(lambda: VideoWriter(path, reader.rate_hz))
    return JsonlWriter(path, bool(job.config.pipeline.target_frame))
