"""Importing through the API: the preview, who must accept, and the way out."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from tests.classes.test_members import PASSWORD, code_in
from tests.classes.test_roster_file import EXPORTS
from tests.conftest import both_databases
from tests.support import Api, problem

ANA = "Name,Email\nAna Silva,ana@s.example\n"


def send(school, text, route="roster", **fields):
    return school.teacher.post(f"{school.address}/{route}", files={"file": ("9a.csv", text)}, data=fields)


def imported(school, text, **fields):
    return send(school, text, **fields).raise_for_status().json()


def previewed(school, text, **fields):
    return imported(school, text, route="roster/preview", **fields)


def learners(school):
    return [each["name"] for each in school.teacher.json(f"{school.address}/members") if not each["teaches"]]


def offers(school):
    return [(each["name"], each["state"]) for each in school.teacher.json(f"{school.address}/offers")]


def another_class(school):
    return replace(school, address=f"/v1/classes/{school.teacher.create('/v1/classes', name='Art')['id']}")


@pytest.fixture
def other(school):
    """Another teacher's empty class."""
    with school.admin.learner("Teacher 2", role="teacher") as teacher:
        yield another_class(replace(school, teacher=teacher))


@pytest.fixture
def ana(school):
    """A learner of the first class who has an address."""
    with Api(school.admin.base_url, None) as browser:
        code = code_in(imported(school, ANA)[0]["link"])
        session = browser.create("/v1/invitations/accept", code=code, password=PASSWORD)
        browser.headers["X-CSRF-Token"] = session["csrf_token"]
        yield browser


@both_databases
@pytest.mark.parametrize("row", ["A. S.,ANA@s.example", "ana silva,"], ids=["by address", "by name"])
def test_another_teacher_s_learner_is_neither_known_nor_bound_until_they_accept(other, ana, small, row):
    other.admin.put(f"/v1/books/{small['id']}/access", json={"restricted": False})
    other.teacher.put(f"{other.address}/books/{small['id']}", json={"hints_only": True}).raise_for_status()
    text, guidance = f"Name,Email\n{row}", f"/v1/books/{small['id']}/guidance"
    told = [imported(other, text), other.teacher.json(f"{other.address}/progress")]
    assert learners(other) == []
    assert not ana.json(guidance)["hints_only"]
    problem(ana.get(other.address), 404)
    told += [previewed(other, text), other.teacher.json(f"{other.address}/offers")]
    assert not [
        secret for secret in ("Ana Silva", ana.json("/v1/session")["user"]["id"]) if secret in str(told)
    ]
    assert imported(other, text) == told[0]

    (offer,) = ana.json("/v1/classes/offers")
    assert (offer["class_name"], offer["teachers"], offer["hints_only"]) == ("Art", ["Teacher 2"], True)
    ana.create(f"/v1/classes/offers/{offer['id']}/accept")
    assert (learners(other), offers(other), ana.json("/v1/classes/offers")) == (["Ana Silva"], [], [])
    assert ana.json(guidance)["hints_only"]
    assert [each["status"] for each in imported(other, text)] == ["member"]


def test_offers_do_not_tell_that_an_address_and_a_name_are_one_person_s(other, ana):
    imported(other, "Name,Email\nSomeone,ana@s.example\nAna Silva,")
    assert offers(other) == [("Ana Silva", "open"), ("Someone", "open")]
    assert len(ana.json("/v1/classes/offers")) == 1


def test_a_roster_does_not_tell_who_is_a_teacher(other):
    (listed,) = imported(other, "Name\nteacher 1")
    assert (listed["name"], listed["status"], learners(other)) == ("teacher 1", "offered", [])


def test_a_declined_offer_is_made_again_only_on_request(other, ana):
    (offer,) = imported(other, ANA)
    ana.post(f"/v1/classes/offers/{offer['id']}/decline").raise_for_status()
    assert [each["status"] for each in imported(other, ANA)] == ["declined"]
    assert (ana.json("/v1/classes/offers"), offers(other)) == ([], [("Ana Silva", "declined")])
    other.teacher.post(f"{other.address}/offers/{offer['id']}/renew").raise_for_status()
    assert len(ana.json("/v1/classes/offers")) == 1
    other.teacher.delete(f"{other.address}/offers/{offer['id']}").raise_for_status()
    problem(ana.post(f"/v1/classes/offers/{offer['id']}/accept"), 404)


def test_an_offer_ends_with_its_class(other, ana):
    (offer,) = imported(other, ANA)
    other.teacher.delete(other.address).raise_for_status()
    assert ana.json("/v1/classes/offers") == []
    problem(ana.post(f"/v1/classes/offers/{offer['id']}/accept"), 404)


@pytest.mark.parametrize("name", ["Ana Silva", "Learner 1"], ids=["another address", "no address"])
def test_a_namesake_gets_an_account_of_their_own(school, other, ana, name):
    for each, address in ((other, "b@s.example"), (school, "c@s.example")):
        text = f"Name,Email\n{name},{address}"
        (made,) = imported(each, text)
        assert made["link"]
        assert imported(each, text) == [made | {"link": None, "status": "member"}]
    assert ana.json("/v1/classes/offers") == school.learner.json("/v1/classes/offers") == []
    assert previewed(school, f"Name,Email\n{name},d@s.example")["rows"][0]["has_namesake"]


