import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.marking.equations import equations_in


def verdicts(text):
    return [each.holds for each in equations_in(text)]


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("The sum is 2 + 4 + 4 + 4 + 5 + 5 + 7 + 9 = {}.", "40", "44"),
        ("mean = (3 + 5) / 2 = 8 / 2 = {}, so", "4", "5"),
        ("6 × 7 ÷ 2 − 1 = {}", "20", "21"),
        ("3 x 4 = {} apples", "12", "14"),
        ("3 times 4 plus 2 = {}", "14", "18"),
        ("√16 + 3² = {}", "13", "10"),
        ("√(32 / 7) ≈ {}", "2.14", "2.02"),
        ("2/3 = {}", "0.67", "0.68"),
        ("1000 / 3 = {}", "333", "334"),
        ("44 / 8 = {}", "5.5", "4"),
        ("123 × 456 ≈ {}", "56,000", "58,000"),
        ("25 × 41 = {}", "1,025", "1,000"),
        ("123456789 × 987654321 = {}", "121932631112635269", "121932631112635270"),
        ("1.414 × 1000 = {}", "1414.2", "1416"),
        ("0.1 + 0.2 = {}", "0.30000000000000004", "0.4"),
        ("0.25 × 1,200 = {}", "300", "305"),
        ("3/5 = {}", "60%", "0.6%"),
        ("3/5 × 100 = {}", "60%", "80%"),
        ("100% - 34% = {}", "66%", "76%"),
        ("25% of 80 = {}", "20", "25"),
        ("`29 % 4` = {}", "1", "7"),
        ("-29 // 4 = {}", "-8", "-7"),
        ("2**3 * 2 = **{}** (the total)", "16", "12"),
        ("- **Step 1:** 2(3 + 4) = {}", "14", "10"),
        ("1. 5! / (2! × 3!) = {}", "10", "20"),
        ("30 m / 5 s = {} m/s", "6", "7"),
        ("$5 + $3.50 = ${}", "8.50", "9.50"),
        ("1 / 0.08 = {} minutes", "12.5", "8"),
        ("CDF(4) = 3/5 = {}", "0.6", "0.2"),
        ("(that is, 3 + 4 = {})", "7", "8"),
        ("{} = 3 × 4", "12", "13"),
        ("6/8 = {}", "3/4", "2/3"),
        ("1 - e^(-0.5) ≈ {}", "0.393", "0.607"),
        ("log(1000) = {}", "3", "4"),
        ("10 × sin(30°) = {}", "5", "6"),
        ("2 × 3.01 × 10^23 = {}", "6.02 × 10²³", "6.02 × 10^24"),
        ("[3, 5] - 4 = {}", "[-1, 1]", "[1, 1]"),
        (r"$\frac{{3 + 5}}{{2}} \times 3 = {}$", "12", "11"),
        (r"\( \sigma = \sqrt{{\frac{{32}}{{8}}}} = {} \)", "2", "4"),
        (r"\[ \binom{{5}}{{2}} \cdot 0.5^{{5}} \approx {} \]", "0.31", "0.16"),
        (r"$$\left(1{{,}}200 \text{{ m}}\right) \div 4 = {} \text{{ m}}$$", "300", "400"),
        ("total = 2 + 3 + 4\n  = 5 + 4\n  = {}", "9", "10"),
        ("| mean | 12 / 4 = {} | fine |", "3", "4"),
    ],
)
def test_an_equation_is_checked_to_the_precision_written(text, right, wrong):
    assert (verdicts(text.format(right)), verdicts(text.format(wrong))) == ([True], [False])


def test_each_equation_has_its_place_and_its_true_value():
    text = "So the mean is (2 + 6) / 2 = 10 / 2 = 5 and 3 × 3 = 9, as p = 0.2."
    found = [(text[each.start : each.end], each.holds, each.value) for each in equations_in(text)]
    assert found == [("(2 + 6) / 2 = 10 / 2 = 5", False, "4"), ("3 × 3 = 9", True, "9")]


