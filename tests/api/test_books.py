import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from pypdf import PdfReader

from tests import books
from tests.support import eventually, problem


def stored_books(api):
    return [path.name for path in (api.services.core.settings.data_dir / "books").glob("*")]


def test_an_upload_becomes_a_ready_book(api):
    accepted = api.upload(books.MEDIUM, name="Coast.pdf")
    assert accepted.status_code == 202
    book = api.settled(accepted.json()["id"])

    expected = {
        "title": "Coast",
        "status": "ready",
        "answerable": True,
        "progress": 1.0,
        "pages": 20,
        "error": None,
    }
    assert {key: book[key] for key in expected} == expected
    assert [(s["name"], s["state"], s["device"]) for s in book["stages"]] == [
        *((name, "done", "cpu") for name in ("text", "tokens", "lexical", "dense")),
        ("refrag", "skipped", "cpu"),
    ]
    pages = [api.json(f"/v1/books/{book['id']}/pages/{n}") for n in range(1, 21)]
    assert books.fact(7) in pages[6]["text"]
    assert book["tokens"] == sum(api.services.decoder.count_tokens(page["text"] + "\n") for page in pages)
    south = {"id": 4, "title": "South", "level": 1, "first_page": 11, "last_page": 20}
    place = {"start": 0, "end": None, "top": pytest.approx(0.08, abs=0.01)}
    assert api.json(f"/v1/books/{book['id']}/outline")[-1] == south | place
    assert api.json("/v1/books") == [book]


def test_a_given_title_beats_the_files_own_and_stays_text(api, small):
    assert small["title"] == "Three Lighthouses"
    book = api.add(books.book(1), name="../../x.pdf", title="<b>Ünï</b>'; --\0\n two")
    assert book["title"] == "<b>Ünï</b>'; -- two"
    assert sorted(stored_books(api)) == sorted([small["id"], book["id"]])


def test_the_same_file_is_held_once_even_when_sent_at_once(api):
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(api.upload, [books.SMALL] * 4))
    assert sorted(reply.status_code for reply in replies) == [200, 200, 200, 202]
    (book_id,) = {reply.json()["id"] for reply in replies}
    assert api.settled(book_id)["status"] == "ready"
    assert stored_books(api) == [book_id]


def test_a_locked_book_fails_and_is_mended_by_sending_its_password(api):
    locked = books.book(2, password="sesame")
    failed = api.add(locked)
    assert (failed["status"], failed["answerable"]) == ("failed", False)
    assert "password" in failed["error"]
    assert "password" in problem(api.try_ask(failed, "Why?"), 409)

    mended = api.add(locked, password="sesame")
    assert (mended["id"], mended["status"], mended["error"]) == (failed["id"], "ready", None)
    served = PdfReader(io.BytesIO(api.get(f"/v1/books/{mended['id']}/file").content))
    assert (served.is_encrypted, books.island(1) in served.pages[0].extract_text()) == (False, True)


def test_bad_uploads_are_refused_and_leave_nothing(serve):
    api = serve(max_upload_mb=0.1)
    assert "empty" in problem(api.upload(b""), 422)
    assert "not a PDF" in problem(api.upload(b"PK\x03\x04 an essay"), 422)
    assert "title is too long" in problem(api.upload(books.SMALL, title="x" * 301), 422)
    assert "`file`" in problem(api.post("/v1/books", json={"file": "x"}), 422)
    form = {"Content-Type": "multipart/form-data; boundary=x"}
    assert "multipart" in problem(api.post("/v1/books", content=b"nonsense", headers=form), 400)
    for excess in (110_000, 400_000):
        assert "limit is 0.1 MB" in problem(api.upload(books.SMALL + bytes(excess)), 413)
    undeclared = iter(
        [b'--x\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n', bytes(400_000)]
    )
    assert "limit is 0.1 MB" in problem(api.post("/v1/books", content=undeclared, headers=form), 413)
    assert api.json("/v1/books") == stored_books(api) == []


