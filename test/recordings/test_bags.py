import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
import yaml
from rosbags.rosbag2 import storage_mcap

from depthface_ros.names import COMPRESSED_IMAGE, POINT_CLOUD
from depthface_ros.recordings.cut_bag import storage_files
from depthface_ros.recordings.opening import open_recording
from depthface_ros.streams import store
from support import (
    PERIOD_NS,
    START_NS,
    camera_messages,
    compressed_message,
    encoded,
    frames_of,
    person_frame,
    read_jsonl,
    shared_tool,
    video_messages,
    with_coarse_stamps,
    write_bag,
)

pytestmark = pytest.mark.usefixtures('weights')

MCAP_STATISTICS = 0x0B
STAMPS = [START_NS + i * PERIOD_NS for i in range(6)]
STYLES = ['ros1', 'kinect2_hd', 'kinect2_compressed', 'azure', 'compressed', 'compressed_float',
          'half_depth', 'projection_only', 'unregistered', 'zero_stamp', 'kinect1', 'blind']


def stamps_with_depth(path):
    return [frame.stamp_ns for frame in frames_of(path) if frame.depth is not None]


@pytest.mark.parametrize('storage', ['MCAP', 'SQLITE3'])
@pytest.mark.parametrize('compression', ['NONE', 'FILE', 'MESSAGE'])
def test_every_storage(tmp_path, storage, compression):
    bag = write_bag(tmp_path / 'bag', camera_messages(), storage, compression)
    assert stamps_with_depth(bag) == STAMPS
    if compression != 'FILE':
        assert stamps_with_depth(storage_files(bag)[0]) == STAMPS


@pytest.mark.parametrize('has_statistics', [True, False])
def test_an_mcap_with_no_message_indexes(tmp_path, monkeypatch, has_statistics):
    close_chunk, write_record = storage_mcap.McapWriter.close_chunk, storage_mcap.write_record

    def without_indexes(writer):
        writer.chunk.msgs.clear()
        close_chunk(writer)

    monkeypatch.setattr(storage_mcap.McapWriter, 'close_chunk', without_indexes)
    monkeypatch.setattr(storage_mcap, 'write_record', lambda file, kind, record: (
        (has_statistics or kind != MCAP_STATISTICS) and write_record(file, kind, record)))
    bag = write_bag(tmp_path / 'bag', camera_messages())
    assert stamps_with_depth(bag) == stamps_with_depth(bag / 'bag.mcap') == STAMPS
    assert open_recording(bag / 'bag.mcap').topics['/camera/rgb/image_raw'].messages == 6


def test_a_split_humble_bag_with_no_definitions(tmp_path):
    entries = list(camera_messages())
    bag, rest = (write_bag(tmp_path / name, part, 'SQLITE3')
                 for name, part in (('bag', entries[:8]), ('rest', entries[8:])))
    shutil.move(rest / 'rest.db3', bag)
    for file in storage_files(bag):
        with closing(sqlite3.connect(file)) as database:
            database.executescript('DROP TABLE message_definitions;'
                                   'UPDATE schema SET schema_version = 3;')
    metadata = yaml.safe_load((bag / 'metadata.yaml').read_text())
    metadata['rosbag2_bagfile_information'].update(
        version=5, relative_file_paths=['bag.db3', 'rest.db3'],
        duration={'nanoseconds': 5 * PERIOD_NS})
    (bag / 'metadata.yaml').write_text(yaml.safe_dump(metadata))
    assert stamps_with_depth(bag) == STAMPS


