"""What is measured. Each side takes its turn in every round, and the first round is not counted."""

import random
import time
from collections.abc import Callable, Iterator
from functools import partial

import torch
from torch import Tensor

from benchmarks.gpu.driver import Driver
from benchmarks.gpu.peer import Peer
from benchmarks.speed.job import rate_together, rates, row, waits
from models.engine.engine import MAX_RUNNING
from models.engine.jobs import EncodedPrefix
from models.engine.runner import Piece

_ROUNDS = 5
# As in a study question: the tutor's instructions, six passages cut from runs, and the question.
_OPENING, _PASSAGES, _PASSAGE, _QUESTION, _RUN = 300, 6, 125, 50, 1000
_SUFFIX = _PASSAGES * _PASSAGE + _QUESTION
_REPLY = 48
_BOOK = 30_000
_TOKEN_IDS = range(3, 250)
_random = random.Random(0)


def agreement(ours: Driver, peer: Peer) -> Iterator[str]:
    """With another prefix, the logits show how large an error would be if the cache were not read."""
    prefix, suffix, runner = _ids(2 * _RUN), _ids(_SUFFIX), ours.runner
    shared = runner.start(len(prefix))
    runner.run([Piece(shared, [prefix])])
    state = runner.fork(shared, len(prefix) + len(suffix))
    runner.run([Piece(state, [suffix[:-_REPLY]])])
    found = torch.cat([runner.run([Piece(state, [[token]], 1)])[0] for token in suffix[-_REPLY:]])
    exact = peer.logits(prefix + suffix, _REPLY, exact=True)

    def error(logits: Tensor) -> str:
        return f"{(logits - exact).norm() / exact.norm():.1%}"

    stock, other = (peer.logits(each + suffix, _REPLY) for each in (prefix, _ids(len(prefix))))
    against = f"transformers: {error(stock)}; behind another prefix: {error(other)}"
    yield row("Error in the logits, against float32", error(found), against, "")


def first_token(ours: Driver, peer: Peer) -> Iterator[str]:
    opening, keys = _prefix(_OPENING), list[str]()

    def storing() -> float:
        began = time.perf_counter()
        keys.append(ours.store(opening, _ids(_RUN)))
        return _RUN / (time.perf_counter() - began)

    reading, stored = _in_turn(lambda: _RUN / _wait(ours, opening, _RUN), storing)
    yield rates("Storing a book", stored, "only reading it", reading)
    cuts = [ours.cut(key, opening, n * _PASSAGE, _PASSAGE) for n, key in enumerate(keys[:_PASSAGES])]
    afresh, spliced, stock = _in_turn(
        lambda: _wait(ours, opening, _SUFFIX),
        lambda: ours.ask(opening, [_ids(_SUFFIX)], 1, cuts)[0][0],
        lambda: peer.first_token_s(_ids(_OPENING), _ids(_SUFFIX)),
    )
    yield waits(f"First token, {_SUFFIX} read afresh", afresh, "transformers", stock)
    yield waits(f"The same, with {_PASSAGES * _PASSAGE} of them stored", spliced, "afresh", afresh)


def writing(ours: Driver, peer: Peer) -> Iterator[str]:
    for learners in (1, 8, MAX_RUNNING):
        yield _writing(ours, peer, learners, compiled=False)


def compiled_writing(ours: Driver, peer: Peer) -> Iterator[str]:
    yield _writing(ours, peer, 1, compiled=True)


def whole_book(ours: Driver, peer: Peer) -> Iterator[str]:
    book = _prefix(_BOOK)
    cold, stock, warm = _in_turn(
        lambda: _wait(ours, _prefix(_BOOK), _QUESTION),
        lambda: peer.first_token_s([], _ids(_BOOK + _QUESTION)),
        lambda: _wait(ours, book, _QUESTION),
    )
    yield waits(f"First token behind {_BOOK:,}, cold", cold, "transformers", stock)
    yield waits("The same, warm", warm, "cold", cold)
    one, many = _in_turn(*(partial(_tokens_per_s, ours, book, n, _QUESTION) for n in (1, MAX_RUNNING)))
    yield rates(f"{MAX_RUNNING} learners writing behind it", many, "one", one)


def full_window(ours: Driver, _: Peer) -> Iterator[str]:
    """What a full batch takes behind the longest prefix, beyond the weights."""
    engine, device = ours.engine, ours.runner.device
    if device.type == "cpu":
        return
    book = _prefix(engine.ceiling_tokens - _SUFFIX - _REPLY)
    engine.release(book.owner)
    _wait(ours, _prefix(_OPENING), _QUESTION)
    before = torch.accelerator.memory_allocated(device)
    torch.accelerator.reset_peak_memory_stats(device)
    _tokens_per_s(ours, book, MAX_RUNNING, _SUFFIX)
    taken = torch.accelerator.max_memory_allocated(device) - before
    own = ours.runner.fork_bytes(book.tokens, engine.ceiling_tokens)
    kv = ours.runner.kv_bytes(book.tokens) + MAX_RUNNING * own
    name = f"Memory for {MAX_RUNNING} learners behind {book.tokens:,} tokens"
    yield row(name, f"{taken / 1e9:.2f} GB", f"their KV alone: {kv / 1e9:.2f} GB", f"{taken / kv:.2f}×")


def _writing(ours: Driver, peer: Peer, learners: int, *, compiled: bool) -> str:
    opening, prompts = _prefix(_OPENING), [_ids(_OPENING + _SUFFIX) for _ in range(learners)]
    mine, theirs = _in_turn(
        lambda: _tokens_per_s(ours, opening, learners, _SUFFIX),
        lambda: peer.tokens_per_s(prompts, _REPLY, compiled=compiled),
    )
    return rates(f"Writing, {learners} at once", mine, f"transformers{', compiled' * compiled}", theirs)


def _tokens_per_s(ours: Driver, prefix: EncodedPrefix, learners: int, suffix_tokens: int) -> float:
    rate = rate_together(ours.ask(prefix, [_ids(suffix_tokens) for _ in range(learners)], _REPLY))
    assert rate, "the engine runs this many at once"
    return rate


def _wait(ours: Driver, prefix: EncodedPrefix, suffix_tokens: int) -> float:
    return ours.ask(prefix, [_ids(suffix_tokens)], 1)[0][0]


def _in_turn(*sides: Callable[[], float]) -> list[list[float]]:
    _, *rounds = ([side() for side in sides] for _ in range(1 + _ROUNDS))
    return [list(column) for column in zip(*rounds, strict=True)]


def _prefix(tokens: int) -> EncodedPrefix:
    return EncodedPrefix("book", [_ids(tokens)], lasting=False)


def _ids(count: int) -> list[int]:
    return _random.choices(_TOKEN_IDS, k=count)