def test_a_full_disk_is_named_and_leaves_nothing(api, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert "disk is full" in problem(api.upload(books.SMALL), 507)
    assert api.json("/v1/books") == stored_books(api) == []


def test_unknown_ids_are_named(api, small):
    for method, route in [
        ("GET", ""),
        ("DELETE", ""),
        ("GET", "/outline"),
        ("GET", "/file"),
        ("GET", "/cover"),
        ("GET", "/pages"),
        ("GET", "/pages/1"),
        ("GET", "/pages/1/highlight?start=0&end=1"),
        ("POST", "/open"),
        ("DELETE", "/cache"),
    ]:
        assert "no book with the id 'nope'" in problem(api.request(method, f"/v1/books/nope{route}"), 404)
    for page in (0, 4, 10**30):
        assert "pages 1 to 3" in problem(api.get(f"/v1/books/{small['id']}/pages/{page}"), 404)
    assert "no such route" in problem(api.get("/v1/shelves"), 404)


@pytest.mark.parametrize(("method", "route"), [("POST", "open"), ("GET", "outline"), ("GET", "pages/1")])
def test_a_book_that_no_worker_has_reached_says_so(serve, method, route):
    api = serve(worker=False)
    book = api.upload(books.SMALL).json()
    assert "still queued" in problem(api.request(method, f"/v1/books/{book['id']}/{route}"), 409)


def test_deleting_a_book_removes_all_but_its_telemetry(api, small):
    api.ask(small, books.question(1), path="retrieval")
    without_book = api.services.decoder.cache_bytes
    api.warm(small)

    api.delete_for_good(small)
    assert api.json("/v1/books") == api.json("/v1/conversations") == stored_books(api) == []
    assert api.services.decoder.cache_bytes <= without_book
    assert len(api.records(book_id=small["id"])) == 1


def test_the_reader_gets_the_file_its_cover_and_a_quotes_highlight(api):
    book = api.add(books.SMALL, name="灯台.pdf")
    url = f"/v1/books/{book['id']}"
    assert (book["format"], book["language"], book["has_cover"]) == ("pdf", "en", True)
    whole, part = api.get(f"{url}/file"), api.get(f"{url}/file", headers={"Range": "bytes=5-99"})
    assert (whole.content, whole.headers["content-type"]) == (books.SMALL, "application/pdf")
    assert (part.status_code, part.content) == (206, books.SMALL[5:100])
    assert Image.open(io.BytesIO(api.get(f"{url}/cover").content)).height == 600
    assert api.json(f"{url}/pages")[1] == {
        "page": 2,
        "label": "2",
        "verdict": "text",
        "ocr": False,
        "unread": [],
    }

    first, *_ = api.json(f"{url}/pages/2/highlight", start=0, end=20)["rectangles"]
    assert (first["x"], first["y"]) == pytest.approx((72 / 595, 72 / 842), abs=0.003)
    for start, end in [(-1, 3), (9, 3), (0, 10**6)]:
        refused = api.get(f"{url}/pages/2/highlight", params={"start": start, "end": end})
        assert "not a span of page 2" in problem(refused, 422)

    api.services.core.library.cover(book["id"]).unlink()
    assert "being made again" in problem(api.get(f"{url}/cover"), 404)
    eventually(lambda: api.get(f"{url}/cover").status_code == 200)


def test_text_enters_by_the_same_door_and_is_served_as_text(api):
    source = f"<script>alert(1)</script>\n\n## North\n{books.page_text(1)}\n\n## South\n{books.page_text(2)}"
    book = api.add(source.encode(), name="Coast.MD")
    url = f"/v1/books/{book['id']}"
    assert (book["title"], book["format"], book["has_cover"]) == ("Coast", "markdown", False)
    assert api.ask(book, books.question(2))["citations"][0]["page"] == 3
    assert api.json(f"{url}/pages/1")["text"] == "<script>alert(1)</script>"
    assert api.get(f"{url}/file").headers["content-type"] == "text/markdown"
    assert api.json(f"{url}/pages/2/highlight", start=0, end=5) == {"page": 2, "rectangles": []}
    assert "no cover" in problem(api.get(f"{url}/cover"), 404)


def test_a_long_list_of_books_comes_in_pages_that_link_to_the_next(serve):
    api = serve(worker=False)
    ids = [api.upload(f"Book {n}.".encode(), f"{n}.txt").json()["id"] for n in range(102)]
    first = api.get("/v1/books")
    assert (len(first.json()), first.links["next"]["url"]) == (100, "books?limit=100&offset=100")
    rest = api.get(first.url.join(first.links["next"]["url"]))
    assert ([book["id"] for book in first.json() + rest.json()], rest.links) == (ids[::-1], {})
