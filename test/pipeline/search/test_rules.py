"""Each rule of the search, with a scripted detector."""

from dataclasses import replace

import numpy as np
import pytest

from depthface_ros.boxes import Box
from depthface_ros.demo.scene.meshes import pose
from depthface_ros.face import Detection
from depthface_ros.pipeline.search.depth_shape import one_for_each_head
from depthface_ros.pipeline.search.scanner import MAX_WEAK_PROPOSALS
from depthface_ros.pipeline.search.tiles import MAX_PIXELS
from depthface_ros.pipeline.search.verifier import distinct
from depthface_ros.rgbd.poses import rigid
from scripted import Markers, marker, painted, scripted_pipeline

FACE = marker(320, 200)


def counts(video, pipeline=None, **options):
    """How many faces each frame gives. `video` holds each frame's markers."""
    pipeline = pipeline or scripted_pipeline()
    return [len(pipeline.process(painted(markers, index, **options)).faces)
            for index, markers in enumerate(video)]


def scoring(function):
    return Markers(lambda score, tilt, side, image: function(score, abs(tilt), side, image.shape))


@pytest.mark.parametrize('quiet', [4, 5, 6])
@pytest.mark.parametrize('z', [0.6, 2, 5.5])
def test_a_newcomer_is_found_within_three_frames(z, quiet):
    assert counts([[]] * quiet + [[marker(300, 200, z)]] * 3, wall_m=7)[-1] == 1


@pytest.mark.parametrize('quiet', [4, 5, 6])
def test_a_far_newcomer_is_found_within_three_frames_while_near_people_move(quiet):
    video = [[marker(60 + 5 * i, 60, 1.5), marker(580 - 5 * i, 420, 1.5)]
             + [marker(400, 150, 5.5, shirt=(200, 200, 40))] * (i >= quiet)
             for i in range(quiet + 3)]
    assert counts(video, wall_m=7)[-1] == 3


def test_a_far_change_on_a_known_persons_body_gets_no_tile_of_its_own():
    proposer = Markers()
    video = [[marker(60 + 5 * i, 60, 1.5), marker(580 - 5 * i, 420, 1.5)]
             + [marker(70, 330, 5.5, score=0)] * (i == 3) for i in range(4)]
    counts(video, scripted_pipeline(Markers(), proposer), wall_m=7)
    assert len([shape for shape in proposer.shapes if shape != (80, 80)]) == 2


def test_a_dark_newcomer_shows_on_a_plain_bright_wall():
    frames = [painted([marker(320, 200, score=0.6, skin=0)] * (i > 3), i) for i in range(7)]
    for frame in frames:
        frame.color[frame.depth == 5] = 215
    assert list(map(scripted_pipeline().process, frames))[-1].faces


def test_a_far_person_who_lies_is_found_beside_a_near_one_who_stands():
    video = [[marker(150, 200, 1), marker(450, 300, 5, roll=90)]] * 200
    assert counts(video, wall_m=7)[-1] == 2


def test_a_face_that_no_change_shows_is_found_within_fifteen_frames():
    detector = Markers()
    pipeline, script, detector.script = scripted_pipeline(detector), detector.script, lambda *_: 0
    assert not pipeline.process(painted([FACE], 0)).faces
    detector.script = script
    assert [len(pipeline.process(painted([FACE], i)).faces) for i in range(1, 16)][-2:] == [1, 1]


@pytest.mark.parametrize(('score', 'looks'), [(0.98, 4), (0.6, 12)])
def test_a_clear_face_is_carried_for_two_frames_and_a_doubtful_one_is_not(score, looks):
    detector = Markers()
    pipeline = scripted_pipeline(detector, Markers())
    for index in range(14):
        detector.shapes = detector.shapes if index > 2 else []
        (face,) = pipeline.process(painted([marker(200 + 3.3 * index, 200, score=score)],
                                           index)).faces
        assert face.box.center == pytest.approx((200 + 3.3 * index, 200), abs=1.5)
    assert len(detector.shapes) == looks


