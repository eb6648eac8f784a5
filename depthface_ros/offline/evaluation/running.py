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
from depthface_ros.recordings.frames import FrameReader, Selection
from depthface_ros.recordings.tum import TumFolder


def evaluate(paths: list[Path], config: Config) -> tuple[Figures, Gallery]:
    # Every set is checked before the first is run.
    sets = {path: _open(path) for path in paths}
    faces = [face for _, labels in sets.values() for image in labels.values()
             for face in image.faces]
    if not faces:
        raise RecordingError(f'the labels of {", ".join(map(str, paths))} hold no faces, '
                             'so there is no detection rate to measure')
    figures = Figures(dict(config), faces_with_eyes=sum(bool(face.eyes) for face in faces))
    gallery, sweep = Gallery(), Sweep(Pipeline(config), figures)
    for path, (folder, labels) in sets.items():
        pipeline, score = Pipeline(config), figures.sets.setdefault(str(path), Score())
        reader = FrameReader(folder, Selection(), config.input)
        frames = tqdm(reader, path.name, len(folder.color_files), leave=False, disable=None)
        errors: dict[str, str] = {}
        for (frame, _), (_, file) in zip(frames, folder.color_files, strict=True):
            # Unlabelled frames are not scored, but tracking needs them.
            result = pipeline.process(frame)
            errors |= result.errors
            if image := labels.get(file.resolve()):
                matches = match(
                    [Detection(f.box, f.score, f.landmarks) for f in result.faces], image
                )
                score.add(matches)
                figures.pipeline.add(matches)
                figures.frames += 1
                gallery.add(f'{path.resolve().name}/{file.name}', frame, result, image, matches)
                sweep.add(frame, image)
        remarks = [*reader.remarks, *(f'{name} raised {error}' for name, error in errors.items())]
        figures.remarks += [f'{path}: {remark}' for remark in remarks]
    return figures, gallery


def _open(path: Path) -> tuple[TumFolder, dict[Path, ImageLabels]]:
    labels = read_labels(path / 'labels.json')
    for name in ('depth.txt', 'camera.yaml'):
        if not (path / name).exists():
            raise RecordingError(f'{path} has no {name}')
    folder = TumFolder(path)
    if unlisted := labels.keys() - {file.resolve() for _, file in folder.color_files}:
        raise RecordingError(f'{path}: labels.json names {min(unlisted)}, which is not in rgb.txt')
    return folder, labels