@pytest.mark.parametrize('kind', ['MCAP', 'SQLITE3', 'killed', 'ros1'])
def test_a_cut_off_bag_gives_its_frames_and_looks_incomplete(tmp_path, cli, kind, request):
    if kind == 'ros1':
        shared, tool = request.getfixturevalue('shared'), shared_tool('make_bag')
        bag = tmp_path / 'cut.bag'
        tool.write_bag(shared / 'rgbd/bonn_walk_video', bag, tool.STYLES['ros1'], frames=10)
    else:
        bag = write_bag(tmp_path / 'bag', camera_messages(10), kind.replace('killed', 'MCAP'))
    file = storage_files(bag)[0]
    file.write_bytes(file.read_bytes()[:int(file.stat().st_size * 0.65)])
    if kind == 'killed':
        (bag / 'metadata.yaml').unlink()
    code, said = cli('run', bag, '--jsonl', tmp_path / 'out.jsonl')
    assert code == 1
    assert 'cut off' in said
    assert not (tmp_path / 'out.jsonl').exists()
    lines = read_jsonl(tmp_path / 'out.jsonl.partial')
    assert 5 <= len(lines) <= 7
    assert all(line['faces'][0]['position'] for line in lines[:5])


def changed(change):
    return ((topic, time_ns, new) for topic, time_ns, message in camera_messages()
            if (new := change(topic, message)))


@pytest.mark.parametrize(('change', 'words'), [
    (lambda topic, m: 'depth' not in topic and m, ['--depth-topic', '--no-depth']),
    (lambda topic, m: 'info' not in topic and m, ['no camera_info', '--camera']),
    (lambda topic, m: replace(m, k=m.k * 0, p=m.p * 0) if 'info' in topic else m,
     ['only zeros', '--camera']),
    (lambda topic, m: 'rgb/image' not in topic and m, ['no colour', '--color-topic']),
    (lambda topic, m: compressed_message(m.header, 'jpeg', encoded('.jpg', person_frame().color))
     if 'depth' in topic else m, ['JPEG', 'compressedDepth']),
    (lambda topic, m: replace(m, width=10**5) if 'rgb/image' in topic else m, ['8192']),
])
def test_a_useless_bag_names_the_cause_and_leaves_nothing(tmp_path, cli, change, words):
    code, said = cli('run', write_bag(tmp_path / 'bag', changed(change)),
                     '--jsonl', tmp_path / 'out.jsonl', '--bag', tmp_path / 'out')
    assert code == 1
    assert [word for word in words if word not in said] == []
    assert [path.name for path in tmp_path.iterdir()] == ['bag']


def test_the_flags_supply_what_is_missing(tmp_path, cli, recording):
    bag = write_bag(tmp_path / 'bag', changed(lambda topic, m: 'info' not in topic and m))
    assert '6 faces (0 unchecked)' in cli('run', bag, '--camera', recording / 'camera.yaml')[1]
    assert '6 faces (6 unchecked)' in cli('run', bag, '--no-depth')[1]


def test_depth_that_cannot_be_aligned_is_unused(tmp_path, cli):
    bag = write_bag(tmp_path / 'bag', changed(
        lambda topic, m: replace(m, header=replace(m.header, frame_id=topic))))
    code, said = cli('run', bag)
    assert code == 0
    assert '6 faces (6 unchecked)' in said
    assert 'depth camera_info' in said


def test_one_malformed_image_costs_only_itself(tmp_path, cli):
    entries = list(camera_messages())
    for _, _, message in (entries[4], entries[11]):
        message.data = message.data[:100]
    code, said = cli('run', write_bag(tmp_path / 'bag', entries))
    assert code == 1
    assert '5 frames, 5 faces (1 unchecked)' in said
    assert '2 images are malformed' in said


@pytest.mark.parametrize('name', ['hero_hall_1.bag', 'hero_hall_2.bag'])
def test_real_bags_with_stamps_far_apart(shared, tmp_path, cli, name):
    assert cli('run', shared / 'bags' / name, '--jsonl', tmp_path / 'out.jsonl')[0] == 0
    (line,) = read_jsonl(tmp_path / 'out.jsonl')
    assert 1.6 < line['faces'][0]['position'][2] < 2.2


