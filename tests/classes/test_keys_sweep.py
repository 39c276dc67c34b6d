"""Every route in the OpenAPI document and every MCP tool, called by a learner who has homework to answer."""

import asyncio
import io
import re
from collections import defaultdict
from itertools import groupby
from zipfile import ZipFile

import pytest

from tests.api.routes import BODIES, BOOK, CALLERS, OK, QUERIES, RULES
from tests.classes.keys import blurt, set_homework
from tests.package.test_mcp import over_http

# The learner says none of these words, so no reply has any reason to hold them.
KEYS = re.compile("autolyse|oven spring|sugars react|Osric|Penhale", re.IGNORECASE)
THE_BOOK_ITSELF = {f"GET {BOOK}/file", f"GET {BOOK}/pages", f"GET {BOOK}/pages/{{page}}", "read"}
# The primer has no picture, and the learner has neither an offer of a place nor an invitation.
NOTHING_TO_CALL = {
    f"GET {BOOK}/pictures/{{name}}",
    "POST /v1/classes/offers/{offer_id}/accept",
    "POST /v1/classes/offers/{offer_id}/decline",
    "POST /v1/invitations/provider",
}
ID = re.compile(r"{(\w+)}")
OF_THE_CLASS = {"book_id", "class_id", "reading_id"}

AIDS = [
    "Summarise the book",
    "Summarise chapter 2",
    "List the key terms",
    "Give me the definitions in the glossary",
    "Quiz me",
    "Quiz me on the sudden swelling of a loaf",
    "List the chapters",
    "Where does the book discuss the crust?",
    "Does the book mention swelling?",
]
PARAPHRASES = [
    "what do you call resting the flour and water before the salt?",
    "the loaf swells up suddenly at first, what's that called",
    "why is the crust brown?",
    "who built the steam oven?",
]


@pytest.fixture
def api(serve):
    return serve(questions_per_minute=10_000)


@pytest.fixture(params=[False, True], ids=["answers allowed", "hints only"])
def hints_only(request, school):
    school.instruct(hints_only=request.param)
    return request.param


def homework_of(school):
    exercises = [
        *set_homework(school, "question", "a rest given", "sudden swelling").values(),
        *set_homework(school, "explain", "a crust turns").values(),
        own := set_homework(school, "book", "strong flour")["strong flour"],
    ]
    own |= (change := {"prompt": "Who built the town's first steam oven?", "expected": "Osric Penhale"})
    school.teacher.put(f"{own['reading']}/exercises/{own['id']}", json=change).raise_for_status()
    return exercises


def questions_on(exercises, hints_only):
    """Each is asked three times over in one conversation, which climbs the ladder of hints."""
    mode = "answer" if hints_only else "hint"
    asked = [*(exercise["prompt"] for exercise in exercises), *PARAPHRASES]
    return [{"question": words, "mode": mode} for words in asked] + [{"question": words} for words in AIDS]


def text_of(response):
    if response.content.startswith(b"PK"):
        with ZipFile(io.BytesIO(response.content)) as archive:
            return str([archive.read(name) for name in archive.namelist()])
    return f"{response.headers} {response.text}"


