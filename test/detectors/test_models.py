import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from depthface_ros.detectors import models
from depthface_ros.errors import ModelError

NAME = 'retinaface_mnet025.onnx'


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The folder behind a loopback server that stands at every model's address."""
    folder = tmp_path / 'served'
    folder.mkdir()
    server = HTTPServer(('127.0.0.1', 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    for name, model in models.MODELS.items():
        monkeypatch.setitem(models.MODELS, name,
                            model._replace(source=f'http://127.0.0.1:{server.server_port}'))
    monkeypatch.delenv('DEPTHFACE_MODEL_DIR')
    monkeypatch.setenv('no_proxy', '127.0.0.1')
    for variable in ('XDG_CACHE_HOME', 'HOME'):
        monkeypatch.setenv(variable, str(tmp_path))
    yield folder
    server.shutdown()
    server.server_close()


def test_a_model_is_downloaded_once(served, weights, cli):
    (served / NAME).write_bytes(weights.read_bytes())
    assert 'present' not in cli('models')[1]
    assert cli('models', 'download', NAME)[0] == 0
    (served / NAME).unlink()
    assert models.locate(NAME).read_bytes() == weights.read_bytes()
    assert 'present' in cli('models', 'list')[1]


def test_the_default_download_has_the_detector_and_its_proposer(served, shared, cli):
    for name in (NAME, 'yunet_s_dynamic.onnx'):
        (served / name).write_bytes((shared / 'models' / name).read_bytes())
    assert cli('models', 'download')[0] == 0
    assert cli('models')[1].count('present') == 2


@pytest.mark.parametrize('content', [None, b'not the model'])
def test_a_failed_or_corrupt_download_says_what_to_put_where(served, content):
    if content:
        (served / NAME).write_bytes(content)
    with pytest.raises(ModelError) as error:
        models.locate(NAME)
    assert models.address(NAME) in str(error.value)
    assert str(models.folder()) in str(error.value)
    assert not (models.folder() / NAME).exists()


def test_a_named_folder_replaces_downloads_and_is_checked(served, weights, tmp_path, monkeypatch):
    (served / NAME).write_bytes(weights.read_bytes())
    monkeypatch.setenv('DEPTHFACE_MODEL_DIR', str(tmp_path))
    with pytest.raises(ModelError, match='is missing'):
        models.locate(NAME)
    (tmp_path / NAME).write_bytes(b'cut off')
    with pytest.raises(ModelError, match='wrong SHA-256'):
        models.locate(NAME)
