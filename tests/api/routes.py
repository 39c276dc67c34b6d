"""Every route, who may use it, and a request for each that succeeds."""

import json

from PIL import Image

from app.library.reading.pictures import save_picture
from tests import books

CALLERS = ("stranger", "other teacher", "other", "owner", "teacher")
"""The owner is a learner in the teacher's class, and the others are not. They call in this order."""

OK = "ok"
ANYONE, SIGNED_IN = (OK,) * 5, (401, OK, OK, OK, OK)
OWNER = (401, 404, 404, OK, 404)
ADMIN = (401, 403, 403, 403, 403)
ADMIN_OF_BOOK = (401, 404, 404, 403, 403)
ANY_TEACHER = (401, OK, 403, 403, OK)
MEMBER = (401, 404, 404, OK, OK)
TEACHER = (401, 404, 404, 403, OK)
NOT_SET_UP = (404,) * 5

BOOK = "/v1/books/{book_id}"
CLASS = "/v1/classes/{class_id}"
READING = f"{CLASS}/readings/{{reading_id}}"
QUESTION = {"question": books.question(1), "max_tokens": 2}
NOTE = {"selection": {"text": books.fact(1)}}
ROSTER = {"file": ("roster.csv", "Name\nnewcomer")}
CHAT = {"model": "Three Lighthouses", "messages": [{"role": "user", "content": "Why?"}], "max_tokens": 2}

