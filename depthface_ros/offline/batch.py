"""Many recordings: naming their outputs, and spreading the work."""

import hashlib
import os
from collections import Counter
from collections.abc import Generator, Iterator
from concurrent.futures import as_completed
from pathlib import Path

from depthface_ros.errors import ConfigError
from depthface_ros.offline.job import Job, Summary, run_job
from depthface_ros.offline.processes import in_processes
from depthface_ros.offline.receipts import fingerprint, receipt_for
from depthface_ros.offline.staging import write_files


def output_names(sources: list[Path]) -> list[str]:
    """Each input's own name. Where two share one, the path below their common folder is used."""
    paths = [Path(os.path.abspath(source)) for source in sources]
    if len(set(paths)) < len(paths):
        raise ConfigError(f'an input is named twice: {Counter(paths).most_common(1)[0][0]}')
    common = os.path.commonpath([path.parent for path in paths])
    names = [path.name if path.is_dir() else path.stem for path in paths]
    names = _replace_shared(names, ['_'.join(path.relative_to(common).parts) for path in paths])
    # a/run and a_run still share a name.
    return _replace_shared(names, [f'{name}-{hashlib.sha256(bytes(path)).hexdigest()[:8]}'
                                   for name, path in zip(names, paths, strict=True)])


def _replace_shared(names: list[str], longer_names: list[str]) -> list[str]:
    # Some file systems ignore case.
    counts = Counter(name.casefold() for name in names)
    return [name if counts[name.casefold()] == 1 else longer
            for name, longer in zip(names, longer_names, strict=True)]


def run_and_record(job: Job, progress: bool = False) -> Summary:
    try:
        # Taken first, so that an input that changes during the run is read again next time.
        before = fingerprint(job)
        summary = run_job(job, progress)
        if not summary.error:
            write_files({output.receipt: receipt_for(output.whole.path, before)
                         for output in job.outputs if output.receipt})
    # One input must not stop the others, whatever goes wrong with it.
    except Exception as error:
        return Summary(job.source, error=repr(error))
    return summary


def run_jobs(jobs: list[Job], processes: int, scheduler: str) -> Generator[Summary, None, None]:
    """The summaries, as each job ends. Closing the generator stops the jobs."""
    if scheduler:
        yield from _on_cluster(jobs, scheduler)
    elif processes > 1:
        yield from in_processes(run_and_record, jobs, processes)
    else:
        yield from (run_and_record(job, progress=True) for job in jobs)


def _on_cluster(jobs: list[Job], address: str) -> Iterator[Summary]:
    try:
        from distributed import Client
    except ImportError:
        raise ConfigError('--scheduler needs Dask. Install it with: pip install distributed '
                          '(or, in a checkout: pip install ".[dask]")') from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise ConfigError(f'cannot reach a Dask scheduler at {address}: {error}') from None
    with client:
        pool = client.get_executor(pure=False)
        futures = {pool.submit(run_and_record, job): job for job in jobs}
        for future in as_completed(futures):
            failure = future.exception()
            yield (Summary(futures[future].source, error=repr(failure)) if failure
                   else future.result())
