"""The ARM kernels, cross-compiled and run under qemu."""

import platform
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from models.int8.building import FLAGS, SOURCES

HERE = Path(__file__).with_name("arm")
ARM = ["aarch64-linux-gnu-gcc", "-march=armv8.2-a+dotprod", "-static"]
QEMU = ["qemu-aarch64", "-cpu", "neoverse-n1"]

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64" or not (shutil.which(ARM[0]) and shutil.which(QEMU[0])),
    reason="needs gcc-aarch64-linux-gnu and qemu-user, on x86",
)


@pytest.fixture
def results(tmp_path):
    def results(compiler, runner=()):
        program, sources = tmp_path / "exercise", [HERE / "exercise.c", SOURCES / "encoder_attention.c"]
        command = [*compiler, "-fopenmp", f"-I{SOURCES}", f"-I{HERE}", *sources, "-o", program, "-lm"]
        subprocess.run(command, check=True, capture_output=True)
        return np.frombuffer(subprocess.check_output([*runner, program]), np.float32)

    return results


def test_neon_gives_every_bit_that_plain_arithmetic_does(results):
    # Where a product is fused with a sum is the compiler's choice, and would differ between the two.
    unfused = [*ARM, "-ffp-contract=off"]
    neon = results([*unfused, *FLAGS], QEMU)
    assert len(np.unique(neon)) > 100_000
    assert neon.tobytes() == results([*unfused, "-O1", '-DOPERATIONS="plain.h"'], QEMU).tobytes()


def test_neon_as_it_is_shipped_agrees_with_avx2(results):
    neon, avx2 = results([*ARM, *FLAGS], QEMU), results(["cc", "-march=haswell", *FLAGS])
    # The two add floats in different orders, so a few values round to the next of 255 steps.
    apart = np.abs(neon - avx2)
    assert np.median(apart) < 1e-6
    assert apart.max() < 0.01