# The book is the teacher's, and shared with the class. Routes that destroy something come last.
RULES = {
    "GET /": ANYONE,
    "GET /docs": ANYONE,
    "GET /openapi.json": ANYONE,
    "GET /healthz": ANYONE,
    "GET /readyz": ANYONE,
    "GET /metrics": ADMIN,
    "GET /v1/status": SIGNED_IN,
    "POST /v1/session": (401,) * 5,
    "GET /v1/session": (401,) * 5,
    "DELETE /v1/session": ANYONE,
    "POST /v1/invitations/preview": (404,) * 5,
    "POST /v1/invitations/accept": (404,) * 5,
    "POST /v1/invitations/provider": (404,) * 5,
    "GET /v1/sign-in/match": (401,) * 5,
    "POST /v1/sign-in/match": (403,) * 5,
    "POST /v1/classes/preview": (404,) * 5,
    "POST /v1/classes/sign-up": (404,) * 5,
    "POST /v1/classes/join": (401, 404, 404, 404, 404),
    "GET /v1/sign-in": ANYONE,
    "GET /v1/oidc/login": NOT_SET_UP,
    "GET /v1/oidc/callback": (401,) * 5,
    "GET /v1/lti/keys": ANYONE,
    "GET /v1/lti/login": NOT_SET_UP,
    "POST /v1/lti/login": NOT_SET_UP,
    "POST /v1/lti/launch": (401,) * 5,
    "GET /v1/lti/enter": (401,) * 5,
    "POST /v1/lti/enter": (403,) * 5,
    "GET /v1/books": SIGNED_IN,
    "POST /v1/books": ANY_TEACHER,
    f"GET {BOOK}": MEMBER,
    f"GET {BOOK}/outline": MEMBER,
    f"GET {BOOK}/file": MEMBER,
    f"GET {BOOK}/cover": MEMBER,
    f"GET {BOOK}/pictures/{{name}}": MEMBER,
    f"GET {BOOK}/pages": MEMBER,
    f"GET {BOOK}/pages/{{page}}": MEMBER,
    f"GET {BOOK}/pages/{{page}}/highlight": MEMBER,
    f"GET {BOOK}/matches": MEMBER,
    f"GET {BOOK}/pages/{{page}}/matches": MEMBER,
    f"POST {BOOK}/open": MEMBER,
    f"POST {BOOK}/ask": MEMBER,
    f"POST {BOOK}/draft": MEMBER,
    f"POST {BOOK}/practice": MEMBER,
    f"PUT {BOOK}/place": MEMBER,
    f"GET {BOOK}/guidance": MEMBER,
    f"GET {BOOK}/glossary": MEMBER,
    f"GET {BOOK}/guide": MEMBER,
    f"GET {BOOK}/mastery": MEMBER,
    f"PUT {BOOK}/plan": MEMBER,
    f"GET {BOOK}/plan": MEMBER,
    f"DELETE {BOOK}/plan": MEMBER,
    f"GET {BOOK}/notes": MEMBER,
    f"POST {BOOK}/notes": MEMBER,
    f"POST {BOOK}/exams": MEMBER,
    f"GET {BOOK}/export.md": MEMBER,
    f"GET {BOOK}/export.apkg": MEMBER,
    "POST /v1/ask": MEMBER,
    "GET /v1/search": SIGNED_IN,
    f"POST {BOOK}/retry": TEACHER,
    f"GET {BOOK}/losses": TEACHER,
    f"GET {BOOK}/route": ADMIN_OF_BOOK,
    f"GET {BOOK}/access": TEACHER,
    f"PUT {BOOK}/access": TEACHER,
    f"DELETE {BOOK}/cache": ADMIN_OF_BOOK,
    "GET /v1/models": SIGNED_IN,
    "GET /v1/models/{model}": MEMBER,
    "POST /v1/chat/completions": MEMBER,
    f"PATCH {BOOK}": TEACHER,
    "GET /v1/conversations": SIGNED_IN,
    "GET /v1/conversations/{conversation_id}": OWNER,
    "PUT /v1/answers/{answer_id}/rating": OWNER,
    "PUT /v1/answers/{answer_id}/feedback": OWNER,
    "GET /v1/me/feedback": SIGNED_IN,
    "GET /v1/feedback": ADMIN,
    "PATCH /v1/feedback/{answer_id}": ADMIN,
    "DELETE /v1/answers/{answer_id}/feedback": OWNER,
    "GET /v1/practice": SIGNED_IN,
    "POST /v1/practice/{exercise_id}/attempts": OWNER,
    "PUT /v1/practice/{exercise_id}/verdict": OWNER,
    "GET /v1/exams": SIGNED_IN,
    "GET /v1/exams/{exam_id}": OWNER,
    "PUT /v1/exams/{exam_id}/replies/{number}": OWNER,
    "POST /v1/exams/{exam_id}/replies": OWNER,
    "PUT /v1/exams/{exam_id}/questions/{number}/verdict": OWNER,
    "PATCH /v1/notes/{note_id}": OWNER,
    "GET /v1/classes": SIGNED_IN,
    "POST /v1/classes": ANY_TEACHER,
    f"GET {CLASS}": MEMBER,
    f"PATCH {CLASS}": TEACHER,
    f"POST {CLASS}/link": TEACHER,
    f"DELETE {CLASS}/link": TEACHER,
    f"GET {CLASS}/members": TEACHER,
    f"POST {CLASS}/roster": TEACHER,
    f"POST {CLASS}/roster/preview": TEACHER,
    f"GET {CLASS}/offers": TEACHER,
    f"POST {CLASS}/offers/{{offer_id}}/renew": TEACHER,
    f"DELETE {CLASS}/offers/{{offer_id}}": TEACHER,
    "GET /v1/classes/offers": SIGNED_IN,
    "POST /v1/classes/offers/{offer_id}/accept": OWNER,
    "POST /v1/classes/offers/{offer_id}/decline": OWNER,
    f"POST {CLASS}/teachers": TEACHER,
    f"POST {CLASS}/members/{{user_id}}/invitation": TEACHER,
    f"GET {CLASS}/books": MEMBER,
    f"PUT {CLASS}/books/{{book_id}}": TEACHER,
    f"GET {CLASS}/books/{{book_id}}/losses": TEACHER,
    f"GET {CLASS}/losses": TEACHER,
    f"GET {READING}/losses": TEACHER,
    f"GET {READING}/exercises/{{set_id}}/losses": TEACHER,
    f"GET {CLASS}/progress": TEACHER,
    f"GET {CLASS}/readings": MEMBER,
    f"POST {CLASS}/readings": TEACHER,
    f"GET {READING}": TEACHER,
    f"PATCH {READING}": TEACHER,
    f"GET {READING}/exercises": TEACHER,
    f"POST {READING}/exercises": TEACHER,
    f"PUT {READING}/exercises/{{set_id}}": TEACHER,
    f"PUT {READING}/done": MEMBER,
    f"POST {READING}/practice": MEMBER,
    "GET /v1/me/uploads": SIGNED_IN,
    "PUT /v1/me/password": SIGNED_IN,
    "GET /v1/me/tokens": SIGNED_IN,
    "POST /v1/me/tokens": SIGNED_IN,
    "GET /v1/me/export": SIGNED_IN,
    "GET /v1/me/places": SIGNED_IN,
    "GET /v1/users": ADMIN,
    "POST /v1/users": ADMIN,
    "PATCH /v1/users/{user_id}": ADMIN,
    "GET /v1/users/{user_id}/losses": ADMIN,
    "POST /v1/invitations": ADMIN,
    "POST /v1/users/{user_id}/invitation": ADMIN,
    "POST /v1/users/{user_id}/token": ADMIN,
    "DELETE /v1/users/{user_id}/credentials": ADMIN,
    "DELETE /v1/users/{user_id}": ADMIN,
    "GET /v1/telemetry/requests": ADMIN,
    "GET /v1/telemetry/requests.csv": ADMIN,
    "GET /v1/telemetry/requests/{answer_id}": ADMIN,
    "GET /v1/telemetry/summary": ADMIN,
    "GET /v1/telemetry/unanswered": ADMIN,
    "GET /v1/telemetry/titles": ADMIN,
    "GET /v1/telemetry/models": ADMIN,
    "GET /v1/telemetry/cache": ADMIN,
    "GET /v1/calibration": SIGNED_IN,
    "POST /v1/calibration": ADMIN,
    "POST /v1/calibration/run": ADMIN,
    "GET /v1/calibration/run": ADMIN,
    "DELETE /v1/calibration/run": ADMIN,
    "GET /v1/adapters": ADMIN,
    "DELETE /v1/me/tokens/{token_id}": OWNER,
    "DELETE /v1/practice/{exercise_id}": OWNER,
    "DELETE /v1/conversations/{conversation_id}": OWNER,
    "DELETE /v1/notes/{note_id}": OWNER,
    "GET /v1/bin": SIGNED_IN,
    "POST /v1/bin/{entry_id}/restore": OWNER,
    "DELETE /v1/bin/{entry_id}": OWNER,
    "DELETE /v1/bin": SIGNED_IN,
    "DELETE /v1/me/data": SIGNED_IN,
    f"DELETE {READING}/exercises/{{set_id}}": TEACHER,
    f"DELETE {READING}": TEACHER,
    f"DELETE {CLASS}/members/{{user_id}}": TEACHER,
    f"DELETE {CLASS}/books/{{book_id}}": TEACHER,
    f"POST {CLASS}/leave": (401, 404, 404, OK, 409),
    f"DELETE {CLASS}": TEACHER,
    f"DELETE {BOOK}": (401, 404, 404, 404, OK),
}
BODIES = {
    "POST /v1/session": {"name": "owner", "password": "a wrong guess"},
    "POST /v1/invitations/preview": {"code": "a guess"},
    "POST /v1/invitations/provider": {"code": "a guess"},
    "PUT /v1/exams/{exam_id}/replies/{number}": {"reply": ""},
    "POST /v1/invitations/accept": {"code": "a guess", "password": "long enough"},
    f"POST {BOOK}/ask": QUESTION,
    f"POST {BOOK}/draft": QUESTION,
    f"PUT {BOOK}/place": {"page": 2},
    f"PUT {BOOK}/plan": {"exam_on": "2999-01-01"},
    f"PATCH {BOOK}": {"title": "Renamed"},
    f"PUT {BOOK}/access": {"restricted": True},
    "POST /v1/chat/completions": CHAT,
    "PUT /v1/answers/{answer_id}/rating": {"rating": "down"},
    "POST /v1/practice/{exercise_id}/attempts": {"reply": "a guess"},
    "PUT /v1/me/password": {"new": "long enough"},
    "POST /v1/classes/preview": {"code": "a guess"},
    "POST /v1/classes/join": {"code": "a guess"},
    "POST /v1/classes/sign-up": {"code": "a guess", "name": "new", "password": "long enough"},
    f"POST {BOOK}/notes": NOTE,
    "POST /v1/ask": QUESTION | {"books": ["<book_id>"]},
    "PUT /v1/practice/{exercise_id}/verdict": {"verdict": "right"},
    "POST /v1/exams/{exam_id}/replies": {"replies": [""]},
    "PUT /v1/exams/{exam_id}/questions/{number}/verdict": {"verdict": "right"},
    "POST /v1/classes": {"name": "Another"},
    f"PATCH {CLASS}": {"name": "Renamed"},
    f"POST {CLASS}/teachers": {"name": "teacher"},
    f"POST {CLASS}/readings": {"book_id": "<book_id>"},
    f"PUT {READING}/exercises/{{set_id}}": {"prompt": "How tall?", "expected": "21"},
    f"PUT {READING}/done": {"done": True},
}
FILES = {
    "POST /v1/books": {"file": ("tract.txt", "A short tract.")},
    f"POST {CLASS}/roster": ROSTER,
    f"POST {CLASS}/roster/preview": ROSTER,
}
# These use up what they name, so each has one of its own.
OWN_IDS = {
    "POST /v1/classes/offers/{offer_id}/accept": {"offer_id": "accepted_id"},
    "POST /v1/classes/offers/{offer_id}/decline": {"offer_id": "declined_id"},
    f"POST {CLASS}/leave": {"class_id": "left_id"},
    "DELETE /v1/bin/{entry_id}": {"entry_id": "purged_id"},
}
QUERIES = {
    f"GET {BOOK}/pages/{{page}}/highlight": {"start": 0, "end": 5},
    "GET /v1/search": {"q": "lighthouse"},
    f"GET {BOOK}/matches": {"q": "lighthouse"},
    f"GET {BOOK}/pages/{{page}}/matches": {"q": "lighthouse"},
}


