import pytest
from pypdf.generic import ArrayObject, NameObject, NumberObject

from app.errors import UnreadableBookError
from app.settings import MEGABYTE
from tests import books
from tests.library.typesetting import Text, column, edited, expanding, typeset


def test_pages_hold_the_text_without_heads_or_numbers(read):
    document = read(books.book(6, title="Lights", head="A History of Lights", first_number=41))
    assert [page.text.split() for page in document.pages] == [books.page_text(n).split() for n in range(1, 7)]
    assert [page.label for page in document.pages] == ["41", "42", "43", "44", "45", "46"]
    assert (document.title, document.warnings) == ("Lights", [])


def test_the_files_own_labels_are_used(read):
    def label(writer):
        writer.set_page_label(0, 1, "/r")
        writer.set_page_label(2, 2, "/D", start=1)

    assert [page.label for page in read(edited(books.SMALL, label)).pages] == ["i", "ii", "1"]


def test_a_label_loses_its_braces(read):
    def label(writer):
        for n in range(3):
            writer.set_page_label(n, n, prefix=f"{{{42 + n}}}")

    assert [page.label for page in read(edited(books.SMALL, label)).pages] == ["42", "43", "44"]


@pytest.mark.parametrize("form", ["{{{}}}", "[Pg {}]", "Page {} of 90"])
def test_a_printed_number_loses_its_wrapping(read, form):
    pages = ([*column(books.page_text(n)), Text(form.format(42 + n), 300, 770)] for n in range(3))
    assert [page.label for page in read(typeset(*pages)).pages] == ["42", "43", "44"]


def test_a_section_runs_until_the_next_of_its_rank(read):
    outline = [(h.title, h.level, h.first_page, h.last_page) for h in read(books.MEDIUM).outline]
    assert outline == [("North", 1, 1, 10), ("Coves", 2, 2, 3), ("Cliffs", 2, 4, 10), ("South", 1, 11, 20)]


@pytest.mark.parametrize("part", ["/Outlines", "/PageLabels"])
def test_a_broken_outline_or_label_tree_does_not_fail_the_book(read, part):
    content = edited(
        books.SMALL, lambda writer: writer.root_object.update({NameObject(part): NumberObject(7)})
    )
    assert [page.label for page in read(content).pages] == ["1", "2", "3"]


def test_a_bookmark_that_leads_nowhere_costs_only_itself(read):
    def spoil(writer):
        first = writer.root_object["/Outlines"]["/First"]["/First"]
        first[NameObject("/Dest")] = ArrayObject([NumberObject(999), NameObject("/Nonsense")])

    assert [h.title for h in read(edited(books.MEDIUM, spoil)).outline] == ["North", "Cliffs", "South"]


def test_without_ocr_pages_without_text_are_named_with_the_cure(read):
    document = read(books.pdf(["Some text.", None, None, "", None]))
    assert [page.verdict for page in document.pages] == ["text", "scanned", "scanned", "blank", "scanned"]
    (warning,) = document.warnings
    assert "pages 2-3, 5," in warning
    assert "Install Tesseract" in warning


@pytest.mark.parametrize("padding", [b"\0" * 5000, b"\n<html>a download page</html>"])
def test_junk_after_the_end_is_no_reason_to_refuse(read, padding):
    assert len(read(books.SMALL + padding).pages) == 3


def test_a_password_opens_a_locked_file_and_does_no_harm_to_an_open_one(read):
    assert len(read(books.book(2, password="sesame"), password="sesame").pages) == 2
    assert len(read(books.SMALL, password="sesame").pages) == 3


@pytest.mark.parametrize(
    ("content", "changes", "cause"),
    [
        pytest.param(books.MEDIUM[:-3000], {}, "truncated", id="truncated"),
        pytest.param(books.SMALL + b"\n9 0 obj\n<< /Length", {}, "truncated", id="cut in an update"),
        pytest.param(b"%PDF-1.7\nnonsense\n%%EOF", {}, "damaged", id="damaged"),
        pytest.param(books.book(1, password="sesame"), {}, "no password was given", id="locked"),
        pytest.param(
            books.book(1, password="sesame"), {"password": "barley"}, "is wrong", id="wrong password"
        ),
        pytest.param(books.pdf([None, None]), {}, "scan .* pages 1-2.* Install Tesseract", id="scan"),
        pytest.param(books.pdf([""]), {}, "blank", id="blank"),
        pytest.param(books.SMALL, {"max_pages": 2}, "3 pages, over the limit of 2", id="too many pages"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(read, content, changes, cause):
    with pytest.raises(UnreadableBookError, match=cause):
        read(content, **changes)


def test_a_slow_file_is_stopped_at_the_time_limit(read):
    with pytest.raises(UnreadableBookError, match="time limit"):
        read(books.SMALL, sandboxed=True, timeout_s=0.001)


def test_a_file_that_expands_is_stopped_at_the_memory_limit(read):
    with pytest.raises(UnreadableBookError, match="memory limit of 200 MB"):
        read(expanding(books.SMALL, 100), sandboxed=True, memory_bytes=200 * MEGABYTE)
