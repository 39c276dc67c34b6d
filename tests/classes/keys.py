"""Homework on the primer, and a decoder that blurts out its keys."""

from app.decoders.embedded import EmbeddedDecoder
from tests.tutor.conftest import Script

HELD_BACK = "held back until you have"
BLURTED = (
    "Bread is old. The rest given to flour and water is the autolyse. The sudden swelling is oven spring.\n\n"
    "A crust browns as sugars react with proteins in the heat. Osric Penhale built the steam oven."
)
NUDGE = " autolyse, oven spring and Osric Penhale."


def set_homework(school, kind, *clues, published=True):
    """A reading of the whole book, with an exercise for each clue that a prompt has. Returns them by clue."""
    reading = school.teacher.create(f"{school.address}/readings", book_id=school.book["id"])
    address, kept = f"{school.address}/readings/{reading['id']}", {}
    for exercise in school.teacher.create(f"{address}/exercises", count=20, kind=kind):
        if clue := next((clue for clue in clues if clue in exercise["prompt"] and clue not in kept), None):
            kept[clue] = exercise | {"reading": address}
        else:
            school.teacher.delete(f"{address}/exercises/{exercise['id']}").raise_for_status()
    assert set(kept) == set(clues)
    school.teacher.patch(address, json={"published": published}).raise_for_status()
    return kept


def answer(learner, exercise, reply):
    """Returns the marking of the learner's copy."""
    copies = learner.create(f"{exercise['reading']}/practice")["exercises"]
    copy = next(copy for copy in copies if copy["prompt"] == exercise["prompt"])
    return learner.create(f"/v1/practice/{copy['id']}/attempts", reply=reply)


def blurt(monkeypatch):
    script = Script()
    script.says = lambda request: NUDGE if "Do not give the answer" in request else BLURTED
    monkeypatch.setattr(EmbeddedDecoder, "generate", lambda _, *arguments: script.generate(*arguments))
    return script
