import json

import pytest

from app.recipes.service import Recipes
from app.settings import Settings
from models.catalogue import QUICK
from models.refrag.adapter import SHIPPED
from tests import books, textbook
from tests.hub import first_served
from tests.support import ADMIN_TOKEN, Api

pytestmark = pytest.mark.real_models

PAGES = [
    "Bees visit flowers to gather nectar. A hive can hold fifty thousand of them in summer.",
    "The village of Orlesk lies in a deep valley. Its stone bridge was built by Marta Quill.",
    "Glass is made by melting sand. The furnace must stay hot for days on end.",
]


def test_real_models_answer_from_the_book_on_every_path(real_terminal):
    server = real_terminal.serve(admin_token=ADMIN_TOKEN)
    with Api(server.url) as api:
        book = api.add(books.pdf(PAGES))
        for path in ("whole_book", "refrag", "retrieval"):
            api.warm(book, path=path)
            answer = api.ask(book, "Who built the stone bridge?", path=path, max_tokens=40)
            assert "Marta Quill" in answer["answer"], path
            assert answer["citations"][0]["quote"] == "Its stone bridge was built by Marta Quill."
            assert (answer["citations"][0]["page"], answer["notes"]) == (2, [])

        assert not api.ask(book, "Who won the 1998 football World Cup?", path="retrieval")["found"]
    real_terminal.stop(server)


def test_the_shipped_adapter_is_fit_small_and_for_its_models(tmp_path):
    (adapter,) = Recipes(Settings(data_dir=tmp_path, model=first_served(QUICK.hub_name))).adapters
    assert (adapter.folder.parent, adapter.card.k, adapter.card.fit) == (SHIPPED, 16, True)
    assert sum(path.stat().st_size for path in adapter.folder.iterdir()) < 25_000_000


def test_real_models_are_examined_against_a_control(real_terminal):
    real_terminal.settings |= {"refrag": "off"}
    server = real_terminal.serve(admin_token=ADMIN_TOKEN)
    assert "To change it, set BOOKWARM_MODEL=quick or BOOKWARM_MODEL=thorough" in server.log()
    with Api(server.url) as api:
        book = api.add(textbook.PDF)
        answer = api.ask(book, "Who built the first cider press?", max_tokens=40)
        assert "Osric Penhale" in answer["answer"]
        assert "Osric Penhale" in answer["citations"][0]["quote"]
        assert not api.ask(book, "Who won the 1998 football World Cup?", path="retrieval")["found"]

    sheet = real_terminal.file(
        "q.csv", b"question,points,earlier\nWhen?,1843 | eighteen,Who built the cider press?\n"
    )
    printed = real_terminal.run("eval", "orchard", sheet, "--max-tokens", "40", "--out", "results").stdout
    assert "on An Orchard Handbook" in printed
    report = json.loads((real_terminal.settings["data_dir"].parent / "results" / "report.json").read_text())
    assert (report["trials"]["retrieval"]["covered"], report["trials"]["no book"]["covered"]) == (1, 0)
    real_terminal.stop(server)
