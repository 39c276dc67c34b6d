"""One lesson, saved by real programs in each format, gives the same table cells, list numbers and outline."""

import re
import shutil
import subprocess
from functools import cache

import pytest

from app.library.rows import cells_of, is_row
from tests.library.typesetting import edited

LESSON = """
# Tides

## How they turn

The moon pulls the sea towards it, and the earth turns under the bulge twice in each day.
A skipper who means to leave on the ebb goes through these steps.

1. Read the tide table
2. Sound the channel
   a) At the bar
   b) Off the quay
3. Cast off

## Coming home

On the way back the count starts again, and it goes on after a pause.

1. Light the lamp
2. Hail the keeper

Wait for his answer before you go any further.

3. Moor the boat
4. Land the catch

# Boats

## The catch

| Boat | Cod | Hake | Sole |
|------|----:|-----:|-----:|
| Tern | 14 | 22 | 9 |
| Skua | | 63 | |
| Great Auk | 37 | | 1,058 |

## Moorings

| Boat | Kept at | Crew |
|------------|------------------------------|--------|
| Tern | The quay behind the old chapel, where the water is deep enough at every state of the tide | Four |
| Skua | Sea | Six |
| Great Auk | The inner basin, except in the months when it is drained to be cleared of silt | Two |
"""
ITEMS = [
    *("1 Read the tide table", "2 Sound the channel", "a At the bar", "b Off the quay", "3 Cast off"),
    *("1 Light the lamp", "2 Hail the keeper", "3 Moor the boat", "4 Land the catch"),
]
ROWS = [cells_of(line) for line in LESSON.splitlines() if is_row(line)]
OUTLINE = [(title, len(marks)) for marks, title in re.findall(r"^(#+) (.*)", LESSON, re.MULTILINE)]


# Options, by the ending of the file that pandoc writes.
BY_PANDOC = {
    "docx": [],
    "pptx": ["--slide-level=2"],
    "html": ["--standalone", "--metadata=pagetitle:Lesson"],
    "pdf": [],
    "odt": [],
}
# Which of pandoc's files LibreOffice opens, and what it saves that as.
BY_LIBREOFFICE = {
    "docx": ("odt", "docx"),
    "pptx": ("pptx", "pptx"),
    "html": ("odt", "html"),
    "pdf": ("odt", "pdf"),
    "tagged pdf": ("odt", 'pdf:writer_pdf_Export:{"UseTaggedPDF": {"type": "boolean", "value": "true"}}'),
}
FILES = [("pandoc", kind) for kind in BY_PANDOC if kind != "odt"] + [
    ("soffice", kind) for kind in BY_LIBREOFFICE
]


def run(program, *arguments, **options):
    found = shutil.which(program) or pytest.skip(f"{program} is not installed")
    subprocess.run([found, *arguments], check=True, capture_output=True, timeout=200, **options)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"

    @cache
    def saved(program, kind, markdown=LESSON):
        folder = tmp_path_factory.mktemp(program)
        if program == "pandoc":
            if kind == "pdf" and not shutil.which("pdflatex"):
                pytest.skip("pdflatex is not installed")
            run(program, "-o", folder / f"lesson.{kind}", *BY_PANDOC[kind], input=markdown.encode())
        else:
            opened, target = BY_LIBREOFFICE[kind]
            source = saved("pandoc", opened, markdown)
            run(program, profile, "--convert-to", target, "--outdir", folder, source)
        (path,) = folder.glob("lesson.*")
        return path

    return saved


def contents_of(book):
    lines = [line.strip() for page in book.pages for line in page.text.splitlines()]
    # Each program has its own stops and brackets for a list's numbers.
    items = (re.fullmatch(r"\(?(\w)[.)] (.*)", line) for line in lines)
    return (
        [cells_of(line) for line in lines if is_row(line)],
        [" ".join(item.groups()) for item in items if item],
        [(section.title, section.level) for section in book.outline],
    )


@pytest.mark.parametrize(("program", "kind"), FILES)
def test_every_file_of_one_lesson_is_read_alike(read, saved, program, kind):
    path = saved(program, kind)
    assert contents_of(read(path.read_bytes(), path.name)) == (ROWS, ITEMS, OUTLINE)


@pytest.mark.parametrize(("program", "kind"), [file for file in FILES if "pdf" in file[1]])
def test_a_pdf_needs_no_bookmarks_for_that(read, saved, program, kind):
    bare = edited(saved(program, kind).read_bytes(), lambda writer: writer.root_object.pop("/Outlines"))
    assert contents_of(read(bare)) == (ROWS, ITEMS, OUTLINE)


def test_a_header_that_is_printed_again_and_not_tagged_again_is_read(read, saved):
    header, rows = "| Island | Height | Keepers |", [f"| Isle {n} | {20 + n} | Two |" for n in range(70)]
    path = saved("soffice", "tagged pdf", "\n".join([header, "|-|-|-|", *rows]))
    first, second = (page.text.splitlines() for page in read(path.read_bytes()).pages)
    assert (first[0], second[0], first[1:] + second[1:]) == (header, header, rows)
