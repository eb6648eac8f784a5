"""Checking every output of a run, before any job starts."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from depthface_ros.errors import ConfigError
from depthface_ros.offline.batch import output_names
from depthface_ros.offline.job import Job, Output, Summary
from depthface_ros.offline.kinds import Kind
from depthface_ros.offline.receipts import is_finished, is_receipt, receipt_path
from depthface_ros.offline.staging import remove_abandoned
from depthface_ros.offline.targets import TargetCheck

Paths = dict[Kind, Path]


class Plan(NamedTuple):
    jobs: list[Job]
    finished: list[Path]
    refused: list[Summary]


def plan_one(job: Job, paths: Paths, check: TargetCheck) -> Job:
    check.reserve(paths.values())
    outputs = [Output(kind, check.target(path), check.partial(path))
               for kind, path in paths.items()]
    remove_abandoned(paths.values(), check)
    return replace(job, outputs=tuple(outputs))


def plan_batch(template: Job, sources: list[Path], given: Paths, check: TargetCheck) -> Plan:
    """With several sources, each of the `given` paths is a folder."""
    paths_of = {source: {kind: path / (name + kind.value) if len(sources) > 1 else path
                         for kind, path in given.items()}
                for source, name in zip(sources, output_names(sources), strict=True)}
    every_path = [path for paths in paths_of.values() for path in paths.values()]
    check.reserve([*every_path, *map(receipt_path, every_path)])
    plan = Plan([], [], [])
    for source, paths in paths_of.items():
        job = replace(template, source=source)
        try:
            if not check.force and is_finished(job, list(paths.values())):
                plan.finished.append(source)
            else:
                plan.jobs.append(replace(job, outputs=tuple(
                    _with_receipt(kind, path, check) for kind, path in paths.items())))
        except (ConfigError, OSError) as error:
            plan.refused.append(Summary(source, error=str(error)))
    remove_abandoned(every_path, check)
    return plan


def _with_receipt(kind: Kind, path: Path, check: TargetCheck) -> Output:
    receipt = receipt_path(path)
    return Output(kind, check.target(path), check.partial(path),
                  check.target(receipt, is_ours=is_receipt(receipt)))
