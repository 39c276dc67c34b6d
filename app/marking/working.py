"""Works a problem. The decoder takes the method from the book, and the calculator does the arithmetic."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from app.decoders.skills import Prompter, Skill, Words
from app.errors import PromptTooLongError
from app.marking.calculator import CalculationError, Value, evaluate, parse, shown
from app.marking.typesetting import typeset
from models.messages import Cut

EXCERPT_TOKENS = 300
"""How much of a book to show. With more, a small decoder strays to other examples, or to the book's code."""
_MAX_TOKENS = 320
_METHOD_SENTENCES = 3
_NO_PROBLEM = "None"
# An expression ends where the decoder goes on to give its own result, or a comment.
_STEP = re.compile(
    r"(?P<name>[^\W\d][\w ']*(?:\([^()]*\)|\[[^][]*\])?) *= *(?P<expression>.+?) *"
    r"(?:[#≈]|(?<![<>=!])=(?!=|[^(]*\))|$)"
)
_STATEMENT = re.compile(r"^(?:for|while|if|else|def)\b.*:|^return\b|[-+*/]=")
_FIGURE = re.compile(r"\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Step:
    name: str
    """Readable, as in "mean gap". Later expressions may use it."""
    expression: str
    value: Value


@dataclass(frozen=True)
class Working:
    method: str
    """The book's method or formula, with no result in it."""
    steps: Sequence[Step]

    @property
    def answer(self) -> str:
        return shown(self.steps[-1].value)

    def text(self) -> str:
        """Markdown for the learner: the method, each step with earlier values put in, and the result."""
        known: dict[str, Value] = {}
        lines = []
        for step in self.steps:
            stages = typeset(parse(step.expression, known), known) or [f"`{step.expression}`"]
            sides = dict.fromkeys([*stages, shown(step.value)])
            lines.append(f"- {step.name} = {' = '.join(sides)}")
            known[step.name] = step.value
        result = f"**{self.steps[-1].name} = {self.answer}**"
        return "\n\n".join(filter(None, [self.method, "\n".join(lines), result]))


def _asking(problem: str) -> str:
    return f"Problem: {problem}\n\nGive the method in a line, and then only name = expression lines."


def _example(book: str, problem: str, *reply: str) -> tuple[str, str]:
    return f"Excerpts from the book:\n\n{book}\n\n{_asking(problem)}" if book else _asking(
        problem
    ), "\n".join(reply)


WORKING = Skill(
    "Set out a student's problem for a calculator. First state the book's method in general words, with its "
    "formula. Then write the steps, one a line, as name = expression. Take the figures from the problem, not "
    "from the book's examples. Never calculate or count anything yourself. The last step is what the problem "
    f"asks for. If there is nothing to calculate, say {_NO_PROBLEM}.\n"
    "Functions: sum len count sorted min max median abs sqrt exp ln log10 comb factorial normal_cdf, and "
    "sind cosd tand for degrees.",
    (
        _example(
            "A climate's unevenness is the mean absolute gap between each month's rain and the mean. For 10 "
            "and 30 mm it is 10.",
            "how uneven is 31 48 12 65",
            "Method: Find the mean, then each gap from it. Unevenness is the mean of the absolute gaps.",
            "rain = [31, 48, 12, 65]",
            "mean = sum(rain) / len(rain)",
            "gaps = rain - mean",
            "absolute_gaps = abs(gaps)",
            "unevenness = sum(absolute_gaps) / len(absolute_gaps)",
        ),
        _example(
            "Shortcrust has equal weights of butter and sugar, and equal weights of flour and almonds.",
            "My shortcrust is 21% butter. What percent is flour? I got 21.",
            "Method: Sugar equals butter. What is left of the whole is shared equally by flour and almonds.",
            "percent_butter = 21",
            "percent_sugar = percent_butter",
            "percent_left = 100 - percent_butter - percent_sugar",
            "percent_flour = percent_left / 2",
        ),
        _example(
            "A waltz has 3 beats to a bar, and 60 bars a minute.",
            "How do beats and bars differ?",
            _NO_PROBLEM,
        ),
        _example(
            "Under continuous discounting at rate r, a sum due in t years keeps the share exp(-r t) of its "
            "value. At 0.1, 500 due in 2 years is worth 409.",
            "The rate is 4% and I'm owed 2,600 in 18 months. How much value is lost?",
            "Method: A sum keeps the share exp(-r t) of its value, with t in years. The rest is lost.",
            "rate = 4 / 100",
            "years = 18 / 12",
            "share_kept = exp(-rate * years)",
            "value_lost = 2600 * (1 - share_kept)",
        ),
        _example(
            "def DryShare(tides, quay):\n    n = 0\n    for tide in tides:\n        if tide <= quay:\n"
            "            n += 1\n    return n / len(tides)",
            "Tides were 5, 3, 8, 6, 6, 2 m. Two are under my 6 m quay so the dry share is 2/6, right?",
            "Method: Count the tides that are at or below the quay, and divide by the number of tides.",
            "tides = [5, 3, 8, 6, 6, 2]",
            "tides_at_or_below = [x for x in tides if x <= 6]",
            "dry_share = len(tides_at_or_below) / len(tides)",
        ),
        _example(
            "",
            "A song's first verse has 4 bars. Verse n has three times the bars of the one before, less n. "
            "How long is verse 4?",
            "Method: Start from the given case, and use bars(n) = 3 × bars(n - 1) - n for each in turn.",
            "bars(1) = 4",
            "bars(2) = 3 * bars(1) - 2",
            "bars(3) = 3 * bars(2) - 3",
            "bars(4) = 3 * bars(3) - 4",
        ),
        _example(
            "A till does brackets, then powers, then * and / from the left, then + and -.",
            "What does the till make of 90 - 6 / 2 * (1 + 4)**2?",
            "Method: Brackets come first, then powers, then multiplying and dividing from the left, and last "
            "adding and subtracting.",
            "result = 90 - 6 / 2 * (1 + 4)**2",
        ),
    ),
    (
        (_asking("A loaf needs 450 g of flour. How much do 7 loaves need?"), "Method"),
        (_asking("Who ruled France in 1700?"), _NO_PROBLEM),
        (_asking("Why do rivers bend?"), _NO_PROBLEM),
    ),
)


async def worked(problem: str, excerpts: Sequence[str | Cut], prompter: Prompter) -> Working | None:
    """None if there is nothing to calculate, no fit decoder, or no working that computes in two tries.

    `excerpts` are parts of a prompt, to stand before the problem. Raises as `Decoder.generate` does.
    """
    if not await prompter.can(WORKING):
        return None
    correction = ""
    for _ in range(2):
        try:
            reply = await _whole_reply([*excerpts, _asking(problem) + correction], prompter)
            return _computed(reply, problem)
        except PromptTooLongError:
            return None
        except CalculationError as error:
            correction = f"\n\nYour last try failed. {error} Set it out again."
    return None


async def _whole_reply(words: Words, prompter: Prompter) -> str:
    """A working that was cut short would pass off a middle step as the answer."""
    own = prompter.serving(prompter.learner)
    try:
        reply = await own.text(WORKING, words, _MAX_TOKENS)
    finally:
        prompter.meters.extend(own.meters)
    if own.meters[-1].finish_reason == "length":
        raise CalculationError("It was too long. Use lists, and fewer steps.")
    return reply


def _computed(reply: str, problem: str) -> Working | None:
    if not reply or reply.startswith(_NO_PROBLEM):
        return None
    method, *lines = reply.splitlines()
    waiting = _definitions(lines)
    steps: list[Step] = []
    while waiting:
        step = _take_next(waiting, steps)
        is_repeat = {each.name: each.value for each in steps}.get(step.name) == step.value
        if not is_repeat or not (waiting or step.name == steps[-1].name):
            steps.append(step)
    _require_sound(steps, problem)
    return Working(_without_results(method.removeprefix("Method:"), problem, steps), steps)


def _definitions(lines: Sequence[str]) -> list[tuple[str, str]]:
    """Names with their expressions. After any prose, a name that comes again is only being talked over."""
    definitions: list[tuple[str, str]] = []
    settled: set[str] = set()
    for line in filter(None, (line.strip("-*` ") for line in lines)):
        if _STATEMENT.search(line):
            raise CalculationError(f"It had `{line}`, but there are no loops. Write a line for each pass.")
        if not (found := _STEP.match(line)):
            if "=" in line and not settled:
                raise CalculationError(f"It had `{line}`, which is not name = expression.")
            settled = {name for name, _ in definitions}
        elif (name := found["name"].replace("_", " ").strip()) not in settled:
            definitions.append((name, found["expression"]))
    return definitions


def _take_next(waiting: list[tuple[str, str]], earlier: Sequence[Step]) -> Step:
    """The first that can be computed. A recursion written from the top is worked from its base."""
    known = {step.name: step.value for step in earlier}
    errors = []
    for name, expression in waiting:
        try:
            step = Step(name, expression, evaluate(expression, known))
        except CalculationError as error:
            errors.append(f"It had `{name} = {expression}`. {error}")
        else:
            waiting.remove((name, expression))
            return step
    raise CalculationError(errors[0])


def _require_sound(steps: Sequence[Step], problem: str) -> None:
    """Catches the faults that compute without an error."""
    if not steps:
        raise CalculationError("It had no steps of the form name = expression.")
    if _FIGURE.fullmatch(steps[-1].expression):
        raise CalculationError(f"It gave {steps[-1].name} as a figure, and not as an expression.")
    used = set(re.findall(r"\w+", " ".join(step.expression for step in steps)))
    if re.search(r"°|\bdeg", problem) and used & {"sin", "cos", "tan"} and not used & {"radians", "pi"}:
        raise CalculationError("The angle is in degrees, so it needs sind, cosd or tand.")


def _without_results(method: str, problem: str, steps: Sequence[Step]) -> str:
    """A figure that is in neither the problem nor an expression was not computed, and may be the answer."""
    given = set(_FIGURE.findall(" ".join([problem, "0 1 2 100", *(step.expression for step in steps)])))
    sentences = re.split(r"(?<=[.!?]) +", method.strip())[:_METHOD_SENTENCES]
    return " ".join(each for each in sentences if given.issuperset(_FIGURE.findall(each)))
