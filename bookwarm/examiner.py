"""Put questions to a server, one evaluation arm at a time, keeping each reply as it comes."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from app.evaluation.questions import KnownQuestion
from app.evaluation.report import Trial
from app.tutor.schemas import Answer, OpenRequest
from bookwarm import Client
from bookwarm.arms import Arm
from bookwarm.commands.ask import wait_until_warm
from bookwarm.terminal import track

FACT_TOKENS = 48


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

    def trial(self, name: str, arm: Arm, questions: Sequence[KnownQuestion], max_tokens: int | None) -> Trial:
        """Without `max_tokens`, a fact gets a few, and a study question as many as a learner's would."""
        bodies = []
        for known in questions:
            limit = max_tokens or (None if known.is_study_question else FACT_TOKENS)
            limits = {"max_tokens": limit} if limit else {}
            bodies.append(
                {"question": known.as_typed, **limits, "temperature": 0, **self._fields, **arm.fields}
            )
        cold = None
        # Retrieval's short prefix is shared by every book, and is never cold in use.
        if arm.fields["path"] != "retrieval":
            self._client.request("DELETE", f"{self._route}/cache")
            cold = self._ask(f"{name}, cold", arm, bodies[0] | {"max_tokens": 4})
        opening = {name: value for name, value in arm.fields.items() if name in OpenRequest.model_fields}
        wait_until_warm(self._client, self._route, opening)
        replies = [
            self._ask(name, arm, bodies[n], questions[n].earlier) for n in track(name, range(len(bodies)))
        ]
        was_cold = cold and cold.usage.prompt_tokens and not cold.usage.cached_tokens
        return Trial(replies, cold if was_cold else None)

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
