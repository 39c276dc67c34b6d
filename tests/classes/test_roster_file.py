import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.classes.roster_file import read_roster
from app.errors import InvalidInputError

PEOPLE = [("Émile", "O’Hara", "Emile@School.example"), ("Mary Anne", "van Dijk", "zoe@school.example")]
LISTED = [("Émile O’Hara", "emile@school.example"), ("Mary Anne van Dijk", "zoe@school.example")]


def read(text, encoding="utf-8"):
    return [(each.name, each.email) for each in read_roster(text.encode(encoding))]


@given(
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    headings=st.sampled_from(
        [
            ("First name", "Last name", "Email"),
            ("FORENAME", " Surname ", "E-mail address"),
            ("Vorname", "Name", "Mail"),
        ]
    ),
    above=st.sampled_from(
        [[], [["Year 9, autumn; room 4"], []], [["Students", "", "", ""], ["", "", "", ""]]]
    ),
    order=st.permutations(range(4)),
)
def test_a_roster_is_the_same_however_it_was_saved(
    separator, encoding, ending, quoting, headings, above, order
):
    table = [(*headings, "Form"), (*PEOPLE[0], "9a"), ("",) * 4, (*PEOPLE[1], "9b"), (*PEOPLE[0], "9a")]
    writer = csv.writer(file := io.StringIO(), delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows([*above, *([row[n] for n in order] for row in table)])
    assert read(file.getvalue(), encoding) == LISTED


def test_names_that_could_be_in_either_of_two_code_pages_are_not_guessed_at():
    czech = "Name\nJiří Novák\nEliška Černá\n".encode("cp1250")
    with pytest.raises(InvalidInputError, match="“Jiøí” or “Jiří”"):
        read_roster(czech)
    assert read_roster(czech, "windows-1250")[0].name == "Jiří Novák"
    assert read("Name\nИван Петров\nАнна Смирнова", "cp1251")[0][0] == "Иван Петров"


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("Ada Thorne\n\nMarta Quill\n", [("Ada Thorne", None), ("Marta Quill", None)]),
        ("Ada Thorne;;\nMarta Quill;;\n", [("Ada Thorne", None), ("Marta Quill", None)]),
        ("ada@school.example", [("ada@school.example", "ada@school.example")]),
        ('Student,ID\n"Thorne, Ada",7\n', [("Thorne, Ada", None)]),
        ("Name\nThorne, Ada\n", [("Thorne, Ada", None)]),
        ("Name\nStudent 1\nStudent 2", [("Student 1", None), ("Student 2", None)]),
        ("Name,Role\nAda,Student\nSam,Student", [("Ada", None), ("Sam", None)]),
        ("Name,First name\nAda Thorne,Ada", [("Ada Thorne", None)]),
        ("Students\nName\nAda Thorne\n", [("Ada Thorne", None)]),
        ("sep=;\nName;Form\nAda Thorne;9a\n", [("Ada Thorne", None)]),
        ("Username,Form\nathorne,9a\n", [("athorne", None)]),
        (
            "Name,Email\nSam Lee,a@s.example\nSam Lee,b@s.example",
            [("Sam Lee", "a@s.example"), ("Sam Lee", "b@s.example")],
        ),
    ],
)
def test_other_ordinary_lists(text, listed):
    assert read(text) == listed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n,,\n", "is empty"),
        ("Year 9\nAda Thorne", "may be a title"),
        ("Name,Email\n", "no learners"),
        ("Thorne,Ada\nQuill,Marta", "no headings"),
        ("Name\nSam Lee\n\nsam lee", "Rows 2 and 4"),
        ("Name,Email\nSam,a@s.example\nAda,A@s.example", "Rows 2 and 3"),
        ("Name,Email\nSam,none", "Row 2 has “none”"),
        ("Name,Form\n,9a", "Row 2 needs a name"),
        ("PK\3\4 a workbook", "Save the sheet as CSV"),
    ],
)
def test_a_doubtful_roster_is_refused_with_its_cause(text, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read(text)