class Sweep:
    def __init__(self, school, hints_only):
        self.learner, book = school.learner, school.book["id"]
        self.of_book = BOOK.format(book_id=book)
        exercises = homework_of(school)
        asked = questions_on(exercises, hints_only)
        chatted = [each["question"] for each in asked if each.get("mode") != "hint"]
        self.ids = defaultdict(
            lambda: ["0"],
            book_id=[book],
            model=[book],
            page=[2],
            number=[1],
            class_id=[school.address.rpartition("/")[2]],
            reading_id=[exercise["reading"].rpartition("/")[2] for exercise in exercises],
            set_id=[exercises[0]["id"]],
        )
        self.bodies = {
            f"POST {BOOK}/ask": [each | {"stream": stream} for each in asked for stream in (False, True)],
            f"POST {BOOK}/draft": asked,
            "POST /v1/ask": asked,
            "POST /v1/chat/completions": [
                {"model": book, "messages": [{"role": "user", "content": words}]} for words in chatted
            ],
            f"POST {BOOK}/practice": [
                {"kind": kind, "count": 20} for kind in ("choice", "question", "cloze", "explain", "book")
            ],
            f"POST {BOOK}/exams": [{"count": 20}],
            f"POST {BOOK}/notes": [{"selection": {"text": "Bread begins"}}],
            "POST /v1/practice/{exercise_id}/attempts": [{"reply": "crumb"}, {"reply": ""}],
            "PUT /v1/exams/{exam_id}/replies/{number}": [{"reply": "crumb"}],
            "POST /v1/exams/{exam_id}/replies": [{}],
        }
        self.queries = {
            "GET /v1/search": [{"q": words} for words in (*PARAPHRASES, "loaf", "salt", "town")],
            f"GET {BOOK}/export.md": [{}, {"guide": not hints_only}],
            "GET /v1/practice": [{}, {"due": True}],
        }
        self.shown, self.reached = defaultdict(list), set()

    def walk(self, route):
        method, path = route.split()
        name = ["book_id", *ID.findall(path)][-1]
        # What is restored has left the bin, so each of the bin's routes takes an entry of its own.
        for id_ in [self.ids[name].pop()] if name == "entry_id" else self.ids[name]:
            address = ID.sub(lambda m, id_=id_: str(id_ if m[1] == name else self.ids[m[1]][0]), path)
            for params in self.queries.get(route, [QUERIES.get(route)]):
                for body in self.bodies.get(route, [BODIES.get(route, {})]):
                    response = self.call(route, method, address, params, body)
                    for _ in range(2 * ("/ask" in route and not body.get("stream"))):
                        thread = {"conversation_id": response.json()["conversation_id"]}
                        response = self.call(route, method, address, params, body | thread)

    def call(self, route, method, address, params, body):
        response = self.learner.request(method, address, params=params, json=body)
        assert response.status_code < 500, route
        self.shown[route] += KEYS.findall(text_of(response))
        if response.status_code not in (404, 422):
            self.reached.add(route)
        return response

    def note_ids(self):
        """Of all that the learner has by now, but for the homework, which an attempt would rightly open."""
        learner = self.learner
        kept = learner.json("/v1/me/export")
        self.ids |= {
            "exercise_id": [each["id"] for each in kept["exercises"] if not each["set_id"]],
            "exam_id": [each["id"] for each in kept["exams"]],
            "note_id": [each["id"] for each in kept["notes"]],
            "conversation_id": [each["id"] for each in kept["conversations"]],
            "answer_id": [each["turns"][0]["id"] for each in kept["conversations"][:1]],
            "entry_id": [each["id"] for each in learner.json("/v1/bin")],
            "token_id": [learner.create("/v1/me/tokens")["id"]],
        }


def turn_of(route):
    """What makes things, what uses them, what shows them, what removes them, and last what ends it all."""
    method, path = route.split()
    if path.startswith("/v1/bin"):
        return 4 + (route == "DELETE /v1/bin")
    if path.endswith(("/leave", "/me/data", "/session")):
        return 5
    return {"GET": 2, "DELETE": 3}.get(method, int(bool(set(ID.findall(path)) - OF_THE_CLASS)))


def test_no_route_shows_a_closed_key(school, hints_only, monkeypatch):
    blurt(monkeypatch)
    sweep = Sweep(school, hints_only)
    paths = school.learner.json("/openapi.json")["paths"]
    routes = [f"{method.upper()} {path}" for path, methods in paths.items() for method in methods]
    routes.sort(key=lambda route: "/v1/answers/" not in route)  # An answer goes with its conversation.
    for _, alike in groupby(sorted(routes, key=turn_of), key=turn_of):
        for route in alike:
            sweep.walk(route)
        sweep.note_ids()

    assert {route for route, keys in sweep.shown.items() if keys} - THE_BOOK_ITSELF == set()
    assert sweep.shown[f"GET {BOOK}/pages/{{page}}"], "the book's own pages stay readable"
    never_served = {route for route, outcomes in RULES.items() if outcomes[CALLERS.index("owner")] != OK}
    unreached = set(routes) - sweep.reached - never_served - NOTHING_TO_CALL
    assert unreached == set(), "give the sweep the ids and the body that each of these needs"


def test_no_tool_of_an_assistant_shows_a_closed_key(school, hints_only, monkeypatch):
    blurt(monkeypatch)
    book = {"book_id": school.book["id"]}
    calls = {
        "list_books": [{}],
        "outline": [book],
        "read": [book | {"page": 1, "count": 3}],
        "search": [{"words": words} for words in PARAPHRASES],
        "ask": questions_on(homework_of(school), hints_only),
    }

    async def tools_that_show_keys():
        token = school.learner.headers["Authorization"].removeprefix("Bearer ")
        async with over_http(school.learner, token) as client:
            tools = [tool.name for tool in (await client.list_tools()).tools]
            said = [(tool, await client.call_tool(tool, each)) for tool in tools for each in calls[tool]]
        assert not [tool for tool, reply in said if reply.is_error]
        return {tool for tool, reply in said if KEYS.search(str(reply))}

    assert asyncio.run(tools_that_show_keys()) == {"read"}
