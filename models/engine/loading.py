"""Load a decoder onto the fastest runner that suits it and the machine."""

from functools import partial
from typing import Any

import structlog
import torch
from transformers import AutoConfig, AutoModelForCausalLM

from models.catalogue import LISTED
from models.devices import decoder_dtype, using
from models.engine.fused.arithmetic import Arithmetic
from models.engine.fused.floats import FloatArithmetic
from models.engine.fused.int8 import Int8Arithmetic, Int8Weights
from models.engine.fused.layers import can_fuse
from models.engine.fused.runner import FusedRunner
from models.engine.plain import PlainRunner
from models.engine.runner import Runner
from models.errors import ModelError
from models.heap import return_freed_memory
from models.hub import ModelFiles
from models.int8.library import native_kernels
from models.precision import INTEGER_PRECISIONS, Precision
from models.threads import briefly_computing

log = structlog.get_logger()


@briefly_computing()
def load_runner(files: ModelFiles, device: torch.device, precision: Precision = "auto") -> Runner[Any]:
    load = partial(AutoModelForCausalLM.from_pretrained, files.folder)
    try:
        config = AutoConfig.from_pretrained(files.folder)
        dtype = torch.float32 if precision == "float32" else decoder_dtype(device)
        with using(device):
            if not can_fuse(config):
                model: Any = load(dtype=dtype)
                return PlainRunner(model.to(device))
            # The bias can dwarf the part of a key that varies, which eight bits would then lose.
            biased_keys = getattr(config, "attention_bias", config.model_type == "qwen2")
            narrow = precision == "auto" and any(
                e.narrow for e in LISTED.values() if e.hub_name == files.name
            )
            in_integers = precision in INTEGER_PRECISIONS and device.type == "cpu"
            int8 = _int8(biased_keys, narrow) if in_integers else None
            arithmetic = int8 or FloatArithmetic(device, dtype, splices=not biased_keys)
            # As stored, the weights are mapped from their file and not read into memory.
            return FusedRunner(partial(load, dtype="auto"), arithmetic)
    except Exception as error:
        raise ModelError(f"{files.name} cannot be run as a decoder on {device}: {error}") from error
    finally:
        return_freed_memory()


def _int8(biased_keys: bool, narrow: bool) -> Arithmetic | None:
    if isinstance(kernels := native_kernels(), str):
        log.warning("running without int8, and so several times more slowly", cause=kernels)
        return None
    return Int8Weights(kernels) if biased_keys else Int8Arithmetic(kernels, narrow=narrow)
