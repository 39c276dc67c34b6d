"""One forward pass: who gets how much of it, and what becomes of its results."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from models.engine.generation import Generation
from models.engine.jobs import Job
from models.engine.runner import Piece, Runner
from models.engine.sampling import predictions_of

# However many more the runner could take for nothing, since scratch memory is set aside for them.
_DECODING_ROWS = {"cpu": 24, "mps": 64, "cuda": 256}
# A wider tree adds only unlikely guesses.
_MOST_ROWS_EACH = 24
# The last free rows do cost a little. Several replies' first guesses repay that, and one reply's last do not.
_MOST_SHARE_EACH = 0.75
# A warm-up goes in short steps, since a question that arrives during one must wait for its end.
_WARMING_SHARE = 4
# Past this depth attention is most of the work on a CPU, so a pass takes fewer rows to last no longer.
_SHALLOW_TOKENS = 4096
_FEWEST_PROMPT_ROWS = 32  # fewer would wait for memory


def most_rows(runner: Runner[Any]) -> int:
    """In any pass."""
    decoding = _DECODING_ROWS[runner.device.type]
    return runner.step_tokens + runner.step_tokens // _WARMING_SHARE + decoding + _FEWEST_PROMPT_ROWS


class Step:
    """Every reply gets a token, and guesses take the free rows.

    Prompts share `step_tokens`, the nearest to its end first.
    """

    def __init__(self, runner: Runner[Any], live: Sequence[Generation], background: Job | None) -> None:
        self._runner = runner
        self.pieces: dict[Job, Piece[Any]] = {}
        decoding = [job for job in live if not job.unread_tokens]
        spare = float(min(runner.free_rows, _DECODING_ROWS[runner.device.type]))
        most = min(_MOST_ROWS_EACH, _MOST_SHARE_EACH * runner.free_rows)
        for left, job in zip(range(len(decoding), 0, -1), decoding, strict=True):
            rows = max(1, round(min(most, spare / left) / self._row_cost(job)))
            spare -= self._add(job, rows) * self._row_cost(job)

        room = runner.step_tokens
        for job in sorted((job for job in live if job.unread_tokens), key=self._precedence):
            room -= round(self._add(job, self._rows(job, room)) * self._row_cost(job))
            job.steps_passed_over = 0 if job in self.pieces else job.steps_passed_over + 1
        if background:
            self._add(background, self._rows(background, runner.step_tokens // _WARMING_SHARE))

    def run(self) -> None:
        """A job's failure is told to the job, and not raised."""
        if not self.pieces:
            return
        try:
            results = predictions_of(self._runner.run(list(self.pieces.values())))
        except Exception as error:
            for job, piece in self.pieces.items():
                if piece.state is job.entry.state:  # some layers may have taken the piece, and others not
                    job.entry.state, job.entry.filled_tokens = None, 0
                job.fail(error)
            return
        for (job, piece), predictions in zip(self.pieces.items(), results, strict=True):
            with failing_alone(job):
                job.accept(self._runner, piece, predictions)

    def _row_cost(self, job: Job) -> float:
        on_cpu = self._runner.device.type == "cpu"
        return max(1, (job.entry.filled_tokens - len(job.unseen)) / _SHALLOW_TOKENS) if on_cpu else 1

    def _rows(self, job: Job, room: int) -> int:
        return max(0, min(room, _FEWEST_PROMPT_ROWS), int(room / self._row_cost(job)))

    def _precedence(self, job: Generation) -> int:
        """Waiting counts too, or a stream of short prompts would keep a long one out for ever."""
        return job.unread_tokens - job.steps_passed_over * self._runner.step_tokens

    def _add(self, job: Job, most_tokens: int) -> int:
        """Returns how many it took."""
        being_filled = any(piece.state is job.entry.state for piece in self.pieces.values())
        if most_tokens and not being_filled and not job.waiting_for_disk:
            with failing_alone(job):
                if piece := job.propose(self._runner, most_tokens):
                    self.pieces[job] = piece
                    return piece.rows
        return 0


@contextmanager
def failing_alone(job: Job) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        job.fail(error)