@pytest.mark.parametrize('form', ['bag', 'folder'])
@pytest.mark.parametrize('tick_ns', [10**8, 10**9, 10**12])
def test_repeated_stamps_find_the_faces_that_exact_ones_do(shared, tmp_path, cli, tick_ns, form):
    source = shared / 'rgbd/bonn_walk_video'
    frames = frames_of(source)
    if form == 'bag':
        path = write_bag(tmp_path / 'bag', with_coarse_stamps(video_messages(frames, len(frames)),
                                                              tick_ns))
    else:
        path = tmp_path
        shutil.copyfile(source / 'camera.yaml', path / 'camera.yaml')
        for name in ('rgb.txt', 'depth.txt'):
            (path / name).write_text(''.join(
                f'{(START_NS + index * PERIOD_NS) // tick_ns * tick_ns / 1e9} {file}\n'
                for index, (_, file) in enumerate(shared_tool('make_bag').listing(source / name))))
    assert cli('run', path, '--jsonl', tmp_path / 'out.jsonl')[0] == 0
    lines = [{'stamp_ns': frame.stamp_ns, 'faces': [f for f in line['faces'] if f['position']]}
             for frame, line in zip(frames, read_jsonl(tmp_path / 'out.jsonl'), strict=True)]
    assert shared_tool('score').score(source, lines)['found'] >= 0.95 * 73


@pytest.fixture(scope='module')
def scored(shared, tmp_path_factory):
    from depthface_ros.cli.main import main

    known, tool = {}, shared_tool('make_bag')

    def score(name, style):
        if (name, style) not in known:
            folder, work = shared / 'rgbd' / name, tmp_path_factory.mktemp('style')
            bag = work / ('a.bag' if style == 'ros1' else 'a')
            tool.write_bag(folder, bag, tool.STYLES[style])
            assert main(['run', str(bag), '--jsonl', str(work / 'out.jsonl')]) == 0
            lines = read_jsonl(work / 'out.jsonl')
            known[name, style] = (
                shared_tool('score').score(folder, lines, tool.STYLES[style]),
                lines,
            )
            shutil.rmtree(work)
        return known[name, style]
    return score


# `python -m benchmarks styles` runs every style on the video too.
@pytest.mark.parametrize(('name', 'style'), [
    *(('bonn_crowd_pictures', style) for style in STYLES),
    *(('bonn_walk_video', style) for style in ('azure', 'compressed', 'zero_stamp', 'blind'))])
def test_every_driver_style_scores_like_the_plain_one(scored, name, style):
    (plain, _), (score, lines) = scored(name, 'xtion'), scored(name, style)
    assert score['frames_missing'] == 0
    assert score['found'] == pytest.approx(plain['found'], abs=2)
    if style == 'blind':
        assert {face['position'] for line in lines for face in line['faces']} == {None}
    else:
        assert score['false'] == pytest.approx(plain['false'], abs=2)
        assert any(face['checked'] for face in lines[11]['faces'])


@pytest.mark.parametrize('with_color', [False, True])
@pytest.mark.parametrize(('topic', 'kind', 'words'), [
    ('/camera/depth/points', POINT_CLOUD, ['point clouds', 'depth image']),
    ('/camera/depth/image_raw/zstd', COMPRESSED_IMAGE, ['zstd transport', 'republish'])])
def test_a_bag_is_told_what_it_holds_and_what_is_needed(tmp_path, cli, with_color, topic, kind,
                                                        words):
    entries = [entry for entry in camera_messages(1) if with_color and 'depth' not in entry[0]]
    code, said = cli('run', write_bag(tmp_path / 'bag', [
        *entries, (topic, START_NS, store.new_message(kind))]))
    assert code == 1
    assert all(word in said for word in (topic, *words))


def test_labels_need_a_folder(tmp_path, cli):
    code, said = cli('run', write_bag(tmp_path / 'bag', camera_messages(1)),
                     '--coco', tmp_path / 'labels.json')
    assert (code, 'needs a folder' in said, (tmp_path / 'labels.json').exists()) == (1, True, False)
