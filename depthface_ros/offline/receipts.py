"""Hidden files that say what each output was made from, so that a rerun can skip it."""

import hashlib
import inspect
import re
from functools import cache
from importlib.metadata import version
from pathlib import Path

import depthface_ros
from depthface_ros import plugins
from depthface_ros.offline.job import Job
from depthface_ros.offline.sources import configured_files, recording_files


def receipt_path(output: Path) -> Path:
    return output.with_name(f'.{output.name}.done')


def is_receipt(path: Path) -> bool:
    return (path.is_file() and path.stat().st_size == 64
            and re.fullmatch(b'[0-9a-f]+', path.read_bytes()) is not None)


def fingerprint(job: Job) -> str:
    """Of the job's input files, settings, model and code. Published models are pinned in code."""
    files = [*recording_files(job.source), *configured_files(job.config),
             *(each for each in [job.selection.camera] if isinstance(each, Path))]
    return _digest([_state(file) for file in files], dict(job.config), job.selection,
                   job.bag_images, _code_version())


def receipt_for(output: Path, job_fingerprint: str) -> bytes:
    """It covers the output too, which another run may have replaced since."""
    files = sorted(output.iterdir()) if output.is_dir() else [output]
    return _digest(job_fingerprint, [_state(file) for file in files]).encode()


def is_finished(job: Job, outputs: list[Path]) -> bool:
    if not outputs or not all(is_receipt(receipt_path(output)) for output in outputs):
        return False
    now = fingerprint(job)
    return all(receipt_path(output).read_bytes() == receipt_for(output, now) for output in outputs)


def _state(file: Path) -> tuple[object, ...]:
    try:
        status = file.stat()
    except OSError:
        return (file,)
    # The time of the last change moves even when a copy keeps the size and modification time.
    return file, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@cache
def _code_version() -> str:
    """Installs from git share one version number, so the source counts too."""
    files = {*Path(depthface_ros.__file__).parent.rglob('*.py'),
             *(Path(inspect.getfile(plugin)) for kind in plugins.KINDS
               for plugin in plugins.installed(kind).values())}
    return _digest(version('depthface_ros'),
                   sorted(_digest(file.read_bytes()) for file in files if file.is_file()))


def _digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()
