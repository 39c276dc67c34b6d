import numpy as np
import pytest
import torch

from models.chat import ChatTokenizer
from models.devices import pick_device
from models.encoders import TextEmbedder
from models.hub import locate
from models.refrag.compressor import Compressor
from models.refrag.embedding_table import load_embedding_table
from models.refrag.projector import Projector
from tests import books


def compressor_on(tiny, device):
    decoder, encoder = locate(tiny["model"]), TextEmbedder(locate(tiny["embedder"]), device)
    projector = Projector(load_embedding_table(decoder), encoder.width)
    return Compressor(ChatTokenizer(decoder), encoder, projector, k=16)


@pytest.fixture
def table():
    return torch.randn(5000, 64, generator=torch.Generator().manual_seed(0)) + 3


def test_a_vector_does_not_depend_on_its_batch(tiny):
    compressor = compressor_on(tiny, torch.device("cpu"))
    chunks = compressor.chunk(books.page_text(1)) + compressor.chunk("Fog.")
    assert max(map(len, chunks)) == 16 > len(chunks[-1])
    one_by_one = np.concatenate([compressor.compress([chunk]) for chunk in chunks])
    np.testing.assert_allclose(compressor.compress(chunks), one_by_one, atol=2e-3)


def test_an_untrained_vector_is_token_sized_and_leans_to_the_rare_token(table):
    vector = Projector(table, 8)(torch.tensor([[5, 4000]]), torch.ones(1, 2), torch.ones(1, 8))[0]
    common, rare = torch.cosine_similarity(vector, table[[5, 4000]] - table.mean(dim=0))
    assert rare > 0.99 > 0.5 > common
    assert vector.norm().item() == pytest.approx(table.norm(dim=1).median().item(), rel=1e-4)


def test_the_encoder_is_heard_once_the_correction_has_learnt(table):
    projector, ids, mask = Projector(table, 8), torch.tensor([[5, 4000]]), torch.ones(1, 2)
    views = torch.eye(8)[:2, None]
    assert torch.equal(*(projector(ids, mask, view) for view in views))
    projector(ids, mask, views[0]).sum().backward()
    torch.optim.SGD(projector.parameters(), lr=0.1).step()
    assert not torch.allclose(*(projector(ids, mask, view) for view in views))


@pytest.mark.skipif(pick_device().type == "cpu", reason="needs CUDA or MPS")
def test_an_accelerator_makes_the_same_vectors(tiny):
    on_cpu, on_accelerator = compressor_on(tiny, torch.device("cpu")), compressor_on(tiny, pick_device())
    chunks = on_cpu.chunk(books.page_text(1))
    np.testing.assert_allclose(on_accelerator.compress(chunks), on_cpu.compress(chunks), atol=5e-3)
