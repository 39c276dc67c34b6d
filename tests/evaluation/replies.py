"""An answer to mark, without a server."""

from app.tutor.schemas import Answer


def reply(text, quote="Nothing of use.", *, found=True, ttft_ms=500):
    return Answer(
        id="1",
        conversation_id="1",
        answer=text,
        found=found,
        citations=[{"page": 2, "label": "2", "quote": quote, "start": 0, "end": 1}],
        notes=[],
        route={"path": "refrag", "reason": "", "scope_tokens": 1, "ceiling_tokens": 1},
        usage={"prompt_tokens": 120, "cached_tokens": 100},
        timings={"ttft_ms": ttft_ms},
    )
