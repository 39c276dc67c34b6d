from sqlmodel import delete, update

from app.library.tables import Book, Page
from app.search.tables import IndexedBook, Posting
from tests import books, primer
from tests.conftest import both_databases
from tests.support import problem

PAGES = [
    "Contents\nRye bread … 2\nRye bread again … 3\nMore rye bread … 4\nThe last rye bread … 4",
    "Why is bread of rye so dense? It has little gluten to hold the gas.",
    "Rye bread is meant to be dense, and nobody asks why.",
    "Be kind to the baker, who is up before dawn with the breads.",
]


def search(api, q, **more):
    found = api.json("/v1/search", q=q, **more)
    return [hit["page"] for hit in found["hits"]], found["total"], found["notes"]


@both_databases
def test_search_finds_common_words_and_phrases_and_says_when_it_has_only_some(api):
    book = api.add(books.pdf(PAGES))
    assert sorted(search(api, "why")[0]) == [2, 3]
    assert search(api, "to be") == ([3], 1, [])
    assert search(api, "rye bread") == ([3, 2, 1], 3, []), "words together come first, and contents last"
    assert search(api, '"bread of rye"') == ([2], 1, [])
    assert search(api, '"breads"') == ([4], 1, [])
    assert search(api, '"rye dense"') == search(api, "?") == search(api, "\0") == ([], 0, [])
    pages, _, [note] = search(api, "gluten dawn")
    assert (sorted(pages), "No page holds all" in note) == ([2, 4], True)
    assert search(api, '"little gluten" dawn')[0] == [2]

    [hit] = api.json("/v1/search", q="GLUTEN holding")["hits"]
    text = api.json(f"/v1/books/{book['id']}/pages/2")["text"]
    assert hit["quote"] == text[hit["start"] : hit["end"]] == "It has little gluten to hold the gas."
    assert [text[each["start"] : each["end"]] for each in hit["matches"]] == ["gluten", "hold"]


def test_every_hit_can_be_reached_in_all_books_or_in_one(api):
    medium, small = api.add(books.MEDIUM), api.add(books.SMALL)
    parts = [api.json("/v1/search", q="lighthouse", offset=offset) for offset in (0, 20, 40)]
    assert [(len(part["hits"]), part["total"]) for part in parts] == [(20, 23), (3, 23), (0, 23)]
    assert {(hit["book_id"], hit["page"]) for part in parts for hit in part["hits"]} == {
        (book["id"], page + 1) for book in (medium, small) for page in range(book["pages"])
    }
    assert search(api, "lighthouse", books=small["id"])[1] == 3


def test_a_sentence_without_spaces_finds_pages_that_share_its_words(api):
    api.add("植物の光合成には光が必要です。".encode(), name="plants.txt")
    assert search(api, "光合成") == ([1], 1, [])
    assert search(api, "光合成とは何ですか")[:2] == ([1], 1)
    assert search(api, "「合成光」")[1] == 0


@both_databases
def test_the_index_follows_the_text_and_goes_with_the_book(api):
    book, database = api.add(primer.PDF), api.services.core.database
    assert "'penhale'" in api.stored(), "the worker indexes a book before anyone searches it"
    with database.session() as session:
        for table in (Posting, IndexedBook):
            session.exec(delete(table))
    assert search(api, "Penhale")[0] == [3]
    assert api.json(f"/v1/books/{book['id']}/matches", q="quince")["total"] == 0

    with database.session() as session:
        session.exec(update(Page).where(Page.page == 3).values(text="Only a quince."))
        session.exec(update(Book).values(text_key="read again"))
    assert (search(api, "Penhale")[0], search(api, "quince")[0]) == ([], [3])
    assert api.json(f"/v1/books/{book['id']}/matches", q="quince")["total"] == 1
    api.delete_for_good(book)
    assert "'quince'" not in api.stored()


def test_matches_are_counted_by_page_and_placed_on_it(api):
    route = f"/v1/books/{api.add(books.pdf(PAGES))['id']}"
    counted = api.json(f"{route}/matches", q="Bread")
    assert (counted["total"], [(each["page"], each["count"]) for each in counted["pages"]]) == (
        7,
        [(1, 4), (2, 1), (3, 1), (4, 1)],
    )
    [match] = api.json(f"{route}/pages/2/matches", q="Bread")
    assert api.json(f"{route}/pages/2")["text"][match["start"] : match["end"]] == "bread"
    drawn = api.json(f"{route}/pages/2/highlight", start=match["start"], end=match["end"])["rectangles"]
    assert match["rectangles"] == drawn != []
    assert "pages 1 to 4" in problem(api.get(f"{route}/pages/5/matches", params={"q": "rye"}), 404)
    problem(api.get(f"{route}/matches", params={"q": ""}), 422)


def test_history_takes_words_and_phrases(api, small):
    for question in ("Is the café to be closed?", "Be sure to find the cafeteria"):
        api.ask(small, question)

    def found(q):
        return [each["title"].split()[0] for each in api.json("/v1/conversations", q=q)]

    assert found("to be CAFE") == ["Be", "Is"]
    assert found('"to be" cafe') == found("“cafe”") == found('"the cafe to') == ["Is"]
    assert found('"be to"') == []
