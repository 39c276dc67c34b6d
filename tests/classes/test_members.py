from tests.conftest import both_databases
from tests.support import Api, problem

PASSWORD = "three blue herons"


def code_in(link):
    return link.rpartition("/")[2]


def import_roster(school, text, teacher=None, address=None):
    return (teacher or school.teacher).post(
        f"{address or school.address}/roster", files={"file": ("9a.csv", text)}
    )


@both_databases
def test_a_roster_makes_accounts_and_gives_away_none_that_exists(school):
    text = "Name,Email\nlearner 1,\nSam Lee,a@s.example\nSam Lee,b@s.example\n"
    known, first, second = import_roster(school, text).json()
    assert (known["name"], known["link"]) == ("Learner 1", None)
    assert (first["name"], second["name"]) == ("Sam Lee", "Sam Lee 2")
    again = import_roster(school, text).json()
    assert [(each["id"], each["link"]) for each in again] == [
        (each["id"], None) for each in (known, first, second)
    ]

    def invite(user, teacher=school.teacher, address=school.address):
        return teacher.post(f"{address}/members/{user['id']}/invitation")

    with Api(school.admin.base_url, None) as browser:
        browser.create("/v1/invitations/accept", code=code_in(first["link"]), password=PASSWORD)
    assert [invite(user).status_code for user in (known, first, second)] == [403, 403, 201]
    with school.admin.learner("Teacher 2", role="teacher") as other:
        theirs = f"/v1/classes/{other.create('/v1/classes', name='Other')['id']}"
        assert [each["link"] for each in import_roster(school, text, other, theirs).json()] == [None] * 3
        problem(invite(second, other, theirs), 404)


def test_adding_a_teacher_tells_nothing_of_another_class_s_learner(school):
    _, learner = school.teacher.json(f"{school.address}/members")
    with school.admin.learner("Teacher 2", role="teacher") as other:
        theirs = f"/v1/classes/{other.create('/v1/classes', name='Other')['id']}"
        refusals = {
            problem(other.post(f"{theirs}/teachers", json={"name": name}), 404).replace(name, "")
            for name in (learner["id"], "learner 1", "Nobody")
        }
        assert len(refusals) == 1

        assert "needs a teacher" in problem(other.post(f"{theirs}/leave"), 409)
        other.post(f"{theirs}/teachers", json={"name": "teacher 1"}).raise_for_status()
        assert other.json(theirs)["teachers"] == ["Teacher 1", "Teacher 2"]
        school.teacher.post(f"{theirs}/leave").raise_for_status()
        assert (other.json(theirs)["teachers"], other.json(f"{theirs}/offers")) == (["Teacher 2"], [])


def test_a_link_signs_a_newcomer_up_until_it_is_replaced_or_closed(school):
    code = code_in(school.teacher.json(school.address)["join_link"])
    assert school.learner.json(school.address)["join_link"] is None
    with Api(school.admin.base_url, None) as browser:
        preview = browser.create("/v1/classes/preview", code=code)
        assert (preview["name"], preview["teachers"]) == ("Year 9", ["Teacher 1"])
        assert "never see your questions" in preview["teachers_see"]
        taken = {"code": code, "name": "LEARNER 1", "password": PASSWORD}
        assert "already exists" in problem(browser.post("/v1/classes/sign-up", json=taken), 409)
        assert (
            browser.create("/v1/classes/sign-up", **taken | {"name": "Learner 2"})["user"]["role"]
            == "learner"
        )
        assert [book["id"] for book in browser.json("/v1/books")] == [school.book["id"]]

        renewed = code_in(school.teacher.create(f"{school.address}/link")["join_link"])
        problem(browser.post("/v1/classes/preview", json={"code": code}), 404)
        school.teacher.delete(f"{school.address}/link")
        problem(school.learner.post("/v1/classes/join", json={"code": renewed}), 404)


def test_signing_up_can_be_switched_off(serve):
    api = serve(sign_up="off")
    code = code_in(api.create("/v1/classes", name="Year 9")["join_link"])
    assert not api.create("/v1/classes/preview", code=code)["may_sign_up"]
    problem(api.post("/v1/classes/sign-up", json={"code": code, "name": "New", "password": PASSWORD}), 403)


def test_leaving_a_class_or_losing_the_role_ends_what_came_with_it(school):
    teacher, learner = school.teacher.json(f"{school.address}/members")
    assert "needs a teacher" in problem(
        school.teacher.delete(f"{school.address}/members/{teacher['id']}"), 409
    )
    assert "is a learner" in problem(
        school.teacher.post(f"{school.address}/teachers", json={"name": "Learner 1"}), 409
    )
    school.teacher.delete(f"{school.address}/members/{learner['id']}")
    assert (school.learner.json("/v1/books"), school.learner.json("/v1/classes")) == ([], [])

    school.admin.patch(f"/v1/users/{teacher['id']}", json={"role": "learner"})
    problem(school.teacher.get(f"{school.address}/progress"), 403)


def test_a_teacher_cannot_widen_the_audience_of_a_book_that_is_not_theirs(school, small):
    members = school.teacher.json(f"{school.address}/members")
    address, access = f"{school.address}/books/{small['id']}", f"/v1/books/{small['id']}/access"
    only_the_teacher = {"restricted": True, "user_ids": [members[0]["id"]]}
    school.admin.put(access, json=only_the_teacher)
    assert "restricted" in problem(school.teacher.put(address, json={}), 403)

    school.admin.put(access, json={"restricted": False})
    school.teacher.put(address, json={}).raise_for_status()
    school.admin.put(access, json=only_the_teacher)
    problem(school.learner.get(f"/v1/books/{small['id']}"), 404)
    assert len(school.learner.json(f"{school.address}/books")) == 1

    school.admin.put(address, json={}).raise_for_status()
    assert school.learner.get(f"/v1/books/{small['id']}").is_success


def test_a_roster_s_account_that_is_used_by_token_gets_no_new_link(school):
    (made,) = school.teacher.post(
        f"{school.address}/roster", files={"file": ("9a.csv", "Name\nBo Wu")}
    ).json()
    school.admin.create(f"/v1/users/{made['id']}/token")
    problem(school.teacher.post(f"{school.address}/members/{made['id']}/invitation"), 403)
