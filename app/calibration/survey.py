"""Measure a decoder: its ceiling and its curve, and at full depth its recall, capacity and crowds."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from statistics import fmean, median

from app.calibration.ceiling import Ceiling, find_ceiling
from app.calibration.findings import Capacity, Crowd, CurvePoint, Depth, Findings, Recall, Survey
from app.calibration.probing import DEPTHS, Prober, Reading, Text
from app.decoders.protocol import Decoder, DecoderInfo
from app.errors import BusyError

Report = Callable[[str], object]
"""Is told what is being measured."""

_ASSUMED_TOKENS = 32_768
# The router's question is whether a wait passes a few seconds, so a short curve covers that range.
_SHORT_CURVE_S = 5.0
_SHORT_CURVE_SIZES = (256, 512, 1024, 2048, 4096, 8192, 16384)
_LONGEST_PAID_SHORT_CURVE = 4096
_FEWEST_POINTS = 3
_REPEATS = 3
_ANSWER_TOKENS = 24
_USABLE_RECALL = 2 / 3
_CONTEXTS = 8
_LONGEST_CONTEXT = 32_768
_ASIDES, _ASIDE_TOKENS = 3, 128  # A message may be sorted, confirmed and marked before it is answered.
_TELLING_SPEEDUP = 3
_CROWDS = (1, 2, 4, 8)
_NEARLY_DONE = 0.99


@dataclass
class _Progress:
    """By the tokens that are read cold, which take nearly all of the time."""

    advance: Callable[[float], object]
    planned_tokens: int = 1
    read_tokens: int = 0
    share: float = 0.0

    def add(self, tokens: int) -> None:
        self.read_tokens += tokens
        self.reach(self.read_tokens / self.planned_tokens)

    def reach(self, share: float) -> None:
        """It never goes back, and is not whole while anything is left to do."""
        self.share = min(max(self.share, share), _NEARLY_DONE)
        self.advance(self.share)


async def measure(
    decoder: Decoder,
    depth: Depth,
    report: Report = lambda _: None,
    advance: Callable[[float], object] = lambda _: None,
) -> Findings:
    """`advance` is told the share that is done."""
    progress = _Progress(advance)
    info, prober = decoder.info, Prober(decoder, progress.add)
    report("the ceiling")
    ceiling = await _ceiling(info, prober, depth)
    # Short of the ceiling, since a made-up text is not exactly the size that was asked for.
    longest = int(0.96 * ceiling.tokens) - _ANSWER_TOKENS
    survey = None
    if depth == "full":
        sizes, size = _full_sizes(longest), min(longest, max(1024, longest // 2), _LONGEST_CONTEXT)
        progress.planned_tokens = _REPEATS * sum(sizes) + (_CONTEXTS + 1) * size
        curve, recall = await _full_curve(prober, sizes, report)
        report("how many long contexts stay warm")
        capacity = await _capacity(prober, size)
        report("learners who ask at once")
        crowds = await _crowds(prober, size)
        survey = Survey(
            usable_tokens=_usable(recall, ceiling), recall=recall, capacity=capacity, crowds=crowds
        )
    else:
        report("the first token")
        longest = min(longest, _LONGEST_PAID_SHORT_CURVE) if info.charges else longest
        sizes = sorted({min(size, longest) for size in _SHORT_CURVE_SIZES})
        progress.planned_tokens = sum(sizes)
        curve = await _short_curve(prober, sizes, progress)
    found = _findings(info, depth, ceiling, curve, survey)
    if not (info.in_process or info.charges):
        report("whether a book stays cached")
        found.keeps_books = await _keeps_books(Prober(decoder), curve)
    return found


def unmeasured(info: DecoderInfo) -> Findings:
    """For routing where there is no language model. It has no curve, and is neither stored nor served."""
    return _findings(
        info, "quick", Ceiling(info.ceiling_tokens or 0, None, truncates=None, requests=0), [], None
    )


def _findings(
    info: DecoderInfo, depth: Depth, ceiling: Ceiling, curve: list[CurvePoint], survey: Survey | None
) -> Findings:
    return Findings(
        model=info.model,
        model_fingerprint=info.fingerprint,
        runtime=info.runtime,
        depth=depth,
        advertised_tokens=info.advertised_tokens,
        claimed_tokens=info.ceiling_tokens,
        ceiling_tokens=ceiling.tokens,
        limited_by=ceiling.limited_by or info.limited_by,
        truncates=ceiling.truncates,
        ceiling_requests=ceiling.requests,
        refuses_embeddings=info.refuses_embeddings,
        charges=info.charges,
        kv_bytes_per_token=info.kv_bytes_per_token,
        doubling_tokens=info.doubling_tokens,
        curve=curve,
        survey=survey,
    )


async def _ceiling(info: DecoderInfo, prober: Prober, depth: Depth) -> Ceiling:
    claimed, configured = info.ceiling_tokens, info.limited_by == "setting"
    if claimed and info.in_process:
        return Ceiling(claimed, None, truncates=False, requests=0)
    # On a paid API a prompt that is accepted costs money, and with no limit claimed, any may be accepted.
    too_dear = info.charges and (depth == "quick" or (depth == "standard" and not claimed))
    if too_dear or (depth == "quick" and configured):
        return Ceiling(
            claimed or _ASSUMED_TOKENS, None if claimed else "assumption", truncates=None, requests=0
        )
    trusting = depth == "quick" or (depth == "standard" and info.charges)
    declared = info.limited_by == "server"
    return await find_ceiling(
        prober.send_words, claimed, trust_refusal=trusting, exceed_claim=not configured, declared=declared
    )


async def _short_curve(prober: Prober, sizes: list[int], progress: _Progress) -> list[CurvePoint]:
    """It ends with its sizes or with its time, so it has come as far as the nearer of the two says."""
    curve: list[CurvePoint] = []
    for size in sizes:
        with prober.text(size) as text:
            curve.append(_point(size, [await _read(prober, text, max_tokens=1)]))
        # The next would take as long as all of these together.
        time_used = 2 * sum(p.cold_ms for p in curve) / (1000 * _SHORT_CURVE_S)
        if len(curve) >= _FEWEST_POINTS and time_used > 1:
            break
        progress.reach(min(time_used, progress.read_tokens / sum(sizes[:_FEWEST_POINTS])))
    return curve


def _full_sizes(longest: int) -> list[int]:
    doubled = [1024 << n for n in range(12) if 1.4 * (1024 << n) < longest]
    return [*doubled, longest] if len(doubled) > 1 else [longest // 4, longest // 2, longest]


async def _full_curve(
    prober: Prober, sizes: list[int], report: Report
) -> tuple[list[CurvePoint], list[Recall]]:
    curve, recall = [], []
    for size in sizes:
        report(f"{size:,} tokens")
        runs, found = [], dict.fromkeys(DEPTHS, 0)
        for _ in range(_REPEATS):
            with prober.text(size) as text:
                runs.append(await _read(prober, text, _ANSWER_TOKENS))
                for fact, reading in zip(text.facts, runs[-1], strict=True):
                    found[fact.place] += fact.answer in reading.reply.replace(",", "")
        curve.append(_point(size, runs))
        shares = {place: round(count / _REPEATS, 3) for place, count in found.items()}
        recall.append(Recall(tokens=curve[-1].tokens, found=shares))
    return curve, recall


async def _read(prober: Prober, text: Text, max_tokens: int) -> list[Reading]:
    """The first question is cold, and the last is warm even where a model needs two to make a checkpoint."""
    return [await prober.ask(text.prefix, fact.question, max_tokens) for fact in text.facts]


def _point(size: int, runs: list[list[Reading]]) -> CurvePoint:
    cached = [run[-1].meter.cached_tokens for run in runs if run[-1].meter.cached_tokens is not None]
    return CurvePoint(
        tokens=round(median(run[0].meter.prompt_tokens or size for run in runs)),
        cold_ms=median(run[0].ms for run in runs),
        warm_ms=median(run[-1].ms for run in runs),
        cached_tokens=round(median(cached)) if cached else None,
    )


def _usable(recall: list[Recall], ceiling: Ceiling) -> int | None:
    usable = None
    for row in recall:
        if fmean(row.found.values()) < _USABLE_RECALL - 0.01:
            return usable
        usable = row.tokens
    return ceiling.tokens


async def _keeps_books(prober: Prober, curve: list[CurvePoint]) -> bool | None:
    """Tried at the shortest size at which the cache shows. None if it shows at none."""
    if (point := next(filter(_shows_cache, curve), None)) is None:
        return None
    with prober.text(point.tokens) as text:
        cold_ms = (await _read(prober, text, max_tokens=1))[0].ms
        for question in ("Are you still there?", "Is anything lost?"):  # One slow reply may be chance.
            for _ in range(_ASIDES):
                with prober.text(_ASIDE_TOKENS) as aside:
                    await prober.ask(aside.prefix, question)
            if _was_warm(await prober.ask(text.prefix, question), min(cold_ms, point.cold_ms)):
                return True
    return False


def _shows_cache(point: CurvePoint) -> bool:
    if point.cached_tokens is None:
        return point.cold_ms > _TELLING_SPEEDUP * point.warm_ms
    return point.cached_tokens > point.tokens / 2


def _was_warm(reading: Reading, cold_ms: float) -> bool:
    """By its time, on a server that does not say."""
    return reading.ms < cold_ms / 2 if reading.meter.cache_hit is None else reading.meter.cache_hit


async def _capacity(prober: Prober, size: int) -> Capacity:
    """Warm several texts, then go back through them until one is found cold."""
    with ExitStack() as stack:
        texts = [stack.enter_context(prober.text(size)) for _ in range(_CONTEXTS)]
        cold_ms = median([(await _read(prober, text, max_tokens=1))[0].ms for text in texts])
        warm = 0
        for text in reversed(texts):
            if not _was_warm(await prober.ask(text.prefix, "Are you still there?"), cold_ms):
                break
            warm += 1
    return Capacity(context_tokens=size, tried=_CONTEXTS, stayed_warm=warm)


async def _crowds(prober: Prober, size: int) -> list[Crowd]:
    async def wait_ms(question: str) -> float | None:
        try:
            return (await prober.ask(text.prefix, question, _ANSWER_TOKENS)).ms
        except BusyError:
            return None

    crowds = []
    with prober.text(size) as text:
        await _read(prober, text, max_tokens=1)
        for learners in _CROWDS:
            questions = [f"Learner {n} of {learners} asks: what do the notes say?" for n in range(learners)]
            waits = [ms for ms in await asyncio.gather(*map(wait_ms, questions)) if ms is not None]
            if waits:
                refused = learners - len(waits)
                crowds.append(
                    Crowd(learners=learners, median_ms=median(waits), worst_ms=max(waits), refused=refused)
                )
    return crowds
