import random

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from models.hub import locate
from models.int8.library import native_kernels
from models.lora import Lora
from models.refrag.training import reader as reader_module
from models.refrag.training.reader import Reader
from models.refrag.training.teacher import Teacher
from models.refrag.training.tree import Branch, Lesson, Run, Tree
from tests import tiny_models

IDS = random.Random(0).choices(range(3, 250), k=60)
TREE = Tree([Run(IDS[:30])], [Branch(IDS[30:33], IDS[33:40])])


def full_precision_reader(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader_module, "has_bfloat16", lambda _: False)
        return Reader(locate(str(folder)), torch.device("cpu"))


@pytest.fixture(scope="module", params=tiny_models.ARCHITECTURES)
def any_reader(request, tmp_path_factory):
    return full_precision_reader(tiny_models.save_decoder(tmp_path_factory.mktemp("decoder"), request.param))


@pytest.fixture(scope="module")
def reader(tiny):
    return full_precision_reader(tiny["model"])


@pytest.mark.skipif(isinstance(native_kernels(), str), reason="needs the int8 kernels")
def test_in_int8_the_vectors_and_a_lora_get_nearly_the_exact_gradients(reader, tiny, monkeypatch):
    monkeypatch.setattr(reader_module, "has_bfloat16", lambda _: False)
    tree = Tree([Run([*IDS[:10], (1,), (2,), *IDS[10:30]])], TREE.branches)

    def gradients(reader):
        torch.manual_seed(0)
        vectors, lora = (
            torch.randn(2, reader.model.config.hidden_size).requires_grad_(),
            Lora(reader.model, 2),
        )
        logits = reader.logits(tree, lambda _: vectors, lora)
        torch.nn.functional.cross_entropy(logits, torch.tensor(tree.targets)).backward()
        return vectors.grad, lora.up[0].grad

    rounded = gradients(Reader(locate(tiny["model"]), torch.device("cpu"), "auto"))
    for near, exact in zip(rounded, gradients(reader), strict=True):
        assert 0 < (near - exact).norm() < 0.3 * exact.norm()


tokens = st.integers(3, 250)
branches = st.builds(
    Branch,
    st.lists(tokens, max_size=4),
    st.lists(tokens, min_size=1, max_size=5),
    st.none() | st.integers(1, 30),
)


@settings(max_examples=15)
@given(st.lists(branches, min_size=1, max_size=4))
def test_each_branch_is_read_as_if_it_were_alone(any_reader, branches):
    tree = Tree([Run(IDS[:10]), Run([(token,) for token in IDS[10:30]])], branches)

    def as_their_tokens(chunks):
        return any_reader.model.get_input_embeddings()(torch.tensor(chunks)[:, 0])

    alone = [
        any_reader.model(torch.tensor([[*IDS[:30][: b.after], *b.prompt, *b.target[:-1]]])).logits[
            0, -len(b.target) :
        ]
        for b in branches
    ]
    torch.testing.assert_close(
        any_reader.logits(tree, as_their_tokens), torch.cat(alone), atol=1e-3, rtol=1e-3
    )


def test_a_sample_weighs_as_the_stretch_that_it_stands_for(tiny):
    reader = full_precision_reader(tiny["model"])
    # With one layer and no sense of position, repeats of a run are exactly what a weight says they are.
    reader.model.config.num_hidden_layers = 1
    reader.model.model.rotary_emb.inv_freq.zero_()
    head, sample, tail, branch = Run(IDS[:5]), IDS[5:13], Run(IDS[13:20]), Branch([], IDS[20:24])

    def read(run):
        return reader.logits(Tree([head, run, tail], [branch]))

    torch.testing.assert_close(read(Run(sample, stands_for=6)), read(Run(sample * 6)), atol=1e-3, rtol=1e-3)
    assert not torch.allclose(read(Run(sample)), read(Run(sample * 6)), atol=1e-2)


def test_only_a_student_who_differs_from_the_teacher_has_a_loss(reader, tmp_path):
    teacher, blind = Teacher(reader, tmp_path), Tree([Run(IDS[25:30])], TREE.branches)
    assert teacher.loss(Lesson("same", TREE, TREE), reader.logits(TREE)).item() == pytest.approx(0, abs=1e-4)
    assert teacher.loss(Lesson("blind", blind, TREE), reader.logits(blind)) > 0.05


def test_the_teacher_reads_a_passage_once(reader, tmp_path, monkeypatch):
    later = Tree([Run(IDS[:36])], [Branch([], IDS[36:40])])
    logits = reader.logits(later)
    Teacher(reader, tmp_path).loss(Lesson("first", TREE, TREE), reader.logits(TREE))
    monkeypatch.delattr(Reader, "logits")
    loss = Teacher(reader, tmp_path).loss(Lesson("again", later, TREE, teacher_rows=range(3, 7)), logits)
    assert loss.item() == pytest.approx(0, abs=1e-4)


def test_a_branchs_background_is_read_without_the_book(reader):
    def read(book, background):
        branch = Branch(IDS[30:36], IDS[36:38], background=background)
        return reader.logits(Tree([Run(IDS[:5]), Run(book)], [branch], range(5, 15)))

    # The first target follows the prompt's last slot, and the second a slot that does see the book.
    one, other = read(IDS[5:15], 6), read(IDS[15:25], 6)
    torch.testing.assert_close(one[0], other[0])
    assert not torch.allclose(one[1], other[1], atol=1e-3)
    assert not torch.allclose(read(IDS[5:15], 5)[0], read(IDS[15:25], 5)[0], atol=1e-3)