def test_a_teacher_can_say_that_a_name_means_someone_else(other, ana):
    text = "Name\nAna Silva"
    imported(other, text)
    assert previewed(other, text)["rows"][0]["by_name"]
    (made,) = imported(other, text, new_rows="2")
    assert (made["name"], made["status"], ana.json("/v1/classes/offers")) == ("Ana Silva 2", "new", [])
    for fields in ({}, {"new_rows": "2"}):
        assert imported(other, text, **fields) == [made | {"link": None, "status": "member"}]


def test_a_teacher_s_own_learner_joins_by_address_and_is_asked_by_name(school, other, ana):
    listed = imported(another_class(school), f"{ANA}Learner 1,")
    assert [(each["status"], each["link"]) for each in listed] == [("enrolled", None), ("offered", None)]
    assert imported(replace(other, teacher=school.admin), ANA)[0]["status"] == "enrolled"


def test_being_made_a_teacher_s_colleague_does_not_hand_over_their_learners(other, ana):
    other.teacher.post(f"{other.address}/teachers", json={"name": "Teacher 1"}).raise_for_status()
    assert imported(other, ANA)[0]["status"] == "offered"


def test_an_unused_account_that_was_taken_out_goes_back_only_to_the_teacher_who_made_it(school, other):
    (made,) = imported(school, ANA)
    school.teacher.delete(f"{school.address}/members/{made['id']}").raise_for_status()
    assert imported(other, ANA)[0]["status"] == "offered"
    (again,) = imported(another_class(school), ANA)
    assert again["id"] == made["id"]
    assert again["link"] not in (None, made["link"])


def test_leaving_ends_hints_only_and_stays_on_show(school, ana, small):
    school.admin.put(f"/v1/books/{small['id']}/access", json={"restricted": False})
    school.teacher.put(f"{school.address}/books/{small['id']}", json={"hints_only": True}).raise_for_status()
    imported(another_class(school), ANA)
    ana.post(f"{school.address}/leave").raise_for_status()
    assert not ana.json(f"/v1/books/{small['id']}/guidance")["hints_only"]
    problem(ana.get(f"/v1/books/{school.book['id']}"), 404)
    assert [imported(school, text)[0]["status"] for text in (ANA, "Name\nAna Silva")] == ["left"] * 2
    assert (learners(school), offers(school)) == (["Learner 1"], [("Ana Silva", "left")])

    ana.create("/v1/classes/join", code=code_in(school.teacher.json(school.address)["join_link"]))
    members = school.teacher.json(f"{school.address}/members")
    assert ([each["name"] for each in members if each["left_at"]], offers(school)) == (["Ana Silva"], [])


@both_databases
def test_a_roster_sent_several_times_at_once_is_imported_once(other, ana):
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: imported(other, f"{ANA}Sam Lee,"), range(4)))
    assert sum(bool(each["link"]) for reply in replies for each in reply) == 1
    assert (learners(other), offers(other)) == (["Sam Lee"], [("Ana Silva", "open")])


def test_only_its_own_people_reach_an_offer_or_a_preview(school, other, ana):
    offer = imported(other, ANA)[0]["id"]
    its = [("GET", "offers"), ("POST", f"offers/{offer}/renew"), ("DELETE", f"offers/{offer}")]
    its += [("POST", "roster/preview")]
    answers = [("POST", f"/v1/classes/offers/{offer}/{word}") for word in ("accept", "decline")]
    theirs = [(method, f"{other.address}/{path}") for method, path in [*its, ("POST", "leave")]]
    with Api(school.admin.base_url, None) as nobody:
        for call in (*answers, *theirs, ("GET", "/v1/classes/offers")):
            problem(nobody.request(*call), 401)
    for caller in (school.teacher, school.learner):
        for call in (*answers, *theirs):
            problem(caller.request(*call), 404)
    for call in answers:
        problem(other.teacher.request(*call), 404)
    for method, path in its:
        problem(school.learner.request(method, f"{school.address}/{path}"), 403)
    for method, path in its[1:3]:
        problem(school.teacher.request(method, f"{school.address}/{path}"), 404)


@pytest.mark.parametrize("system", ["numbered", "Canvas"])
def test_an_export_makes_accounts_for_its_learners_alone(school, system):
    text, listed = EXPORTS[system]
    assert [each["name"] for each in imported(school, text)] == [name for name, _ in listed]


def test_a_preview_makes_nothing_and_takes_the_choices_that_an_import_takes(school):
    content = "Nr;Ad;Posta\n1;Ayşe Yılmaz;a@s.example\n".encode("cp1254")
    before, unread = school.admin.json("/v1/users"), previewed(school, content)
    assert [column["example"] for column in unread["available"]] == ["Nr", "Ad", "Posta"]
    assert unread["problem"] == problem(send(school, content), 422)

    choices = {"encoding": "windows-1254", "name_column": "2", "email_column": "3", "skip_rows": "1"}
    preview = previewed(school, content, **choices)
    assert [(row["name"], row["status"]) for row in preview["rows"]] == [("Ad", None), ("Ayşe Yılmaz", "new")]
    assert school.admin.json("/v1/users") == before
    assert [each["name"] for each in imported(school, content, **choices)] == ["Ayşe Yılmaz"]
    assert "skip_rows" in problem(send(school, content, skip_rows="two"), 422)
    assert "not a known one" in problem(send(school, content, encoding="base64"), 422)


def test_a_roster_with_one_wrong_row_enrols_nobody(school):
    assert "Row 3" in problem(send(school, "Name,Email\nNew One,\nNew Two,none\n"), 422)
    assert learners(school) == ["Learner 1"]
