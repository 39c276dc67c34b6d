import json

import pytest

from app.errors import InvalidInputError
from app.library.tables import Page, Section
from tests import books
from workers.training.corpus import Asked, Corpus, Document, read_sources

PAGES = [books.page_text(page) for page in range(1, 17)]


def test_a_folder_gives_its_texts_and_every_form_of_question(tmp_path):
    (tmp_path / "book.txt").write_text("\r\n\r\n".join(PAGES), encoding="utf-16")
    (tmp_path / "loose.csv").write_text(f"question,answer\n{books.question(9)},29 metres\n")
    story = {"title": "Tale", "paragraphs": ["A.", "B.", "C."]}
    lines = [
        story | {"questions": [{"question": "Who?", "answers": ["B"], "paragraphs": [2, 1]}]},
        {"question": "What?", "answer": "Rain", "context": "Rain fell."},
    ]
    (tmp_path / "more.jsonl").write_text("\n".join(map(json.dumps, lines)))
    (tmp_path / "cover.png").write_bytes(b"\x89PNG\0")
    assert read_sources([tmp_path]) == [
        Document("book", PAGES, [Asked(books.question(9), "29 metres", range(8, 9))]),
        Document("Tale", ["A.", "B.", "C."], [Asked("Who?", "B", range(1, 3))]),
        Document("", ["Rain fell."], [Asked("What?", "Rain", range(1))]),
    ]


@pytest.mark.parametrize("count", [1, 3, 8, 20])
def test_nothing_held_back_is_trained_on(count):
    documents = [
        Document(
            f"{n}",
            [f"{n}/{p}" for p in range(16)],
            [Asked(f"{n}/{p}", "x", range(p, p + 1)) for p in range(16)],
        )
        for n in range(count)
    ]
    corpus = Corpus.of(documents)
    trained, held = ({p for d in part for p in d.paragraphs} for part in (corpus.training, corpus.held_out))
    assert (len(trained | held), trained & held) == (16 * count, set())
    assert 0 < len(held) <= 2 * count
    for document in corpus.training + corpus.held_out:
        assert [document.paragraphs[q.paragraphs[0]] for q in document.questions] == document.paragraphs
    assert Corpus.of(documents[::-1]).digest == corpus.digest


def test_without_questions_cloze_questions_are_made():
    (document,) = Corpus.of([Document("book", [f"In a dry summer, {page}" for page in PAGES])]).training
    assert document.questions
    assert all(q.answer in document.paragraphs[q.paragraphs[0]] for q in document.questions)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", b"\n", "no text to train on"),
        ("book.pdf", books.SMALL, "use --library"),
        ("book.txt", bytes(range(256)) * 4, "not a text file"),
        (
            "a.jsonl",
            b'{"paragraphs":["A"],"questions":[{"question":"?","answer":"a","paragraphs":[4]}]}',
            "line 1",
        ),
    ],
    ids=["empty", "pdf", "binary", "paragraph out of range"],
)
def test_an_unusable_source_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InvalidInputError, match=cause):
        read_sources([tmp_path / name])


def test_headings_come_from_a_text_or_an_outline_and_follow_their_paragraphs(tmp_path):
    (tmp_path / "book.md").write_text(
        "\n\n".join(["# Tides", *PAGES[:13], "##  Winds ", PAGES[13], "#5 is no title"])
    )
    corpus = Corpus.of(read_sources([tmp_path]))
    assert [
        (title, d.paragraphs[n]) for d in corpus.training + corpus.held_out for n, title in d.headings.items()
    ] == [
        ("Tides", PAGES[0]),
        ("Winds", PAGES[13]),
    ]
    pages = [
        Page(book_id="", page=n, label="", text=text)
        for n, text in enumerate(["", "Loam.", "Clay."], start=1)
    ]
    book = Document.of_book("Soil", pages, [Section(title="Heavy", level=1, first_page=3, last_page=3)])
    assert (book.paragraphs, book.headings) == (["Loam.", "Clay."], {1: "Heavy"})
