"""Start-up, the lifecycle and live parameters."""

import pytest
from rcl_interfaces.srv import DescribeParameters, GetParameters

from depthface_ros.config.config import all_parameters
from live import LiveNode, parameters
from support import ROOT, wait_until


@pytest.mark.parametrize(('name', 'value', 'says'), [
    ('detector', 'retina', 'viola_jones'), ('size.maxm', 1, 'size.max_m'),
    ('retinaface.threshold', 7, 'from 0.01 to 1'),
    ('retinaface.providers', '[MagicExecutionProvider]', 'CPUExecutionProvider')])
def test_a_bad_parameter_stops_start_up_with_the_valid_choices(start_node, name, value, says):
    node = start_node(*parameters({name: value}))
    assert node.process.wait(60) == 1
    assert says in node.log
    assert 'Traceback' not in node.log


def test_the_papers_file_loads_with_an_integer_for_a_float_and_no_filters(start_node):
    node = start_node('--params-file', ROOT / 'config/paper.yaml',
                      *parameters({'size.max_m': 1, 'filters': '[none]'})).ready()
    assert 'full search, filters: none' in node.log
    assert node.results_of(node.messages(3))[-1].detections


def test_a_managed_node_works_only_while_active(start_node):
    node = start_node(*parameters({'node.autostart': 'false'}))
    assert node.state == 'unconfigured'
    for _ in range(2):
        assert node.transition('configure')
        assert node.transition('activate')
        node.unplug_camera()
        assert node.results_of(node.messages(6))
        assert node.transition('deactivate')
        assert not node.results_of(node.messages(6))
        assert node.transition('cleanup')


class TestLiveChanges:
    @pytest.fixture(scope='class')
    def node(self, weights):
        with LiveNode('--params-file', ROOT / 'config/depthface.yaml',
                      outputs=('detections', 'rejected')) as started:
            yield started.ready()

    def test_it_activates_itself_with_every_parameter_described(self, node):
        assert node.state == 'active'
        described = node.call(DescribeParameters, 'describe_parameters',
                              names=list(all_parameters())).descriptors
        by_name = {descriptor.name: descriptor for descriptor in described}
        assert all(by_name[name].description for name in all_parameters())
        assert by_name['retinaface.threshold'].floating_point_range[0].to_value == 1

    def test_a_threshold_applies_to_the_next_frames(self, node):
        assert node.set({'head_size.max_m': 0.1}).successful
        assert not node.results_of(node.messages(4))[-1].detections
        assert node.heard['rejected'][0].detections[0].results[0].hypothesis.class_id == 'head_size'
        assert node.set({'head_size.max_m': 1}).successful
        assert node.results_of(node.messages(4))[-1].detections

    @pytest.mark.parametrize(('change', 'says'), [
        ({'size.min_m': 0.6}, 'must not be above'), ({'filters': ['sise']}, 'size'),
        ({'retinaface.model': '/no/such.onnx'}, 'no file')])
    def test_a_bad_change_is_refused_whole_with_the_reason(self, node, change, says):
        answer = node.set({'max_range_m': 2.0} | change)
        assert not answer.successful
        assert says in answer.reason
        (kept,) = node.call(GetParameters, 'get_parameters', names=['max_range_m']).values
        assert kept.double_value == 6

    @pytest.mark.parametrize('detector', ['yunet', 'ssd', 'mtcnn', 'hog', 'viola_jones'])
    def test_every_detector_works_in_the_node(self, node, shared, detector):
        if detector == 'hog':
            pytest.importorskip('dlib')
        for search in ('full', 'guided'):
            assert node.set({'detector': detector, 'search': search}).successful
            node.advertise(entries := node.messages(1))
            node.heard['detections'].clear()
            node.play(entries)
            assert wait_until(lambda: node.heard['detections'])[0].detections
