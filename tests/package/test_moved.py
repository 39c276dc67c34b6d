from importlib import import_module

import pytest

from app.moved import MOVED
from tests.package import released


def test_every_released_module_and_name_imports():
    assert list(released.missing()) == []


@pytest.mark.parametrize(("old", "new"), MOVED.items())
def test_a_released_module_imports_by_its_old_name(old, new):
    package, _, name = old.rpartition(".")
    assert import_module(old) is import_module(new)
    assert getattr(__import__(package, fromlist=[name]), name) is import_module(new)
    assert import_module(new).__spec__.name == new


def test_a_name_that_never_existed_is_still_an_error():
    with pytest.raises(ModuleNotFoundError):
        import_module("app.tutor.paths.nowhere")
