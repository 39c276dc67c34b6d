"""Put questions to a server, one evaluation arm at a time, keeping each reply as it comes."""

import hashlib
import json
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from app.evaluation.questions import KnownQuestion
from app.evaluation.report import Trial
from app.tutor.schemas import Answer, Opening, OpenRequest
from bookwarm import Client
from bookwarm.arms import Arm
from bookwarm.commands.ask import wait_until_warm
from bookwarm.terminal import progress_bars, track

FACT_TOKENS = 48
_COLD_TOKENS = 4
_STORING_POLL_S = 1.0


class Examiner:
    def __init__(
        self,
        client: Client,
        book_id: str,
        log: Path,
        conditions: object,
        *,
        resume: bool,
        counting: bool,
    ) -> None:
        """With `resume`, a logged reply to the same request under the same `conditions` is used again.

        Without `counting`, the decoder must say where a subject comes up, or no path would be tried.
        """
        self._fields = {} if counting else {"without_counting": True}
        self._client = client
        self._route = f"/books/{book_id}"
        self._log = log
        self._conditions = conditions
        self._known: dict[str, Answer] = {}
        lines = log.read_bytes().splitlines() if resume and log.exists() else []
        with log.open("wb") as file:
            for line in lines:
                with suppress(KeyError, TypeError, ValueError):  # such as a line that a crash cut short
                    entry = json.loads(line)
                    self._known[entry["key"]] = Answer.model_validate(entry["reply"])
                    file.write(line + b"\n")

    def trials(
        self, arms: dict[str, Arm], questions: Sequence[KnownQuestion], max_tokens: int | None
    ) -> dict[str, Trial]:
        """Without `max_tokens`, a fact gets a few, and a study question as many as a learner's would."""
        # They go backwards, since the last stays warm.
        cold = {name: self._cold(name, arm, questions[0]) for name, arm in reversed(arms.items())}
        trials = {}
        for name, arm in arms.items():
            opening = {key: value for key, value in arm.fields.items() if key in OpenRequest.model_fields}
            wait_until_warm(self._client, self._route, opening)
            if not self._wait_until_stored(opening) and arm.fields.get("afresh"):
                continue  # With nothing stored, every arm reads afresh.
            replies = [
                self._ask(name, arm, self._body(arm, questions[n], max_tokens), questions[n].earlier)
                for n in track(name, range(len(questions)))
            ]
            trials[name] = Trial(replies, cold[name])
        return trials

    def _cold(self, name: str, arm: Arm, known: KnownQuestion) -> Answer | None:
        # Retrieval's short prefix is shared by every book, and is never cold in use.
        if arm.fields["path"] == "retrieval":
            return None
        self._client.request("DELETE", f"{self._route}/cache?keep_stored=true")
        reply = self._ask(f"{name}, cold", arm, self._body(arm, known, _COLD_TOKENS))
        found_cached = (reply.usage.cached_tokens or 0) > (reply.usage.spliced_tokens or 0)
        return reply if reply.usage.prompt_tokens and not found_cached else None

    def _wait_until_stored(self, body: dict[str, Any]) -> float:
        """Returns the share of the book that is stored, once it has stopped growing."""

        def poll() -> Opening:
            return Opening.model_validate(self._client.request("POST", f"{self._route}/open", json=body))

        if (opening := poll()).storing:
            with progress_bars() as bars:
                bar = bars.add_task("storing the book", total=1)
                while opening.storing:
                    time.sleep(_STORING_POLL_S)
                    bars.update(bar, completed=(opening := poll()).stored)
        return opening.stored

    def _body(self, arm: Arm, known: KnownQuestion, max_tokens: int | None) -> dict[str, Any]:
        limit = max_tokens or (None if known.is_study_question else FACT_TOKENS)
        limits = {"max_tokens": limit} if limit else {}
        return {"question": known.as_typed, **limits, "temperature": 0, **self._fields, **arm.fields}

    def _ask(self, trial: str, arm: Arm, body: dict[str, Any], earlier: Sequence[str] = ()) -> Answer:
        made_from = json.dumps([self._conditions, trial, arm.weights, body, *earlier])
        if (key := hashlib.sha256(made_from.encode()).hexdigest()[:16]) not in self._known:
            thread: dict[str, str] = {}
            for question in [*earlier, body["question"]]:
                reply = self._client.request(
                    "POST", f"{self._route}/ask", json=body | thread | {"question": question}
                )
                thread = {"conversation_id": reply["conversation_id"]}
            self._client.request("DELETE", f"/conversations/{reply['conversation_id']}")
            with self._log.open("a", encoding="utf-8") as file:
                entry = {"trial": trial, "question": body["question"], "reply": reply, "key": key}
                file.write(json.dumps(entry, ensure_ascii=False) + "\n")
            self._known[key] = Answer.model_validate(reply)
        return self._known[key]
