import json
import os
import re
import shutil
import subprocess
import sys

import cv2
import pytest
import yaml
from rosbags.highlevel import AnyReader

from depthface_ros import Pipeline
from support import ROOT, camera_messages, frames_of, read_jsonl, write_bag

pytestmark = pytest.mark.usefixtures('weights')


def test_every_output_holds_what_the_python_api_gives(recording, tmp_path, cli):
    code, said = cli('run', recording, '--jsonl', tmp_path / 'a.jsonl', '--bag', tmp_path / 'bag',
                     '--bag-images', '--video', tmp_path / 'a.mp4')
    assert code == 0
    assert '9 frames, 9 faces' in said
    assert 'surface 9' in said
    assert re.search('depth noise at 2 m: [789] mm', said)
    pipeline = Pipeline()
    results = [pipeline.process(frame) for frame in frames_of(recording)]
    for line, result in zip(read_jsonl(tmp_path / 'a.jsonl'), results, strict=True):
        assert line['stamp_ns'] == result.stamp_ns
        assert line['faces'][0]['box'] == pytest.approx(result.faces[0].box)
        assert line['faces'][0]['position'] == pytest.approx(result.faces[0].position, abs=1e-5)
        assert line['faces'][0]['values'] == pytest.approx(result.faces[0].values, abs=1e-5)
        assert [r['filter'] for r in line['rejected']] == [r.filter for r in result.rejected]

    with AnyReader([tmp_path / 'bag']) as bag:
        assert {name: topic.msgcount for name, topic in bag.topics.items()} == {
            f'/depthface/{name}': 9
            for name in ('detections', 'rejected', 'detections_3d', 'markers', 'debug_image')}
        connections = bag.topics['/depthface/detections'].connections
        assert connections[0].digest.startswith('RIHS01_214274120007f4a6')
        for (connection, time_ns, data), result in zip(bag.messages(connections), results,
                                                       strict=True):
            (detection,) = bag.deserialize(data, connection.msgtype).detections
            assert (time_ns, detection.bbox.size_x) == (result.stamp_ns, result.faces[0].box.width)
    metadata = yaml.safe_load((tmp_path / 'bag/metadata.yaml').read_text())
    assert metadata['rosbag2_bagfile_information']['version'] == 8
    assert metadata['rosbag2_bagfile_information']['storage_identifier'] == 'sqlite3'
    video = cv2.VideoCapture(str(tmp_path / 'a.mp4'))
    assert (video.get(cv2.CAP_PROP_FRAME_COUNT), video.get(cv2.CAP_PROP_FPS)) == (9, 30)


def test_set_overrides_config_and_a_span_is_read(recording, cli):
    _, said = cli('run', recording, '--config', ROOT / 'config/paper.yaml', '--set', 'filters=none',
                  '--start', 0.09, '--duration', 0.1)
    assert '3 frames, 9 faces' in said
    assert 'past the end' in cli('run', recording, '--start', 5)[1]
    assert cli('run', recording, '--set', 'size.mx_m=1')[0] == 2


def test_nothing_is_replaced_unasked_and_never_an_input(own_recording, tmp_path, cli):
    out, bag = tmp_path / 'out.jsonl', write_bag(tmp_path / 'bag', camera_messages(1))
    out.write_text('mine')
    assert '--force' in cli('run', own_recording, '--jsonl', out)[1]
    (tmp_path / 'link').symlink_to(own_recording / 'rgb.txt')
    before = {path: path.read_bytes() for path in tmp_path.rglob('*') if path.is_file()}
    for source, *output in ((own_recording, '--jsonl', own_recording / 'rgb.txt'),
                            (own_recording, '--jsonl', tmp_path / 'link'), (bag, '--bag', bag),
                            (bag / 'bag.mcap', '--bag', bag), (bag, '--bag', own_recording),
                            (bag, '--jsonl', out, '--video', out),
                            (tmp_path / 'absent', '--jsonl', out)):
        assert cli('run', source, *output, '--force')[0] != 0
    assert {path: path.read_bytes() for path in tmp_path.rglob('*') if path.is_file()} == before
    for _ in range(2):
        assert cli('run', bag, '--jsonl', out, '--bag', tmp_path / 'new', '--force')[0] == 0
    assert len(read_jsonl(out)) == 1


@pytest.fixture(params=['here', 'jobs', 'cluster'])
def spread(request):
    if request.param != 'cluster':
        yield ['--jobs', 2] if request.param == 'jobs' else []
        return
    distributed = pytest.importorskip('distributed')
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, host='127.0.0.1',
                                  dashboard_address='127.0.0.1:0') as cluster:
        yield ['--scheduler', cluster.scheduler_address]


def test_many_inputs_survive_a_failure_and_resume(tmp_path, cli, spread):
    good = [write_bag(tmp_path / day / 'run', camera_messages(n)) for n, day in enumerate('ab', 1)]
    broken, out = tmp_path / 'broken.mcap', tmp_path / 'out'
    broken.write_text('no bag')
    code, said = cli('run', broken, *good, '--jsonl', out, *spread)
    assert code == 1
    assert 'broken.mcap' in said.splitlines()[-1]
    assert {f.name: len(read_jsonl(f)) for f in out.glob('*.jsonl')} == {
        'a_run.jsonl': 1, 'b_run.jsonl': 2}
    shutil.copy(good[0] / 'run.mcap', broken)
    code, said = cli('run', broken, *good, '--jsonl', out, *spread)
    assert (code, said.count('skipped')) == (0, 2)
    assert len(read_jsonl(out / 'broken.jsonl')) == 1


def test_a_third_party_filter_installs_and_works_from_yaml(recording, tmp_path):
    source = shutil.copytree(ROOT / 'examples/range_filter', tmp_path / 'source')
    assert sum(len(f.read_text().splitlines()) for f in source.glob('*.*') if f.is_file()) < 40
    subprocess.run([sys.executable, '-m', 'pip', 'install', '-q', '--no-index', '--no-deps',
                    '--no-build-isolation', '--target', tmp_path / 'site', source], check=True)
    (tmp_path / 'p.yaml').write_text(
        '/**:\n  ros__parameters:\n    filters: [within]\n    within: {max_m: 1.8}\n')
    path = os.pathsep.join(filter(None, [str(tmp_path / 'site'), os.environ.get('PYTHONPATH')]))
    done = subprocess.run(
        [sys.executable, '-m', 'depthface_ros', 'run', recording, '--config', tmp_path / 'p.yaml'],
        env={**os.environ, 'PYTHONPATH': path}, capture_output=True, text=True, check=True)
    assert '9 faces (9 unchecked), rejected: within 18' in done.stderr


def test_play_describes_a_bag_for_the_launch_file(tmp_path, cli):
    code, said = cli('play', write_bag(tmp_path / 'bag', camera_messages(1)), '--describe')
    assert (code, json.loads(said)) == (0, {'frame_id': 'rgb', 'topics': {
        'color': '/camera/rgb/image_raw', 'depth': '/camera/depth/image_raw',
        'color_info': '/camera/rgb/camera_info', 'depth_info': ''}})
