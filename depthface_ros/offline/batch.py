"""Many recordings: naming their outputs, skipping finished ones, and spreading the work."""

import hashlib
import multiprocessing
import os
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from pathlib import Path

from depthface_ros.errors import ConfigError
from depthface_ros.offline.job import Job, Summary, run_job

SUFFIXES = {'jsonl': '.jsonl', 'bag': '_faces', 'video': '.mp4'}


def output_names(sources: list[Path]) -> list[str]:
    """Each input's own name or, where two share one, its path below their common folder."""
    paths = [Path(os.path.abspath(source)) for source in sources]
    if len(set(paths)) < len(paths):
        raise ConfigError(f'an input is named twice: {Counter(paths).most_common(1)[0][0]}')
    names = [path.name if path.is_dir() else path.stem for path in paths]
    common = os.path.commonpath([path.parent for path in paths])
    return [name if names.count(name) == 1 else '_'.join(path.relative_to(common).parts)
            for name, path in zip(names, paths, strict=True)]


def is_finished(job: Job) -> bool:
    """Whether every output is there, and was made from this input with these settings."""
    return bool(job.targets) and all(
        target.exists() and _receipt(target).is_file()
        and _receipt(target).read_text() == _fingerprint(job) for target in job.targets.values())


def _receipt(target: Path) -> Path:
    return target.with_name(f'.{target.name}.done')


def _fingerprint(job: Job) -> str:
    files = sorted(job.source.iterdir()) if job.source.is_dir() else [job.source]
    sizes = [(file.name, file.stat().st_size) for file in files if file.is_file()]
    facts = job.source.resolve(), sizes, dict(job.config), job.selection, job.bag_images
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def run_and_record(job: Job, progress: bool = False) -> Summary:
    try:
        summary = run_job(job, progress)
        for target in job.targets.values() if not summary.error else ():
            _receipt(target).write_text(_fingerprint(job))
    # One input must not stop the others, whatever it sets off.
    except Exception as error:
        return Summary(job.source, error=repr(error))
    return summary


def _run_apart(job: Job) -> Summary:
    """In a process of its own: in a shared pool, one crash would fail every other input."""
    with ProcessPoolExecutor(1, multiprocessing.get_context('spawn')) as process:
        return process.submit(run_and_record, job).result()


def run_jobs(jobs: list[Job], processes: int, scheduler: str) -> Iterator[Summary]:
    """The summaries, as each job ends."""
    if processes == 1 and not scheduler:
        yield from (run_and_record(job, progress=True) for job in jobs)
        return
    with ExitStack() as stack:
        if scheduler:
            pool = _cluster(scheduler, stack)
        else:
            pool = ThreadPoolExecutor(processes)
            stack.callback(pool.shutdown, cancel_futures=True)
        futures = {pool.submit(run_and_record if scheduler else _run_apart, job): job
                   for job in jobs}
        for future in as_completed(futures):
            error = future.exception()
            yield Summary(futures[future].source, error=repr(error)) if error else future.result()


def _cluster(address: str, stack: ExitStack) -> Executor:
    try:
        from distributed import Client
    except ImportError:
        raise ConfigError('--scheduler needs Dask. Install it with: pip install distributed '
                          '(or, in a checkout: pip install ".[dask]")') from None
    try:
        client = stack.enter_context(Client(address, timeout=10))
    except (OSError, ValueError) as error:
        raise ConfigError(f'cannot reach a Dask scheduler at {address}: {error}') from None
    executor: Executor = client.get_executor(pure=False)
    return executor
