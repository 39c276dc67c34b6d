"""Examples for the OpenAPI document. A test checks each against its model."""

from typing import Any

from pydantic import BaseModel

from app.access.books import Audience
from app.accounts.schemas import Acceptance, Credentials, NewToken, NewUser, PasswordChange
from app.api.chat.request import ChatRequest
from app.practice.schemas import Attempt, PracticeRequest
from app.privacy.schemas import NewPlace
from app.tutor.schemas import Answer, Opening, OpenRequest, Question

_ID = "5f0c2a9e7b3d4c1a8e6f9b2d4a7c1e30"
_ROUTE = {
    "path": "whole_book",
    "reason": "The text's 3,324 tokens and a reserve of 1,024 fit the ceiling of 8,192.",
    "scope_tokens": 3324,
    "ceiling_tokens": 8192,
}

EXAMPLES: dict[type[BaseModel], list[dict[str, Any]]] = {
    Question: [
        {"question": "Why does dough rise?"},
        {"question": "Summarise chapter 3", "mode": "explain", "stream": True},
        {"question": "Explain this", "selection": {"text": "The gas is trapped by gluten.", "page": 14}},
    ],
    Answer: [
        {
            "id": _ID,
            "conversation_id": _ID[::-1],
            "answer": "Gluten traps the gas.",
            "found": True,
            "citations": [
                {
                    "page": 14,
                    "label": "12",
                    "quote": "The gas is trapped by gluten.",
                    "start": 310,
                    "end": 339,
                }
            ],
            "notes": [],
            "route": _ROUTE,
            "usage": {
                "prompt_tokens": 3735,
                "cached_tokens": 3638,
                "spliced_tokens": 210,
                "completion_tokens": 6,
            },
            "timings": {"search_ms": 90, "queue_ms": 1, "prefill_ms": 140, "ttft_ms": 240, "total_ms": 300},
        }
    ],
    OpenRequest: [{}, {"scope": {"section": 3}}, {"scope": {"pages": [10, 24]}, "path": "whole_book"}],
    Opening: [
        {
            "path": "whole_book",
            "reason": _ROUTE["reason"],
            "state": "warming",
            "progress": 0.4,
            "stored": 0.1,
            "storing": True,
        }
    ],
    ChatRequest: [{"model": _ID, "messages": [{"role": "user", "content": "Why does dough rise?"}]}],
    PracticeRequest: [{"scope": {"section": 3}}],
    Attempt: [{"reply": "gluten"}],
    NewUser: [{"name": "Learner 1", "role": "learner"}],
    Credentials: [{"name": "Learner 1", "password": "a long phrase"}, {"token": "bw_..."}],
    Acceptance: [{"code": "bw_...", "password": "a long phrase"}],
    PasswordChange: [{"current": "a long phrase", "new": "a longer phrase"}],
    NewToken: [{"name": "Chat front end"}],
    NewPlace: [{"page": 14}],
    Audience: [{"restricted": True, "user_ids": [_ID]}],
}


def with_examples(document: dict[str, Any]) -> dict[str, Any]:
    for model, examples in EXAMPLES.items():
        document["components"]["schemas"][model.__name__]["examples"] = examples
    return document
