"""Running the pipeline and the sweep over labelled sets."""

from pathlib import Path

from tqdm import tqdm

from depthface_ros.config.config import Config
from depthface_ros.errors import RecordingError
from depthface_ros.face import Detection
from depthface_ros.offline.evaluation.figures import Figures, Score
from depthface_ros.offline.evaluation.gallery import Gallery
from depthface_ros.offline.evaluation.labels import ImageLabels, read_labels
from depthface_ros.offline.evaluation.matching import match
from depthface_ros.offline.evaluation.sweep import Sweep
from depthface_ros.pipeline.pipeline import Pipeline
from depthface_ros.recordings.camera_file import CameraSource
from depthface_ros.recordings.folder import DEPTH, INFO, Folder, is_folder
from depthface_ros.recordings.frames import FrameReader, Selection


def evaluate(paths: list[Path], config: Config, camera: CameraSource | None = None,
             fps: float | None = None) -> tuple[Figures, Gallery]:
    # Every set is checked before the first is run.
    sets = {path: open_set(path, camera, fps) for path in paths}
    faces = [face for _, labels in sets.values() for image in labels.values()
             for face in image.faces]
    if not faces:
        raise RecordingError(f'the labels of {", ".join(map(str, paths))} hold no faces, '
                             'so there is no detection rate to measure')
    figures = Figures(dict(config), faces_with_eyes=sum(bool(face.eyes) for face in faces))
    configured = Pipeline(config)
    gallery, sweep = Gallery(configured.filters), Sweep(configured, figures)
    for path, (folder, labels) in sets.items():
        pipeline = Pipeline(config.updated({'explain': True}))
        score = figures.sets.setdefault(str(path), Score())
        reader = FrameReader(folder, Selection(), config.input)
        frames = tqdm(reader, path.name, len(folder.color_files), leave=False, disable=None)
        errors: dict[str, str] = {}
        problems = set()
        for (frame, _), (_, file) in zip(frames, folder.color_files, strict=True):
            # Unlabelled frames are not scored, but tracking needs them.
            result = pipeline.process(frame)
            errors |= result.errors
            problems.add(result.depth_problem)
            if image := labels.get(file.resolve()):
                matches = match(
                    [Detection(f.box, f.score, f.landmarks) for f in result.faces], image
                )
                score.add(matches)
                figures.pipeline.add(matches)
                figures.frames += 1
                gallery.add(f'{path.resolve().name}/{file.name}', frame, result, image, matches)
                sweep.add(frame, image)
        remarks = [*reader.remarks, *filter(None, problems),
                   *(f'{name} raised {error}' for name, error in errors.items())]
        figures.remarks += [f'{path}: {remark}' for remark in remarks]
    return figures, gallery


def open_set(path: Path, camera: CameraSource | None,
             fps: float | None) -> tuple[Folder, dict[Path, ImageLabels]]:
    if not is_folder(path):
        raise RecordingError(f'{path} is no folder with rgb.txt, or with color/ and depth/')
    try:
        folder = Folder(path, camera, fps)
    except RecordingError as error:
        raise RecordingError(f'{path}: {error}') from None
    if DEPTH not in folder.topics:
        raise RecordingError(f'{path} has no depth images, in depth.txt or depth/')
    if INFO not in folder.topics:
        raise RecordingError(f'{path} has no camera.yaml. Supply the calibration with --camera')
    return folder, read_labels(path / 'labels.json', [file for _, file in folder.color_files])