@pytest.mark.parametrize('shown', [4, 5, 6])
def test_a_face_vanishes_on_the_frame_that_hides_it_and_is_back_on_the_next(shown):
    assert counts([[FACE]] * shown + [[], [FACE]]) == [1] * shown + [0, 1]


@pytest.mark.parametrize('shown', [4, 5, 6])
def test_a_face_that_jumps_is_found_at_once(shown):
    assert counts([[FACE]] * shown + [[marker(100, 300)]])[-1] == 1


def test_a_face_that_slides_in_does_not_wait_for_the_next_scan():
    faint, entered = marker(5, 200, score=0.15), marker(15, 200)
    assert counts([[]] * 3 + [[faint], [entered]])[-2:] == [0, 1]


def test_between_sweeps_a_faint_answer_in_the_middle_is_left_alone():
    detector = Markers()
    pipeline = scripted_pipeline(detector)
    counts([[]] * 3 + [[marker(320, 200, score=0.15)]], pipeline)
    assert len(detector.shapes) == 2


def test_a_cut_is_read_as_a_new_scene_whatever_the_stamps_say():
    pipeline, ids = scripted_pipeline(), []
    for index in range(6):
        scene = index // 2
        person = marker(320, 200, shirt=[(200, 40, 40), (20, 200, 200), (40, 20, 90)][scene])
        far = marker(100 + 200 * scene, 400, 5.5)
        faces = pipeline.process(painted([person, far], index, 7, wall=scene)).faces
        assert len(faces) == 2
        ids.append(max(faces, key=lambda face: face.box.area).id)
    assert len(set(ids)) == 3


def test_depth_sets_the_scale_of_a_scan_and_a_large_change_stays_within_the_budget():
    def scanned(markers):
        proposer = Markers()
        counts([[]] * 3 + [markers], scripted_pipeline(Markers(), proposer), wall_m=6)
        return [rows * columns for rows, columns in proposer.shapes[1:]]

    near, far = (scanned([marker(320, 200, z, side=100)])[0] for z in (1, 4))
    assert near < far / 3
    lattice = scanned([marker(x, y, 5) for x in range(50, 640, 70) for y in (100, 170, 240)])[0]
    assert lattice == pytest.approx(MAX_PIXELS, rel=0.05)


@pytest.mark.parametrize(('head_size_m', 'found'), [((0.09, 0.36), 0), ((0.09, 1), 1)])
def test_a_weak_answer_needs_a_size_that_head_size_allows(head_size_m, found):
    pipeline = scripted_pipeline(Markers(), scoring(lambda *_: 0.3), head_size_m)
    assert counts([[marker(320, 200, 3, side=120)]], pipeline) == [found]


def test_a_smaller_head_size_makes_the_scan_finer():
    doll = [[marker(320, 200, 2, side=14)]]
    proposer = Markers()
    proposer.scan_px = 12
    assert counts(doll, scripted_pipeline(Markers(), proposer, (0.09, 0.36))) == [0]
    assert counts(doll, scripted_pipeline(Markers(), proposer, (0.02, 0.36))) == [1]


@pytest.mark.parametrize(('wall_m', 'found'), [(5, 1), (2.01, 0)])
def test_a_head_in_depth_earns_looks_at_other_rolls(wall_m, found):
    detector = scoring(lambda score, tilt, *_: score if tilt < 30 else 0.05)
    assert counts([[marker(320, 200, roll=60)]], scripted_pipeline(detector),
                  wall_m=wall_m) == [found]


def test_a_tilted_face_is_read_upright():
    detector = scoring(lambda score, tilt, *_: score if tilt < 10 else 0.55)
    (face,) = scripted_pipeline(detector).process(painted([marker(320, 200, roll=40)])).faces
    assert face.score > 0.9


