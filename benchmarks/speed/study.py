"""One learner's study questions: the wait for the first word, and the writing of the rest.

Each question is asked in every way before the next, so that the machine's drift touches them alike.
"""

import time
from collections.abc import Iterator
from statistics import median
from unittest.mock import patch

from app.evaluation.questions import KnownQuestion
from benchmarks.speed.job import Job, Runs, collected, rates, row, spread, waits
from benchmarks.speed.peer import Peer
from benchmarks.speed.serving import Server, served
from models.engine.engine import Engine
from models.engine.generation import Generation
from models.messages import token_ids

_QUESTIONS = 12
# Guesses get better as a server runs. It has answered only so many others when the clock starts.
_EARLIER_QUESTIONS = 6
_TRIAL_TOKENS, _TRIAL_ANSWER_TOKENS = 512, 24
_PEER_ANSWER_TOKENS = 64
_PEER_GUESSES = (0, 3)
_KEY_S = 0.2
# As in the reader's drafts.js.
_STEADY_S, _FEWEST_CHARS = 1.0, 12


def rows(job: Job) -> Iterator[str]:
    asked = job.shuffled()[: job.count or _QUESTIONS]
    others = [each for each in job.shuffled(open_only=True) if each not in asked]
    with served(job.pdf) as server:
        for known in others[:_EARLIER_QUESTIONS]:
            server.ask(known.as_typed)
        reader, writer = _best_peers(job, _afresh(server, others[0])[1])
        runs = collected(figure for known in asked for figure in _figures(server, known, reader, writer))
    yield from _compared(runs)


def _best_peers(job: Job, prompt: Generation) -> tuple[Peer, Peer]:
    """The quickest to read and the quickest to write, which may be one, by a short trial."""
    prefix, suffix = _ids_of(prompt)
    peers = [Peer(gguf, job.peer_folder, flash=flash) for gguf in job.ggufs for flash in (False, True)]
    reading = {peer: peer.read(prefix, suffix[-_TRIAL_TOKENS:]) for peer in peers}
    writing = {peer: peer.write(_TRIAL_ANSWER_TOKENS, (), guesses=0) for peer in peers}
    collected((f"trial, {peer.name}", value[peer]) for value in (reading, writing) for peer in peers)
    return min(peers, key=reading.__getitem__), max(peers, key=writing.__getitem__)


def _figures(server: Server, known: KnownQuestion, reader: Peer, writer: Peer) -> Iterator[tuple[str, float]]:
    reply = server.ask(known.as_typed)
    yield "stored", reply.first_word_s
    yield f"stored, {'multiple choice' if known.options else 'open'}", reply.first_word_s
    afresh_s, prompt = _afresh(server, known)
    yield "afresh", afresh_s
    explains = not known.options and reply.answer.found
    if explains:
        yield "writing", reply.tokens_per_s
        yield "ending", reply.done_at - reply.piece_times[-1]
        _type_out(server, known.as_typed)
        yield "typed", server.ask(known.as_typed, max_tokens=1).first_word_s
    yield f"reads: {reader.name}", reader.read(*_ids_of(prompt))
    if explains and writer is not reader:
        writer.read(*_ids_of(prompt))
    for guesses in _PEER_GUESSES * explains:
        speed = writer.write(_PEER_ANSWER_TOKENS, prompt._stop_ids, guesses)
        yield f"writes: {writer.name}{', prompt lookup' * bool(guesses)}", speed


def _afresh(server: Server, known: KnownQuestion) -> tuple[float, Generation]:
    """The wait, and the prompt with the evidence. The peer is spared any that sorted the message."""
    with patch.object(Engine, "submit", autospec=True, side_effect=Engine.submit) as submit:
        reply = server.ask(known.as_typed, afresh=True, max_tokens=4)
    prompts = (call.args[1] for call in submit.call_args_list)
    return reply.first_word_s, max(prompts, key=lambda prompt: len(_ids_of(prompt)[1]))


def _ids_of(prompt: Generation) -> tuple[list[int], list[int]]:
    return token_ids(prompt.prefix.segments), token_ids(prompt._suffix)


def _type_out(server: Server, question: str) -> None:
    """Key by key, sending the drafts that the reader would."""
    sent_at, began = 0.0, time.perf_counter()
    for count, key in enumerate(question, start=1):
        steady = key == " " and count > _FEWEST_CHARS and time.perf_counter() - sent_at >= _STEADY_S
        if steady or key == "?":
            sent_at = time.perf_counter()
            server.client.request("POST", f"{server.route}/draft", json={"question": question[:count]})
        time.sleep(max(0, began + count * _KEY_S - time.perf_counter()))


def _compared(runs: Runs) -> Iterator[str]:
    def ranked(doing: str) -> list[tuple[str, list[float]]]:
        found = [(name.removeprefix(doing), each) for name, each in runs.items() if name.startswith(doing)]
        return sorted(found, key=lambda each: median(each[1]))

    yield waits("First word, pasted", runs["stored"], "afresh", runs["afresh"])
    yield waits("The same", runs["stored"], *ranked("reads: ")[0])
    if runs["writing"]:
        yield waits("First word, typed", runs["typed"], "pasted", runs["stored, open"])
        yield rates("Writing", runs["writing"], *ranked("writes: ")[-1])
        yield row("From the last word to the checked answer", spread(runs["ending"], "s"), "", "")
