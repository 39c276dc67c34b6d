import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.classes.roster_file import read_roster
from app.classes.roster_schemas import Columns, RosterChoices
from app.errors import InvalidInputError

PEOPLE = [("Émile", "O’Hara", "Emile@School.example"), ("Mary Anne", "van Dijk", "zoe@school.example")]
LISTED = [("Émile O’Hara", "emile@school.example"), ("Mary Anne van Dijk", "zoe@school.example")]


def read(text, saved_as="utf-8", **choices):
    roster = read_roster(text.encode(saved_as), RosterChoices(**choices))
    if roster.problem:
        raise InvalidInputError(roster.problem)
    return [(each.name, each.email) for each in roster.learners]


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


def test_the_library_s_encoding_holds_unless_one_is_named():
    assert read("Name\nJiří Novák\nEliška Černá\n", "cp1250")[0][0] == "Jiří Novák"
    assert read("Name\nИван Петров\nАнна Смирнова", "cp1251")[0][0] == "Иван Петров"
    assert read("Name\nZoë", "mac-roman", encoding="mac-roman") == [("Zoë", None)]
    with pytest.raises(InvalidInputError, match="not text in the encoding utf-8"):
        read("Name\nZoë\n", "cp1252", encoding="utf-8")


EXPORTS = {
    "numbered": (
        "Student #,Student Name,Email\n2001,Ada Thorne,ada@s.example\n",
        [("Ada Thorne", "ada@s.example")],
    ),
    "a number headed Student": ("Student,Pupil\n2001,Ada Thorne\n", [("Ada Thorne", None)]),
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Essay (71),Current Score\n"
        ",,,,,Manual Posting,\n"
        "    Points Possible,,,,,10.00,(read only)\n"
        '"Thorne, Ada",41,S1,Ada@s.example,9a,8.00,80\n'
        '"Quill, Marta",42,,mquill,9a,,\n'
        '"Student, Test",99,,5f1c0e77ab,9a,,\n',
        [("Thorne, Ada", "ada@s.example"), ("Quill, Marta", None)],
    ),
    "Moodle": (
        '"First name","Last name","ID number",Institution,"Email address","Course total (Real)"\n'
        "Ada,Thorne,,,ada@s.example,-\nMarta,Quill,7,,marta@s.example,8.00\n",
        [("Ada Thorne", "ada@s.example"), ("Marta Quill", "marta@s.example")],
    ),
    "Google Classroom": (
        "Last Name,First Name,Email Address,Essay\nDate,,,3 Sep\nPoints,,,100\n"
        "Thorne,Ada,ada@s.example,80\nDate,Yuki,,75\nClass average,,,77.5\n",
        [("Ada Thorne", "ada@s.example"), ("Yuki Date", None)],
    ),
    "PowerSchool": (
        "Student_Number\tLastFirst\tGrade_Level\tEmail_Addr\n2001\tThorne, Ada\t9\tada@s.example\n",
        [("Thorne, Ada", "ada@s.example")],
    ),
    "SIMS": (
        "UPN,Legal Surname,Legal Forename,Preferred Forename,Reg,Parent Email\n"
        "A1,Thorne,Adelaide,Ada,9a,home@s.example\n",
        [("Ada Thorne", None)],
    ),
}


@pytest.mark.parametrize("system", EXPORTS)
def test_a_school_system_s_export_gives_its_learners_and_nobody_else(system):
    text, listed = EXPORTS[system]
    assert read(text) == listed


def test_columns_and_rows_can_be_chosen_where_the_headings_are_unknown():
    text = "Nr;Imię;Nazwisko;Poczta\n1;Łucja;Żak;l@s.example\n"
    columns = Columns(first_name=2, last_name=3, email=4)
    assert read(text, columns=columns, skip_rows=[1]) == [("Łucja Żak", "l@s.example")]
    with pytest.raises(InvalidInputError, match="no column 5"):
        read(text, columns=Columns(name=5))
    assert read("Name\nTest Student\n", skip_rows=[]) == [("Test Student", None)]


@given(st.text('Name,Email;\t"\n 1@é#:', max_size=40), st.sampled_from(["", "Name\n", "ID,Name,Email\n"]))
def test_any_text_gives_distinct_names_or_a_refusal(text, headings):
    try:
        listed = read(headings + text)
    except InvalidInputError:
        return
    assert len(set(listed)) == len(listed) > 0
    assert all(any(map(str.isalpha, name)) for name, _ in listed)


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
        ("Username\n27athorne\n20231023\n", [("27athorne", None), ("20231023", None)]),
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
        ("Student,Email\n2001,a@s.example", "Row 2 has “2001” where a name"),
        ("Student,ID\nPuntos posibles,\nAda,7", "Row 2, “Puntos posibles”, may be"),
        ("Name,Form\nAda,9a\nPrinted on 3 May 2026", "Row 3, “Printed on 3 May 2026”, may be"),
        ("Name,Email\nSam Lee,a@s.example\nSam Lee,", "Rows 2 and 3"),
        ('Name,Form\n"Ada,9a\nSam,9b\n', "Line 2 cannot be read"),
        ("Name,Form\nThorne, Ada,9a\n", "Line 2 has more cells"),
        ("Ada,a@s.example,Student\nSam,s@s.example,Student", "no headings"),
        ("Imię,Surname\nAda,Thorne", "no headings"),
        ("PK\3\4 a workbook", "Save the sheet as CSV"),
    ],
)
def test_a_doubtful_roster_is_refused_with_its_cause(text, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Legal Forename,Preferred Forename,Legal Surname\nBo,,Wu\nAnabela,Ana,Silva", [None, None]),
        ("Bo Wu <bo@s.example>\nAna Silva <Ana@s.example>", ["bo@s.example", "ana@s.example"]),
    ],
)
def test_a_blank_preferred_name_and_a_list_from_an_email_give_whole_names(text, wanted):
    learners = read_roster(text.encode(), RosterChoices()).learners
    assert [(each.name, each.email) for each in learners] == list(
        zip(["Bo Wu", "Ana Silva"], wanted, strict=True)
    )


@pytest.mark.parametrize(
    "text", ["Name\n" + "Bo Wu\n" * 2001, "Name," * 2001 + "\nBo Wu"], ids=["rows", "columns"]
)
def test_a_table_too_large_for_a_class_is_refused(text):
    with pytest.raises(InvalidInputError, match="2,000"):
        read_roster(text.encode(), RosterChoices())
