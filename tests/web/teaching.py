"""A book with chapters and sections to be taught, and a learner's view of a lesson."""

from tests import books

TEXTS = [
    "Chapter 1\nTides\n1.1 The Moon\n"
    "The moon pulls on the sea and raises two bulges. The earth turns under them twice a day.\n"
    "So most coasts have two high tides daily. Each comes a little later than yesterday.",
    "1.2 Springs and Neaps\n"
    "The sun adds its pull when the moon is full. Then the tide runs highest, and is called a spring.\n"
    "At half moon the two pulls work against each other. That weak tide is called a neap.",
    "1.3 In Practice\n"
    "Tides follow the moon more than the sun. A sailor can foretell them for years.\n"
    "Their height changes through the month. Their hour changes through the week.",
    "Chapter 2\nWinds\n2.1 Sea Breezes\n"
    "Land warms faster than water on a clear morning. The warm air over it begins to climb.\n"
    "Cool air flows in from the sea to take its place. At night the flow is reversed.",
    "2.2 In Practice\n"
    "Wind is air that moves towards low pressure. Heat is what sets it going.\n"
    "A coast has a daily round of breezes. A storm can drown them all.",
]
OUTLINE = [
    ("Tides", 1, 1),
    ("The Moon", 2, 1),
    ("Springs and Neaps", 2, 2),
    ("In Practice", 2, 3),
    ("Winds", 1, 4),
    ("Sea Breezes", 2, 4),
    ("In Practice", 2, 5),
]
PDF = books.pdf(TEXTS, title="The Coast", outline=OUTLINE)


def lesson_bar(learner):
    return learner.page.get_by_role("group", name="Lesson", exact=True)


def reply_to(learner, act):
    """Does what asks the tutor, and returns the new turn once it is whole."""
    with learner.page.expect_response("**/ask") as asked:
        act()
    asked.value.finished()
    turn = learner.page.locator(".turn").last
    turn.locator("footer").wait_for()
    return turn


def key_to(turn, tutor):
    return tutor.key_to(turn.locator(".answer").text_content())
