"""Start-up, the lifecycle and live parameters."""

import pytest
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from rcl_interfaces.srv import DescribeParameters, GetParameters

from depthface_ros.config.config import Config, all_parameters
from depthface_ros.errors import ConfigError
from depthface_ros.ros.qos import QosOverrides
from live import LiveNode, parameters, remapped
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


def test_a_very_deep_parameter_file_is_refused(start_node, tmp_path):
    (tmp_path / 'p.yaml').write_text('{a: ' * 200_000)
    node = start_node('--params-file', tmp_path / 'p.yaml')
    assert node.process.wait(60) == 1
    assert '32 levels' in node.log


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
        assert wait_until(lambda: not node.probe.count_subscribers('rgb/image_raw'))
        assert node.transition('cleanup')


@pytest.mark.parametrize('role', ['color_info', 'depth'])
def test_two_inputs_on_one_topic_stop_start_up(start_node, role):
    node = start_node(*remapped(color='one', **{role: 'one'}))
    assert node.process.wait(60) == 1
    assert f'both remapped to {node.namespace}/one' in node.log


def test_a_managed_node_logs_why_a_transition_failed_and_lives(start_node):
    node = start_node(*parameters({'node.autostart': 'false', 'filters': '[loading]',
                                   'loading.folder': '/no/such/folder'}))
    assert not node.transition('configure')
    assert 'could not configure: FileNotFoundError' in node.log
    node.request(ChangeState, 'change_state',
                 transition=Transition(id=Transition.TRANSITION_ACTIVATE))
    assert wait_until(lambda: 'Transition is not registered' in node.log), node.log
    assert node.state == 'unconfigured'


def test_qos_overrides_apply(start_node, tmp_path):
    (tmp_path / 'p.yaml').write_text("""/**:
  ros__parameters:
    qos_overrides:
      /out: {publisher: {reliability: best_effort, durability: transient_local}}
      /in: {subscription: {reliability: best_effort}}
      /misspelt: {publisher: {depth: 1}}
""")
    node = start_node('--params-file', tmp_path / 'p.yaml', '-r', '~/markers:=/out',
                      *remapped(color='/in')).ready()
    (publisher,) = wait_until(lambda: node.probe.get_publishers_info_by_topic('/out'))
    (subscription,) = wait_until(lambda: node.probe.get_subscriptions_info_by_topic('/in'))
    assert publisher.qos_profile.durability.name == 'TRANSIENT_LOCAL'
    assert {each.qos_profile.reliability.name for each in (publisher, subscription)} == {
        'BEST_EFFORT'}
    assert node.log.count('qos_overrides names') == node.log.count('/misspelt') == 1


@pytest.mark.parametrize(('name', 'value', 'says'), [
    ('/a.publisher.reliability', 'fast', 'best_effort'), ('/a.publisher.depth', -1, 'whole number'),
    ('/a.publisher.speed', 1, 'reliability'), ('a.reliability', 'reliable', '/TOPIC')])
def test_a_bad_qos_override_names_the_choices(name, value, says):
    with pytest.raises(ConfigError, match=says):
        QosOverrides({f'qos_overrides.{name}': value})


class TestLiveChanges:
    @pytest.fixture(scope='class')
    def node(self, weights):
        with LiveNode('--params-file', ROOT / 'config/depthface.yaml',
                      outputs=('detections', 'rejected')) as started:
            yield started.ready()

    @pytest.fixture(autouse=True)
    def restored(self, node):
        yield
        assert node.set({name: Config()[name]
                         for name in ('detector', 'search', 'head_size.max_m')}).successful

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
        ({'node.autostart': False}, 'read-only'),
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
