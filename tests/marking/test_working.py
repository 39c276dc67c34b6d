import asyncio
from types import SimpleNamespace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from app.decoders.skills import Prompter
from app.marking.calculator import CalculationError, evaluate
from app.marking.equations import equations_in
from app.marking.working import WORKING, Step, Working, worked

SPREAD = """Method: Take the root of the mean squared deviation.
values = [2, 4, 4, 4, 5, 5, 7, 9]
mean = sum(values) / len(values)
deviations = values - mean
squares = deviations ** 2
variance = mean(squares)
standard_deviation = sqrt(variance)"""


class Scripted:
    """A decoder that gives these replies in turn, once it has been tried. One that ends in … is cut short."""

    def __init__(self, *replies, trials=WORKING.trials, ceiling_tokens=None):
        self.replies, self.trials, self.requests = list(replies), dict(trials), []
        self.info = SimpleNamespace(absent_because=None, fingerprint="", ceiling_tokens=ceiling_tokens)

    def count_prompt(self, prefix, turns):
        return len(str(turns))

    async def generate(self, prefix, turns, sampling, meter):
        request = "".join(map(str, turns[-1].parts))
        if request not in self.trials:
            self.requests.append(request)
        reply = self.trials.get(request) or self.replies.pop(0)
        meter.finish_reason = "length" if reply.endswith("…") else "stop"
        yield reply.removesuffix("…")


def work(decoder, problem="How much?", excerpts=()):
    return asyncio.run(worked(problem, excerpts, Prompter(decoder)))


def test_the_decoder_gives_the_method_and_the_calculator_every_value():
    decoder = Scripted(SPREAD)
    working = work(decoder, "The standard deviation of 2, 4, 4, 4, 5, 5, 7, 9?", ["The book's words.\n\n"])
    assert decoder.requests[0].startswith("The book's words.\n\nProblem: The standard deviation")
    assert working.answer == "2"
    assert working.text().splitlines() == [
        "Take the root of the mean squared deviation.",
        "",
        "- values = [2, 4, 4, 4, 5, 5, 7, 9]",
        "- mean = (2 + 4 + 4 + 4 + 5 + 5 + 7 + 9) / 8 = 5",
        "- deviations = [2, 4, 4, 4, 5, 5, 7, 9] - 5 = [-3, -1, -1, -1, 0, 0, 2, 4]",
        "- squares = [-3, -1, -1, -1, 0, 0, 2, 4]² = [9, 1, 1, 1, 0, 0, 4, 16]",
        "- variance = (9 + 1 + 1 + 1 + 0 + 0 + 4 + 16) / 8 = 4",
        "- standard deviation = √4 = 2",
        "",
        "**standard deviation = 2**",
    ]
    assert [each.holds for each in equations_in(working.text())] == [True] * 5


def test_results_that_the_decoder_writes_are_dropped():
    reply = "Method: Add them. That makes 44.\ntotal = 13 + 27 = 44\nhalf = total / 2  # 22\nSo it is 22."
    working = work(Scripted(reply), "Half of 13 and 27?")
    assert (working.method, [step.value for step in working.steps]) == ("Add them.", [40, 20])


@pytest.mark.parametrize(
    "steps",
    [
        "g(0) = 2\ng(1) = 5 * g(0) - 1\n\ng(2) = 5 * g(1) - 2",
        "g(0) = 2\ng(1) = 5 * g(0) - 1\ng(2) = 5 * g(1) - 2\ng(1) = 5 * 2 - 1\ng(2) = 5 * 9 - 2",
        "g(2) = 5 * g(1) - 2\ng(1) = 5 * g(0) - 1\ng(0) = 2\nNow go back:\ng(1) = 5 * 2 - 1 = 8\ng(2) = 38",
    ],
)
def test_a_recurrence_is_traced_from_its_base(steps):
    working = work(Scripted(f"Method: Go up.\n{steps}"))
    assert [step.value for step in working.steps] == [2, 9, 43]
    assert "- g(1) = 5 × 2 - 1 = 9\n- g(2) = 5 × 9 - 2 = 43" in working.text()


