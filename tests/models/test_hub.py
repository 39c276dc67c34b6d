import shutil

import pytest

from models.errors import ModelError
from models.hub import locate
from tests import tiny_models


def test_the_fingerprint_follows_the_weights_not_the_place(tiny, tmp_path):
    original = locate(tiny["model"])
    moved = locate(str(shutil.copytree(original.folder, tmp_path / "moved")))
    retrained = locate(str(tiny_models.save_decoder(tmp_path / "retrained", seed=1)))
    assert original.fingerprint == moved.fingerprint != retrained.fingerprint


def test_a_folder_without_weights_is_refused(tmp_path):
    with pytest.raises(ModelError, match="safetensors"):
        locate(str(tmp_path))


def test_a_mistyped_folder_is_named(tmp_path):
    with pytest.raises(ModelError, match="absent is not a folder"):
        locate(str(tmp_path / "absent"))
