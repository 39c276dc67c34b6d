import numpy as np
import pytest
import torch

from models.chat import ChatTokenizer
from models.devices import pick_device
from models.encoders import TextEmbedder
from models.hub import locate
from models.refrag.compressor import Compressor
from models.refrag.projector import Projector
from models.refrag.stem import Stem
from tests import books

ACCELERATOR = "cuda" if torch.cuda.is_available() else "mps" * torch.backends.mps.is_available()


def compressor_on(tiny, device, stem_layers=1):
    decoder, encoder = locate(tiny["model"]), TextEmbedder(locate(tiny["embedder"]), device)
    compressor = Compressor(ChatTokenizer(decoder), Stem(decoder, stem_layers, device), encoder, k=16)
    compressor.start(compressor.chunk(books.page_text(2)))
    return compressor


@pytest.fixture
def table():
    return torch.randn(5000, 64, generator=torch.Generator().manual_seed(0)) + 3


@pytest.fixture
def project(table):
    projector, ids = Projector(64, 8, k=4), torch.tensor([[-1, -1, 4000, 5]])
    projector.start_from_embeddings(table)

    def project(encoded):
        return projector(ids, table[ids], encoded)[0]

    project.parameters = projector.parameters
    return project


@pytest.mark.parametrize("stem_layers", [0, 1])
def test_a_vector_does_not_depend_on_its_batch(tiny, stem_layers):
    compressor = compressor_on(tiny, torch.device("cpu"), stem_layers)
    chunks = compressor.chunk(books.page_text(1)) + compressor.chunk("Fog.")
    assert max(map(len, chunks)) == 16 > len(chunks[-1])
    one_by_one = np.concatenate([compressor.compress([chunk]) for chunk in chunks])
    np.testing.assert_allclose(compressor.compress(chunks), one_by_one, atol=2e-3, rtol=2e-3)


def test_an_untrained_vector_is_token_sized_and_leans_to_the_rare_token(table, project):
    vector = project(torch.ones(1, 8))
    common, rare = torch.cosine_similarity(vector, table[[5, 4000]] - table.mean(dim=0))
    assert rare > 0.99 > 0.5 > common
    assert vector.norm().item() == pytest.approx(table.norm(dim=1).median().item(), rel=1e-4)


def test_the_encoder_is_heard_once_the_correction_has_learnt(project):
    views = torch.eye(8)[:2, None]
    assert torch.equal(*map(project, views))
    project(views[0]).sum().backward()
    torch.optim.SGD(project.parameters(), lr=0.01).step()
    assert not torch.allclose(*map(project, views))


@pytest.mark.skipif(not ACCELERATOR, reason="needs CUDA or MPS")
def test_an_accelerator_makes_the_same_vectors(tiny):
    on_cpu, on_accelerator = (
        compressor_on(tiny, torch.device("cpu")),
        compressor_on(tiny, pick_device(ACCELERATOR)),
    )
    chunks = on_cpu.chunk(books.page_text(1))
    np.testing.assert_allclose(on_accelerator.compress(chunks), on_cpu.compress(chunks), atol=5e-2, rtol=1e-2)
