import threading

import pytest

from depthface_ros.offline.read_ahead import read_ahead
from depthface_ros.recordings import salvage
from support import camera_messages, write_bag


def test_the_next_item_is_read_while_this_one_is_used():
    is_read = threading.Event()

    def items():
        yield 1
        is_read.set()
        yield 2

    ahead = read_ahead(items())
    assert next(ahead) == 1
    assert is_read.wait(10)
    assert list(ahead) == [2]


def test_an_error_comes_after_all_that_was_read_before_it():
    seen = []
    with pytest.raises(ZeroDivisionError):
        seen.extend(read_ahead(6 // each for each in (1, 2, 0, 3)))
    assert seen == [6, 3]


@pytest.mark.filterwarnings('error::pytest.PytestUnraisableExceptionWarning')
def test_a_damaged_bag_can_be_closed_in_the_middle(tmp_path):
    entries = salvage.entries(write_bag(tmp_path / 'a', camera_messages(), 'SQLITE3') / 'a.db3')
    ahead = read_ahead(entries)
    next(ahead)
    ahead.close()
    entries.close()
    assert not list(entries)