def test_a_near_miss_gets_a_second_look_with_more_context():
    detector = scoring(lambda score, tilt, side, shape: score if shape[0] > 2 * side else 0.3)
    assert counts([[FACE]], scripted_pipeline(detector, Markers())) == [1]


def test_the_second_look_keeps_the_detail_of_a_large_face():
    detector = scoring(lambda score, tilt, side, shape: score if side > 100 else 0.3)
    assert counts([[marker(320, 200, 0.8)]], scripted_pipeline(detector, Markers())) == [1]


def test_but_not_at_a_roll_that_the_whole_frame_would_not_be_read_at():
    detector = scoring(lambda score, tilt, side, shape: score if side > 115 else 0.3)
    assert counts([[marker(320, 200, 0.8, roll=90)]] * 10,
                  scripted_pipeline(detector, Markers())) == [0] * 10


@pytest.mark.parametrize(('score', 'found'), [(0.98, 1), (0.7, 0)])
def test_a_face_at_a_new_roll_must_be_sure(score, found):
    assert counts([[marker(320, 200, score=score, roll=180)]] * 30)[-1] == found


def test_a_known_face_keeps_its_roll_when_its_score_drops():
    lying = marker(200, 300, roll=90)
    assert counts([[FACE, lying]] * 30 + [[FACE, lying | {'score': 0.6}]] * 6)[-7:] == [2] * 7


def test_a_small_proposal_is_not_enlarged_without_limit():
    sides = []
    detector = scoring(lambda score, tilt, side, _: sides.append(side) or score)
    assert counts([[marker(320, 200, 6)]], scripted_pipeline(detector), wall_m=7) == [1]
    assert max(sides) < 2.6 * 100 / 6


def test_twenty_faces_share_a_third_of_the_frames_pixels():
    detector = Markers()
    crowd = [marker(x, y, 2) for x in range(60, 640, 120) for y in range(60, 480, 110)]
    assert counts([crowd], scripted_pipeline(detector, Markers())) == [20]
    assert sum(map(np.prod, detector.shapes)) == pytest.approx(640 * 480 / 3, rel=0.1)


def test_a_crowd_costs_one_read_of_the_whole_frame():
    detector = Markers()
    crowd = [marker(x, y, 3) for x in range(40, 640, 60) for y in range(40, 480, 90)]
    assert counts([crowd], scripted_pipeline(detector, Markers())) == [len(crowd)]
    assert detector.shapes == [(480, 640)]


def test_a_box_on_the_chin_goes_and_a_face_in_a_huge_weak_box_stays():
    face, chin = Detection(Box(0, 0, 100, 130), 0.99), Detection(Box(30, 80, 70, 128), 0.7)
    assert distinct([chin, face]) == [face]
    assert len(distinct([face._replace(score=0.2), chin._replace(score=0.1)])) == 2


@pytest.mark.parametrize(('other_m', 'kept'), [(2, 1), (2.5, 2)])
def test_two_boxes_are_one_head_only_at_one_range(other_m, kept):
    frame = painted([marker(350, 200, other_m, side=50), FACE])
    boxes = [Detection(Box.around(x, 200, 45, 50), 0.9) for x in (320, 350)]
    assert len(one_for_each_head(boxes, frame)) == kept


@pytest.mark.parametrize('roll', [45, 90, 135, 180, 225, 270])
def test_the_cameras_roll_is_found_from_the_faces_within_a_second(roll):
    first, newcomer = marker(320, 200, roll=roll), marker(150, 330, roll=roll)
    assert counts([[first]] * 33 + [[first, newcomer]] * 3)[29::6] == [1, 2]