@pytest.mark.parametrize(
    ("first", "error"),
    [
        ("Method: Divide.\nspeed = distance / 4", "`speed = distance / 4`. distance has no value"),
        ("Method: Count.\nn = 0\nfor x in [1, 2]:\n    n += 1\nshare = n / 2", "no loops"),
        ("Method: Divide.\nhours = 4\nspeed = 5", "gave speed as a figure"),
        ("Method: Divide.\nhours = 2 + 2\nspeed, in km/h = 12 / hours", "not name = expression"),
        ("Method: Divide.\nThe speed is 3.", "no steps"),
        ("Method: Divide.\ndistance = 6 * 2\nspeed = distance…", "too long"),
    ],
)
def test_a_failure_is_shown_to_the_decoder_once(first, error):
    decoder = Scripted(first, "Method: Divide.\nspeed = 12 / 4")
    assert work(decoder, "12 km in 4 hours?").answer == "3"
    assert error in decoder.requests[1]
    assert work(Scripted(first, first), "12 km in 4 hours?") is None


def test_a_name_may_be_a_probability():
    working = work(Scripted("Method: Multiply.\nP(A) = 1 / 4\nP(B|A) = 1 / 5\nP(A, B) = P(B|A) * P(A)"))
    assert "- P(A, B) = 0.2 × 0.25 = 0.05" in working.text()


def test_degrees_are_not_taken_for_radians():
    decoder = Scripted("Method: Sine.\nrise = 8 * sin(30)", "Method: Sine.\nrise = 8 * sind(30)")
    assert work(decoder, "An 8 m ramp slopes at 30°. How far does it rise?").answer == "4"


def test_there_is_no_working_without_a_calculation_a_fit_decoder_or_room():
    assert work(Scripted("None")) is None
    assert work(Scripted(SPREAD, trials=[(asked, "Method") for asked, _ in WORKING.trials])) is None
    assert work(Scripted(SPREAD, ceiling_tokens=1000), excerpts=["word " * 1000]) is None


@pytest.mark.parametrize(("asked", "reply"), [each for each in WORKING.examples if each[1] != "None"])
def test_the_examples_that_the_decoder_sees_compute(asked, reply):
    working = work(Scripted(reply), asked)
    assert len(working.steps) == reply.count("\n")
    assert reply.startswith(f"Method: {working.method}\n")
    assert {each.holds for each in equations_in(working.text())} == {True}


@pytest.mark.parametrize(
    ("expression", "written"),
    [
        ("low ** 2 - low", "(-3)² - (-3) = 12"),
        ("sum((x - 1) ** 2 for x in marks)", "(2 - 1)² + (5 - 1)² = 17"),
        (
            "9 - 8 / 4 * (1 + 2) ** 2",
            "9 - 8 / 4 × (1 + 2)² = 9 - 8 / 4 × 3² = 9 - 8 / 4 × 9 = 9 - 2 × 9 = 9 - 18 = -9",
        ),
        ("[x for x in marks if x > 2]", "[5]"),
        ("12 / sum(marks)", "12 / (2 + 5) = 1.7143"),
        ("2 ** (1 / 2) * sind(30)", "2^(1 / 2) × sin(30°) = 0.7071"),
        ("factorial(2 + 1) * log(e)", "(2 + 1)! × ln(e) = 6"),
        ("1 if low < 0 else 2", "`1 if low < 0 else 2` = 1"),
    ],
)
def test_a_step_is_written_as_on_a_blackboard(expression, written):
    known = {"low": -3, "marks": [2, 5]}
    steps = [Step(name, str(value), value) for name, value in known.items()]
    working = Working("", [*steps, Step("it", expression, evaluate(expression, known))])
    assert f"- it = {written}\n" in working.text()


EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "b", "3", "0.07", "1250", "6.5e-9", "pi"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*/"), inner)
        | st.builds(str.format, st.sampled_from(["sqrt({})", "({}) ** 2", "-{}", "ln({})"]), inner)
        | st.builds("mean([{}, {}])".format, inner, inner)
    ),
    max_leaves=5,
)


@given(st.floats(-1e4, 1e4).filter(lambda a: abs(a) > 1e-3), st.integers(1, 99), EXPRESSIONS)
def test_a_working_is_found_to_hold(a, b, expression):
    known = {"a": a, "b": b / 7}
    try:
        value = evaluate(f"2 * {expression}", known)
    except CalculationError:
        assume(False)
    steps = [Step("a", repr(a), a), Step("b", f"{b} / 7", b / 7), Step("c", f"2 * {expression}", value)]
    text = Working("", steps).text()
    assert [each.holds for each in equations_in(text[text.index("- b") :])] == [True, True]
