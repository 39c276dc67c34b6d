import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.marking.calculator import FUNCTION_NAMES, CalculationError, evaluate, shown

KNOWN = {"marks": [3, 5, 10], "mean": 6, "mean gap": 2.5, "f(2)": 9, "lambda": 0.5}


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("1 + 2 * 3^2", 19),
        ("-2 ** 2 + 29 // 4 + 29 % 4", 4),
        ("6 × 7 ÷ 2 − 3²", 12),
        ("(marks - mean) ** 2", [9, 1, 16]),
        ("sum((x - mean) ** 2 for x in marks) / len(marks)", 26 / 3),
        ("mean(marks) + median(marks) + max(1, 2)", 13),
        ("count(marks <= 5) + count(marks, 10) + len([x for x in marks if 3 < x < 10])", 4),
        ("sum(marks * [0.5, 0.5, 0]) + sum(a * b for a, b in zip(marks, marks))", 138),
        ("mean_gap + mean gap + f(2) + lambda", 14.5),
        ("comb(6, 2) + perm(4, 2) + factorial(6 / 2)", 33),
        ("math.sqrt(16) + log10(1000) + ln(e) + log(8, 2)", 11),
        ("sind(30) + cos(pi) + sin(radians(90))", 0.5),
        ("normal_cdf(110, 100, 10)", 0.841345),
        ("ceil(0.1 * 3 * 10)", 3),
        ("1 - perm(365, 23) / 365 ** 23", 0.507297),
        ("sorted(marks, reverse=True)[0] + sum(range(1, 5))", 20),
        ("len('harbour'[1:4]) + count('harbour', 'r')", 5),
        ("sum(int(digit) * 2 ** n for n, digit in enumerate(reversed('110')))", 6),
        ("mode([1, 1, 2, 2, 3])", [1, 2]),
    ],
)
def test_it_computes_what_students_need(expression, value):
    assert evaluate(expression, KNOWN) == pytest.approx(value, rel=1e-5)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("9**9**9", "too large"),
        ("pow(9, 10**9)", "too large"),
        ("factorial(10**6)", "too large"),
        ("comb(10**9, 10**8)", "too large"),
        ("round(1, -10**9)", "too large"),
        ("prod([10**900 for n in range(900)])", "too large"),
        ("1e308 * 10", "too large"),
        ("range(10**12)", "at most 1,000 items"),
        ("'a' * 10**12", "at most 1,000 items"),
        ("[sum(range(999)) for n in range(999)]", "too long"),
        ("1+" * 1000 + "1", "at most 2,000 characters"),
        ("(" * 900 + "1" + ")" * 900, "not an expression"),
        ("1 / 0", "divides by zero"),
        ("(-8) ** 0.5", "no real value"),
        ("sqrt(-1)", "cannot be computed"),
        ("factorial(2.5)", "2.5 is not a whole number"),
        ("speed * 2", "speed has no value"),
        ("median + 1", "function's name"),
        ("1,480 * 3", "without commas"),
        ("marks * 2", "repeat or scale"),
        ("marks + marks", "join or add"),
        ("marks - [1, 2]", "differ in length"),
        ("'%9999999999d' % 1", "no remainder"),
        ("open('notes.txt')", "no function open"),
        ("marks.pop()", "no modules or methods"),
        ("(1).__class__", "no modules or methods"),
        ("{1: 2}", "does not have"),
        ("1 << 10**10", "does not have"),
        ("import os", "not an expression"),
        ("", "not an expression"),
    ],
    ids=lambda value: value[:30],
)
def test_what_it_refuses_has_its_cause_named(expression, cause):
    with pytest.raises(CalculationError, match=cause):
        evaluate(expression, KNOWN)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (12.0, "12"),
        (-0.0, "0"),
        (0.1 + 0.2, "0.3"),
        (0.30001234, "0.3000"),
        (7 / 32, "0.21875"),
        (2 / 3, "0.6667"),
        (1 / 7000, "0.0001429"),
        (10_000 / 3, "3333.33"),
        (6.022e23, "6.022 × 10^23"),
        (2**64, "18446744073709551616"),
        ([1.5, -2.0], "[1.5, -2]"),
    ],
)
def test_values_are_shown_as_a_person_writes_them(value, text):
    assert shown(value) == text


@given(st.floats(min_value=-1e300, max_value=1e300, allow_subnormal=False))
def test_what_is_shown_reads_back_to_four_figures(value):
    assert math.isclose(evaluate(shown(value)), value, rel_tol=6e-4)


EXPRESSIONS = st.recursive(
    st.sampled_from(
        ["0", "-1", "2", "0.5", "999", "10**99", "1e308", "'ab'", "marks", "[]", "x", "None", "sum"]
    ),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from(["+", "*", "**", "%", "//", "<", "in"]), inner)
        | st.builds("{}({})".format, st.sampled_from(sorted(FUNCTION_NAMES)), inner)
        | st.builds("{}({}, {})".format, st.sampled_from(sorted(FUNCTION_NAMES)), inner, inner)
        | st.builds("[{} for x in {}]".format, inner, inner)
        | st.builds("{}[{}:]".format, inner, inner)
    ),
    max_leaves=6,
)


@settings(max_examples=500)
@given(EXPRESSIONS | st.text())
def test_anything_gives_a_value_that_can_be_shown_or_a_calculation_error(expression):
    try:
        said = shown(evaluate(expression, KNOWN))
    except CalculationError as error:
        said = str(error)
    assert said
    assert KNOWN["marks"] == [3, 5, 10]