@pytest.mark.parametrize(
    "text",
    [
        "x = 5",
        "n = n + 1",
        "`1 + 1 == 3` is False, as is 2 * 3 <= 5, and 2 + 2 != 5",
        "```python\nprint(1 + 1 = 3)\n```",
        "t[1 + 1] = 5",
        "[1, 2] + [3] = [1, 2, 3]",
        "'1' + '2' = '12'",
        "2x + 3 = 7",
        "x - 3 + 1 = 7",
        "width - 3 + 1 = 7",
        "2 + 4 = 3x",
        "2 + 4 = 3 y",
        "2 + 4 = 3 + y",
        "3 × 4 = 2(width + 1)",
        "(width + 1)(2 + 3) = 10",
        "f(2) + 3 = 7",
        "P(1 + 2) = 0.5",
        "x² + 3 × 2 = 10",
        "|2 - 5| = 3",
        r"\sum_{i=1}^{3} 2 + 1 = 7",
        "1 + 2 + ... + 9 + 10 = 55",
        "2 H2 + O2 = 2 H2O",
        "C6H12O6 + 6O2 = 6CO2 + 6H2O",
        "CO₂ + 2 + 1 = 5",
        "9:3 = 3:1",
        "10:30 + 1 = 11:30",
        "2024-01-05 = 5",
        "1/5/2024 = 5 January",
        "pages 10-12 = 3 pages",
        "1 km = 1000 m",
        "1 km + 500 m = 1500 m",
        "2 × 3 km = 6000 m",
        "1/2 = 30 minutes",
        "90 / 60 = 1 hour 30 minutes",
        "500 × 4 = 2 thousand",
        "π/2 = 90°",
        "2 × 90° = π",
        "2^10 = 1 KB",
        "250 / 40 = 7 buses",
        "In Python, 5 ^ 3 = 6.",
        "25% = 0.25",
        "200 + 10% = 220",
        "19 / 5 = 3 remainder 4",
        "1/2 × 1/2 = 1 in 4",
        "1 1/2 + 1 = 2.5",
        "3/2 = 1 1/2",
        "3/2 = 1½",
        r"2\frac{1}{2} + 1 = 3.5",
        "1 000 + 500 = 1 500",
        "0,5 + 0,25 = 0,75",
        "1.000 + 500 = 1.500",
        "2/3 = 0.666...",
        "0.33 × 300 = 100",
        "3 × 2 × 1 = 3!",
        "3 + 4 = 7 × 2 = 14",
        "In binary, 1 + 1 = 10.",
        "7 + 8 = 3 (mod 12)",
        "the square root of 9 + 16 = 5",
        "log 100 + 1 = 3",
        "5 choose 2 + 1 = 11",
        "6/2(1 + 2) = 1",
        "10 / 2 = 4 ± 1",
        "1 / 0 = 0",
        "9**9**9 = 1",
    ],
)
def test_what_is_true_or_no_equation_is_never_flagged(text):
    assert False not in verdicts(text)


@pytest.mark.parametrize(
    "text", ["1 km + 500 m = 501 m", "3 / 5 = 1", "1.2 + 1.3 = 2.6", "2x + 3 = 3", "5 = 5"]
)
def test_what_was_not_shown_to_hold_is_not_said_to(text):
    assert True not in verdicts(text)


def test_decimal_commas_are_read():
    assert verdicts("Also ist 0,5 + 0,25 = 0,75.") == [True]


SUMS = st.recursive(
    st.integers(1, 999).map(lambda n: (str(n), n)),
    lambda inner: st.builds(
        lambda a, sign, b: (
            f"({a[0]} {sign} {b[0]})",
            {"+": a[1] + b[1], "−": a[1] - b[1], "×": a[1] * b[1]}[sign],
        ),
        inner,
        st.sampled_from("+−×"),
        inner,
    ),
    max_leaves=6,
)


@given(SUMS, st.integers(-3, 3), st.sampled_from(["So {}.", "- **{}**", "${}$", "We get `{}`, and stop."]))
def test_whole_numbers_hold_only_if_exact(term, error, frame):
    written, value = term
    assert verdicts(frame.format(f"{written} + 1 = {value + 1 + error:,}")) == [error == 0]


@given(st.floats(1, 999), st.floats(1, 999), st.integers(2, 4), st.integers(1, 4))
def test_rounding_at_any_step_is_never_flagged(a, b, operand_places, places):
    assert verdicts(f"{a:.{operand_places}f} × {b:.{operand_places}f} = {a * b:.{places}f}") == [True]


@settings(max_examples=500)
@given(
    st.lists(
        st.sampled_from([*"0129.,=≈+-*/^%!()[]{}√²x \n", "10", " = ", r"\frac", "sum(", "e"])
        | st.text(max_size=2)
    )
)
def test_any_text_gives_places_in_order(pieces):
    text = "".join(pieces)
    places = [place for each in equations_in(text) for place in (each.start, each.end)]
    assert [0, *places, len(text)] == sorted([0, *places, len(text)])