def things_of(owner, teacher, api):
    """Give the teacher a class and a book, and the owner one of everything. Returns their ids."""
    book, created = teacher.add(books.SMALL), teacher.create("/v1/classes", name="Year 9")
    of_book, of_class = BOOK.format(book_id=book["id"]), CLASS.format(class_id=created["id"])
    owner.create("/v1/classes/join", code=created["join_link"].rpartition("/")[2])
    teacher.put(f"{of_class}/books/{book['id']}", json={})
    reading_id = teacher.create(f"{of_class}/readings", book_id=book["id"])["id"]
    teacher.patch(f"{of_class}/readings/{reading_id}", json={"published": True})
    answer = owner.ask(book, books.question(1))

    def offered(name, to):
        """The id of an offer of a place in that class."""
        class_id = teacher.create("/v1/classes", name=name)["id"] if name else created["id"]
        roster = {"file": ("roster.csv", f"Name\n{to}")}
        return teacher.post(f"/v1/classes/{class_id}/roster", files=roster).json()[0]["id"]

    def binned(text):
        note_id = owner.create(f"{of_book}/notes", **NOTE, text=text)["id"]
        owner.delete(f"/v1/notes/{note_id}").raise_for_status()
        return note_id

    left = teacher.create("/v1/classes", name="Year 8")
    owner.create("/v1/classes/join", code=left["join_link"].rpartition("/")[2])
    return {
        "left_id": left["id"],
        "offer_id": offered(None, api.create("/v1/users", name="outsider")["name"]),
        "accepted_id": offered("Year 10", "owner"),
        "declined_id": offered("Year 11", "owner"),
        "entry_id": binned("to restore"),
        "purged_id": binned("to purge"),
        "number": 1,
        "book_id": book["id"],
        "model": book["id"],
        "page": 1,
        "name": save_picture(Image.new("L", (80, 60)), api.services.core.store.workspace(book["id"])),
        "class_id": created["id"],
        "user_id": teacher.post(f"{of_class}/roster", files=ROSTER).json()[0]["id"],
        "reading_id": reading_id,
        "set_id": teacher.create(f"{of_class}/readings/{reading_id}/exercises", count=1, kind="cloze")[0][
            "id"
        ],
        "answer_id": answer["id"],
        "conversation_id": answer["conversation_id"],
        "token_id": owner.create("/v1/me/tokens")["id"],
        "exercise_id": owner.create(f"{of_book}/practice", count=1)["exercises"][0]["id"],
        "exam_id": owner.create(f"{of_book}/exams", count=1)["id"],
        "note_id": owner.create(f"{of_book}/notes", **NOTE)["id"],
    }


def call(client, route, ids, **options):
    method, path = route.split()
    ids = ids | {name: ids[own] for name, own in OWN_IDS.get(route, {}).items()}
    body = json.loads(json.dumps(BODIES.get(route, {})).replace("<book_id>", ids["book_id"]))
    sent = {"files": FILES[route]} if route in FILES else {"json": body}
    return client.request(method, path.format(**ids), params=QUERIES.get(route), **sent, **options)
