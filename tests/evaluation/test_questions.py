import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.clean_text import one_line
from app.errors import InvalidInputError
from app.evaluation.cloze import cloze_questions
from app.evaluation.questions import KnownQuestion, read_questions

EXPECTED = [
    KnownQuestion(question="Who ran the café, and why?", answers=["Zoë", "her aunt"], pages=[3, 4]),
    KnownQuestion(question="When?", answers=["1811"]),
]
TABLE = 'question,answer,answer 2,pages\n"Who ran the café, and why?",Zoë,her aunt,3-4\nWhen?,1811,,\n'
FORMS = {
    "plain": TABLE.encode(),
    "windows": TABLE.replace("\n", "\r\n").encode("cp1252"),
    "unicode text": TABLE.encode("utf-16"),
    "spreadsheet": (
        "\ufeffQuiz 1;;;\n;;;\n Question ;Answer;Answer;Page;Notes\n"
        'Who ran the café, and why?;Zoë;her aunt;"3; 4";easy\n;;;\nWhen?;1811\n'
    ).encode(),
    "bars and wrapped headings": (
        'sep=|\nQuestion|Answer|"Answer\n2"|Pages\nWho ran the café, and why?|Zoë|her aunt|3-4\nWhen?|1811\n'
    ).encode(),
    "fenced": f"```csv\n{TABLE}```\n".encode(),
    "json lines": (
        '{"question": "Who ran the café, and why?", "answers": ["Zoë", "her aunt"], "pages": [3, 4]}\n\n'
        '{"question": "When?", "answer": 1811, "pages": null, "chapter": 2}'
    ).encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_usual_form_reads_the_same(tmp_path, form):
    (tmp_path / "questions").write_bytes(FORMS[form])
    assert read_questions(tmp_path / "questions") == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "neither JSON Lines nor"),
        ("question,answer\n", "holds no questions"),
        ("question,answer\nWhy?,\n", "line 2, `answers`: it is missing"),
        ("question,answer\nWho, then?,Ada\n", "Line 2 has more cells"),
        ('question,answer\n"Why?,Ada\nWho?,Bo\n', "quotation marks"),
        ("question,answer,page\nWhy?,Ada,xii\n", "'xii' is not a page"),
        ('{"question": "Why?", "answer": "A"}\n{"question": ', "line 2 is not JSON"),
        ('[{"question": "Why?", "answer": "A"}]', "not a list"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(tmp_path, content, cause):
    (tmp_path / "questions").write_text(content)
    with pytest.raises(InvalidInputError, match=cause):
        read_questions(tmp_path / "questions")


def test_an_option_keeps_its_letter_wherever_its_column_stands(tmp_path):
    (tmp_path / "questions").write_text("option B,option A,answer,question\nFlow,Ebb,A,Which is lower?\n")
    (known,) = read_questions(tmp_path / "questions")
    assert (known.options, known.answers) == (["Ebb", "Flow"], ["Ebb"])


def test_another_code_page_is_read_rightly(tmp_path):
    (tmp_path / "questions").write_text("question,answer\nКто построил маяк?,Ада Торн\n", encoding="cp1251")
    assert [item.question for item in read_questions(tmp_path / "questions")] == ["Кто построил маяк?"]


cells = st.text('ab é語,;\t"\n', min_size=1, max_size=12).filter(str.strip)


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_whatever_a_spreadsheet_writes_comes_back(tmp_path_factory, rows, delimiter):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows([("question", "answer"), *rows])
    read = [(known.question, *known.answers) for known in read_questions(path)]
    assert read == [tuple(map(one_line, row)) for row in rows]


def test_a_cloze_question_hides_its_answer_and_knows_its_page():
    repeated = "The same long sentence about the harbour stands on every page of this book."
    pages = [
        repeated,
        f"{repeated} In the end the wall was finished by Ada Thorne, who had drawn it herself.",
    ]
    (made,) = cloze_questions(pages, count=5)
    assert (made.answers, made.pages) == (["Ada Thorne"], [2])
    assert "finished by ____, who" in made.question