@pytest.mark.parametrize('search', ['guided', 'full'])
@pytest.mark.parametrize('roll', [90, 180, 270])
def test_the_roll_comes_from_the_parameter_or_from_tf_on_the_first_frame(roll, search):
    half = np.radians(roll) / 2
    on_its_side = rigid((0, 0, 1), (-0.5, 0.5, -0.5, 0.5)) @ rigid(
        (0, 0, 0), (0, 0, np.sin(half), np.cos(half)))
    frame = painted([marker(320, 200, roll=roll)])
    for parameters, where, found in (({}, None, 0), ({'input.rotation': roll}, None, 1),
                                    ({}, on_its_side, 1)):
        faces = scripted_pipeline(search=search, **parameters).process(
            replace(frame, camera_pose=where)).faces
        assert [face.box.center for face in faces] == [pytest.approx((320, 200), abs=2)] * found


def test_a_fixed_frame_with_optical_axes_gives_no_vertical():
    pipeline = scripted_pipeline()
    pipeline.process(painted([], camera_pose=np.eye(4)))
    assert pipeline.process(painted([FACE], 100, camera_pose=rigid((0, 0, 0), (0, 1, 0, 1)))).faces


def test_after_two_cuts_in_a_row_a_small_change_is_a_new_scene_too():
    pipeline = scripted_pipeline()
    for index in range(3):
        pipeline.process(painted([], index, wall=index))
    assert pipeline.process(painted([FACE], 3, wall=2)).faces


def test_a_second_box_on_the_side_of_a_head_is_dropped():
    class Middle(Markers):
        """It sees a face in the middle of any crop, and two side by side in a scan."""

        def detect(self, bgr, threshold):
            rows, columns = bgr.shape[:2]
            return [Detection(Box.around(columns / 2 + dx, rows / 2, 58, 64), 0.9)
                    for dx in ((0,) if rows == columns else (0, 38))]

    assert counts([[]], scripted_pipeline(Middle()), wall_m=2) == [1]


def test_other_turns_are_scanned_only_as_far_as_the_people_in_view():
    proposer = Markers()
    assert counts([[marker(320, 200, 1)]] * 12, scripted_pipeline(Markers(), proposer))[-1] == 1
    assert 0 < max(rows for rows, columns in proposer.shapes if rows > 1.3 * columns) < 640 / 3


def test_a_mount_between_the_quarter_turns_is_found():
    detector = scoring(lambda score, tilt, *_: score if tilt < 30 else 0.05 * (tilt < 60))
    assert counts([[marker(320, 200, roll=135)]] * 30, scripted_pipeline(detector))[-1] == 1


def test_only_so_many_weak_answers_get_a_look():
    proposer = scoring(lambda *_: 0.15)
    counts([[marker(x, y, 3) for x in range(40, 640, 70) for y in (100, 200, 300)]],
           scripted_pipeline(Markers(), proposer))
    assert len(proposer.shapes) == 1 + MAX_WEAK_PROPOSALS


def test_the_faces_overrule_a_vertical_from_static_frames():
    upright = {'camera_pose': rigid((0, 0, 1), (-0.5, 0.5, -0.5, 0.5)), 'pose_is_live': False}
    first, newcomer = marker(320, 200, roll=90), marker(150, 330, roll=90)
    assert counts([[first]] * 14 + [[first, newcomer]] * 3, **upright)[-1] == 2


def test_a_patch_does_not_carry_a_face_that_something_else_has_covered():
    pipeline = scripted_pipeline()
    assert counts([[FACE]] * 5, pipeline) == [1] * 5
    covered = painted([FACE], 5)
    covered.color[172:228, 294:346] = 160
    covered.color[205:215, 305:335] = 230
    covered.color[185:197, 305:335] = 110
    assert not pipeline.process(covered).faces


def test_one_frame_does_not_change_the_cameras_roll():
    video = [[]] * 9 + [[marker(100, 100, roll=90)]] + [[]] * 4 + [[FACE]] * 3
    assert counts(video)[9::7] == [1, 1]


def test_a_fast_turn_is_scanned_on_every_frame():
    pipeline = scripted_pipeline()
    for index in range(5):
        frame = painted([marker(600, 200)] * (index == 4), index, camera_pose=pose(yaw=3 * index))
        frame.color[frame.depth == 5] = 80
        faces = pipeline.process(frame).faces
    assert faces
