from contextlib import ExitStack

import pytest
import torch

from models.engine.disk import DiskTier
from models.engine.engine import Engine
from models.engine.loading import load_runner
from models.hub import locate


@pytest.fixture
def start(tiny, tmp_path):
    with ExitStack() as stack:

        def start(budget_tokens=100_000, disk_bytes=0, model=tiny["model"], precision="float32", **options):
            runner = load_runner(locate(str(model)), torch.device(tiny["device"]), precision)
            disk = DiskTier(tmp_path / "kv", disk_bytes, runner.kv_format)
            engine = Engine(runner, runner.kv_bytes(budget_tokens), disk, **options)
            stack.callback(engine.close)
            return engine

        yield start
