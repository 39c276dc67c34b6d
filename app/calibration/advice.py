"""Say in plain words what the findings mean for whoever runs the server."""

from app.calibration.findings import Findings, Survey

_K = 16
_CACHE_WORTH_NAMING = 1.5


def advise(found: Findings) -> list[str]:
    return [
        *_on_the_ceiling(found),
        *_on_the_survey(found, found.survey),
        _on_the_cache(found),
        _on_refrag(found),
    ]


def _on_the_ceiling(found: Findings) -> list[str]:
    advice = [f"It holds {found.ceiling_tokens:,} tokens, prompt and reply together."]
    if found.limited_by in ("assumption", "search limit"):
        advice = [
            f"It does not give its limit, so {found.ceiling_tokens:,} tokens are used. "
            "If it holds more, set BOOKWARM_LLM_CONTEXT_TOKENS."
        ]
    elif found.advertised_tokens and found.ceiling_tokens < 0.98 * found.advertised_tokens:
        advice[0] += f" That is less than the {found.advertised_tokens:,} that the model advertises."
    if found.truncates:
        advice.append(
            "It cuts longer prompts without saying so. Bookwarm stays under that size; other clients may not."
        )
    return advice


def _on_the_survey(found: Findings, survey: Survey | None) -> list[str]:
    if survey is None:
        return []
    advice = []
    if survey.usable_tokens is None:
        advice.append(
            "It missed planted facts even in the shortest text, so answers rest on the quoted evidence."
        )
    elif survey.usable_tokens < found.ceiling_tokens:
        advice.append(
            f"Past {survey.usable_tokens:,} tokens it stops finding planted facts. "
            "Set BOOKWARM_ROUTE_ON=usable to send it no more than that."
        )
    capacity = survey.capacity
    at_least = "At least " * (capacity.stayed_warm == capacity.tried)
    advice.append(
        f"{at_least}{capacity.stayed_warm} books of {capacity.context_tokens:,} tokens stay warm at once."
    )
    return advice


def _on_the_cache(found: Findings) -> str:
    point = found.curve[-1]
    cold, warm = _s(point.cold_ms), _s(point.warm_ms)
    times = f"At {point.tokens:,} tokens the first token takes {cold} cold and {warm} warm"
    if found.keeps_books is False:
        return (
            f"{times}, but the short prompts that sort and mark each message displace a book. So a book is "
            "sent whole only if it can be read in time for each question. llama.cpp with its --cache-ram, "
            "vLLM and SGLang keep several prompts."
        )
    if point.cold_ms < _CACHE_WORTH_NAMING * point.warm_ms:
        return f"{times}, so its prefix cache gives little. Check that it is switched on."
    return f"{times}: the prefix cache alone makes it {point.cold_ms / point.warm_ms:.1f} times sooner."


def _on_refrag(found: Findings) -> str:
    """A prediction: the same curve, read at a sixteenth of the length."""
    point = found.curve[-1]
    cold_ms = 1000 * found.cost.seconds(point.tokens // _K)
    shorter = min(found.curve, key=lambda other: abs(other.tokens - point.tokens // _K))
    saved_ms = max(0, point.warm_ms - shorter.warm_ms)
    gain = (
        f"At k={_K}, REFRAG would read that text cold in about {_s(cold_ms)}. Against the warm cache it "
        f"would save about {_s(saved_ms)} a question. Its main gain is room: books up to {_K} times as "
        f"long, or {_K} times as many kept warm."
    )
    if found.refuses_embeddings:
        return f"{gain} It is off, as {found.refuses_embeddings}."
    return f"{gain} `bookwarm eval` shows what it does to answers."


def _s(ms: float) -> str:
    return f"{ms / 1000:.2f} s"
