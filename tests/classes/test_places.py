import random

from sqlalchemy import JSON, literal, select, union_all

from app.books.contents import Contents
from app.classes.places import place_of, section_at
from app.db import Database
from app.library.tables import Page, Section

PAGES = 6


def test_the_database_finds_the_same_section_as_the_contents_in_any_outline():
    chance, database = random.Random(0), Database("sqlite://")
    places = [(page, start) for page in range(1, PAGES + 1) for start in (0, 1, 2, 3, 9)]
    citations = [literal({"page": page, "start": start}, JSON) for page, start in places]
    rows = union_all(*(select(place_of(each).label("place")) for each in citations)).subquery()
    pages = [Page(page=n + 1, text="Ab\nCd\nEf") for n in range(PAGES)]
    for _ in range(200):
        sections = []
        for n in range(chance.randrange(8)):
            first, last = sorted(chance.choices(range(1, PAGES + 1), k=2))
            title, level = chance.choice(["Ab", "Cd", "Ef", "Index"]), chance.randint(1, 3)
            place = {"start": chance.choice([0, 3, 6]), "end": chance.choice([None, 3, 6])}
            sections.append(
                Section(id=n, title=title, level=level, first_page=first, last_page=last, **place)
            )
        contents = Contents(sections, pages)
        query = select(section_at("place", contents.topics, PAGES)).order_by(rows.c.place).select_from(rows)
        with database.session() as session:
            found = [contents.topics[n] if n >= 0 else -n for n in session.scalars(query)]
        assert found == [contents.topic_at(page, start) or page for page, start in places]
