import pytest
import torch
from torch._subclasses import FakeTensorMode

from models.engine.fused import attention_kernels
from models.engine.fused.attention_kernels import bias_of, by_products, cpu_flash, cuda_efficient, cuda_flash
from models.engine.fused.partial_attention import attend


@pytest.fixture
def offer(monkeypatch):
    """Plays a device that has these kernels."""
    attention_kernels.kernel_for.cache_clear()
    yield lambda *kernels: monkeypatch.setitem(attention_kernels._FUSED, ("cpu", False), kernels)
    attention_kernels.kernel_for.cache_clear()


def picked(width=8, dtype=torch.float32):
    return attention_kernels.kernel_for(torch.device("cpu"), dtype, width, masked=False)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
@pytest.mark.parametrize("masked", [False, True])
@pytest.mark.parametrize("width", [8, 128])
def test_a_kernel_that_works_is_taken(dtype, masked, width):
    assert attention_kernels.kernel_for(torch.device("cpu"), dtype, width, masked=masked) is cpu_flash


def test_attention_works_on_a_device_that_has_neither_of_the_cuda_kernels(offer):
    queries, pages = torch.randn(5, 4, 8), torch.randn(2, 9, 16)
    expected = attend(queries, pages)
    attention_kernels.kernel_for.cache_clear()
    offer(cuda_flash, cuda_efficient)
    torch.testing.assert_close(attend(queries, pages), expected)
    assert picked() is by_products


def test_a_kernel_is_passed_over_only_for_the_widths_and_types_that_it_refuses(offer):
    def choosy(queries, *others):
        if queries.shape[-1] % 8 or queries.dtype == torch.float32:
            raise RuntimeError("not supported")
        return cpu_flash(queries, *others)

    offer(choosy, cpu_flash)
    found = [picked(16, torch.bfloat16), picked(12, torch.bfloat16), picked(16, torch.float32)]
    assert found == [choosy, cpu_flash, cpu_flash]


def test_a_kernel_that_gives_its_logarithm_in_another_base_is_passed_over(offer):
    def in_base_two(*arguments):
        mix, log_weight = cpu_flash(*arguments)
        return mix, log_weight * 1.4427

    offer(in_base_two, cpu_flash)
    assert picked() is cpu_flash


@pytest.mark.parametrize("mask", [None, "causal", "bias"])
@pytest.mark.parametrize("most_scores", [40, 4000])
def test_the_fallback_equals_the_fused_kernel_however_many_rows_go_at_once(monkeypatch, mask, most_scores):
    monkeypatch.setattr(attention_kernels, "_MOST_SCORES", most_scores)
    tensors = torch.randn(3, 1, 2, 9, 8, generator=torch.Generator().manual_seed(0))
    bias = bias_of(torch.ones(1, 3, 9).triu().bool(), 3, torch.float32) if mask == "bias" else None
    arguments = (*tensors, mask == "causal", bias)
    torch.testing.assert_close(by_products(*arguments), cpu_flash(*arguments))


@pytest.mark.parametrize(
    ("kernel", "masked"), [(cuda_flash, False), (cuda_efficient, False), (cuda_efficient, True)]
)
def test_the_cuda_operators_take_our_shapes(kernel, masked):
    """Without a GPU, this is as near as a test can come."""
    with FakeTensorMode():
        queries, pages = (torch.empty(3, 2, n, 64, dtype=torch.bfloat16, device="meta") for n in (10, 9))
        bias = bias_of(torch.empty(3, 5, 9, dtype=torch.bool, device="meta"), 2, queries.dtype)
        mix, log_weight = kernel(queries, pages, pages, False, bias if masked else None)
    assert (mix.shape, log_weight.shape) == ((3, 2, 10, 64), (3, 2, 10))
    assert [stride % 8 for stride in bias.stride()] == [0, 0, 0, 1], "the efficient kernel needs aligned rows"
