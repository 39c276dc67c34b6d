from datetime import timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from app.books.keys import ClosedKeys, Key
from app.lessons import wording
from app.lessons.planning import MOST_MINUTES, plan_day
from app.lessons.standing import standing_of
from app.practice.schedule import record_attempt
from app.tutor.guidance import Guidance
from tests.indexes import book_of
from tests.lessons import atlas
from tests.lessons.atlas import DUNES, GLACIERS, LAKES, LAST_WEEK, NOW, RIVERS, answered

BOOK = atlas.outlined(*atlas.PARTS)
LONG = atlas.outlined(*((1, f"Chapter {n}. Coasts", atlas.section("waves", 5)) for n in range(1, 21)))


def standing(deck=(), book=BOOK, sections=(), guidance=None, asked="", at=NOW):
    spans = [book.span_of_section(section) for section in sections]
    return standing_of(book, spans, deck, guidance or Guidance(), at, asked)


def listed(day):
    return [(work.do, work.unit and work.unit.entry.section.id) for work in day.work]


def learnt(*sections, at=NOW - timedelta(hours=20)):
    return [each for section in sections for each in answered(BOOK, section, *["right"] * 6, at=at)]


def test_reviews_come_first_then_weak_sections_then_new_ones_in_order():
    deck = answered(BOOK, GLACIERS, "wrong", "wrong") + answered(
        BOOK, DUNES, *["right"] * 4, "wrong", "partly"
    )
    day = plan_day(standing(deck), 2)
    assert listed(day) == [
        ("review", None),
        ("learn", GLACIERS),
        ("practise", DUNES),
        ("learn", RIVERS),
        ("learn", LAKES),
    ]
    assert day.work[1].why == "You missed 2 of its 2 questions at your latest try."


def test_a_section_that_is_only_due_is_reviewed_and_not_taught_again():
    assert listed(plan_day(standing(learnt(RIVERS, at=LAST_WEEK), sections=[RIVERS]), 5)) == [
        ("review", None)
    ]


def test_following_the_plan_shares_the_work_and_leaves_the_last_day_for_review():
    deck, minutes = [], []
    for days_left in range(6, 1, -1):
        at = NOW - timedelta(days=days_left)
        for due in (each for each in deck if each.due_at <= at):
            record_attempt(due, "right", at)
        lessons = [work for work in plan_day(standing(deck, LONG, at=at), days_left).work if work.unit]
        minutes.append(sum(work.minutes for work in lessons))
        for work in lessons:
            deck += answered(LONG, work.unit.entry.section.id, *["right"] * 5, at=at)
        after = plan_day(standing(deck, LONG, at=at + timedelta(hours=2)), days_left)
        assert not [work for work in after.work if work.unit]
    assert minutes == [80] * 5
    last = plan_day(standing(deck, LONG, at=NOW - timedelta(days=1)), 1)
    assert ({work.do for work in last.work} - {"review"}, last.note) == ({"practise"}, None)


def test_the_days_after_today_share_what_is_left_in_order():
    day = plan_day(all_new := standing(book=LONG), 5)
    named = [work.unit for work in day.work] + [unit for units in day.later for unit in units]
    assert (named, len(day.later), all(day.later)) == (list(all_new.units), 3, True)
    said = wording.advice(all_new, day, NOW.date() + timedelta(days=5), NOW.date())
    assert f"- **{NOW + timedelta(days=1):%A}:** {day.later[0][0].title}" in said.replace("\\", "")


@given(st.integers(0, 9))
def test_every_section_has_a_day_or_is_named_as_left_out(days_left):
    day = plan_day(all_new := standing(book=LONG), days_left)
    placed = [work.unit for work in day.work] + [unit for units in day.later for unit in units]
    assert [*placed, *day.unreached] == list(all_new.units)
    assert bool(day.unreached) == ("more than fits" in (day.note or ""))
    said = wording.advice(all_new, day, NOW.date() + timedelta(days=days_left), NOW.date())
    left_out = said.replace("\\", "").partition("**No time is left for:** ")[2]
    assert left_out.partition(";")[0] == (day.unreached[0].title if day.unreached else "")


def test_it_says_when_there_is_too_much():
    day = plan_day(standing(book=LONG), 3)
    assert sum(work.minutes for work in day.work) == MOST_MINUTES
    assert "about 6.5 hours of work" in day.note
    assert "reach 12 of the 20 sections" in day.note
    assert "14 sections would be left" in plan_day(standing(book=LONG), 1).note


def test_a_long_section_is_spread_over_days():
    (work,) = plan_day(standing(sections=[DUNES]), 10).work
    assert (work.minutes, work.why.endswith("Do a part of it today.")) == (8, True)


def test_a_book_with_no_outline_is_planned_in_runs_of_pages():
    book = book_of("Tales", [atlas.section("giants", 3)] * 4)
    now = standing(answered(book, None, *["right"] * 6), book)
    assert [unit.title for unit in now.mastered] == ["Pages p1 to p2"]
    assert [work.unit.name for work in plan_day(now, 2).work] == ["pages p3 to p4"]


def test_a_title_stays_text():
    book = atlas.outlined((1, "Chapter 1. [Tides](x) of *May*", atlas.section("tides", 1)))
    now = standing(book=book)
    said = wording.advice(now, plan_day(now, None), None, NOW.date())
    assert r"\[Tides\](x) of \*May\*" in said


def test_nothing_points_to_the_answer_of_a_homework():
    (missed,) = answered(BOOK, GLACIERS, "wrong", expected="glaciers")
    missed.set_id = "set"
    quote = atlas.citations(BOOK, GLACIERS)[0].as_sentence()
    keys = ClosedKeys([Key("set", "Which term means slow streams of ice?", "glaciers", [], quote)], True)
    guidance = Guidance(hints_only=True).closing(keys)
    # The section in which it was missed is named after its answer, so it must not stand out.
    day = plan_day(standing([missed], guidance=guidance), 2)
    assert day.work[1:] == plan_day(standing(guidance=guidance), 2).work
    asked = standing(sections=[GLACIERS], guidance=guidance, asked="My exam is on slow streams of ice")
    assert [(unit.title, unit.name) for unit in asked.units] == [("Page p7", "page p7")]


TRIES = st.tuples(
    st.integers(1, 20),
    st.lists(st.sampled_from(["right", "partly", "wrong", "unmarked"]), max_size=6),
    st.integers(0, 300),
)


@settings(max_examples=60)
@given(st.lists(TRIES, max_size=8), st.none() | st.integers(-1, 40), st.booleans())
def test_any_day_is_bearable_and_explained(tries, days_left, hints_only):
    deck = [e for n, verdicts, h in tries for e in answered(LONG, n, *verdicts, at=NOW - timedelta(hours=h))]
    day = plan_day(standing(deck, LONG, guidance=Guidance(hints_only=hints_only)), days_left)
    assert day.work or day.note
    assert all(work.minutes > 0 for work in day.work)
    assert sum(work.minutes for work in day.work) <= MOST_MINUTES + 10
    assert len({section for _, section in listed(day)}) == len(day.work)
    assert not (hints_only and "learn" in dict(listed(day)))
