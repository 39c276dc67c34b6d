"""Every route, who may use it, and a request for each that succeeds."""

from PIL import Image

from app.library.reading.pictures import save_picture
from tests import books

OK = "ok"
ANYONE, SIGNED_IN = (OK, OK, OK), (401, OK, OK)
OWNER = (401, OK, 404)
ADMIN = (401, 403, 403)
ADMIN_OF_BOOK = (401, 403, 404)

BOOK = "/v1/books/{book_id}"
QUESTION = {"question": books.question(1), "max_tokens": 2}
CHAT = {"model": "Three Lighthouses", "messages": [{"role": "user", "content": "Why?"}], "max_tokens": 2}

# The book is restricted to the owner. Routes that destroy something come last.
RULES = {
    "GET /": ANYONE,
    "GET /docs": ANYONE,
    "GET /openapi.json": ANYONE,
    "GET /healthz": ANYONE,
    "GET /readyz": ANYONE,
    "GET /metrics": ANYONE,
    "POST /v1/session": (401, 401, 401),
    "GET /v1/session": (401, 401, 401),
    "DELETE /v1/session": ANYONE,
    "POST /v1/invitations/preview": (404, 404, 404),
    "POST /v1/invitations/accept": (404, 404, 404),
    "GET /v1/books": SIGNED_IN,
    "POST /v1/books": ADMIN,
    f"GET {BOOK}": OWNER,
    f"GET {BOOK}/outline": OWNER,
    f"GET {BOOK}/file": OWNER,
    f"GET {BOOK}/cover": OWNER,
    f"GET {BOOK}/pictures/{{name}}": OWNER,
    f"GET {BOOK}/pages": OWNER,
    f"GET {BOOK}/pages/{{page}}": OWNER,
    f"GET {BOOK}/pages/{{page}}/highlight": OWNER,
    f"POST {BOOK}/open": OWNER,
    f"POST {BOOK}/ask": OWNER,
    f"POST {BOOK}/draft": OWNER,
    f"POST {BOOK}/practice": OWNER,
    f"PUT {BOOK}/place": OWNER,
    f"PATCH {BOOK}": ADMIN_OF_BOOK,
    f"POST {BOOK}/retry": ADMIN_OF_BOOK,
    f"GET {BOOK}/route": ADMIN_OF_BOOK,
    f"GET {BOOK}/access": ADMIN_OF_BOOK,
    f"PUT {BOOK}/access": ADMIN_OF_BOOK,
    f"DELETE {BOOK}/cache": ADMIN_OF_BOOK,
    f"DELETE {BOOK}": ADMIN_OF_BOOK,
    "GET /v1/models": SIGNED_IN,
    "GET /v1/models/{model}": OWNER,
    "POST /v1/chat/completions": OWNER,
    "GET /v1/conversations": SIGNED_IN,
    "GET /v1/conversations/{conversation_id}": OWNER,
    "PUT /v1/answers/{answer_id}/rating": OWNER,
    "GET /v1/practice": SIGNED_IN,
    "POST /v1/practice/{exercise_id}/attempts": OWNER,
    "PUT /v1/me/password": SIGNED_IN,
    "GET /v1/me/tokens": SIGNED_IN,
    "POST /v1/me/tokens": SIGNED_IN,
    "GET /v1/me/export": SIGNED_IN,
    "GET /v1/me/places": SIGNED_IN,
    "GET /v1/users": ADMIN,
    "POST /v1/users": ADMIN,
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
    "GET /v1/telemetry/cache": ADMIN,
    "GET /v1/calibration": SIGNED_IN,
    "POST /v1/calibration": ADMIN,
    "GET /v1/adapters": ADMIN,
    "DELETE /v1/me/tokens/{token_id}": OWNER,
    "DELETE /v1/practice/{exercise_id}": OWNER,
    "DELETE /v1/conversations/{conversation_id}": OWNER,
    "DELETE /v1/me/data": SIGNED_IN,
}
BODIES = {
    "POST /v1/session": {"name": "owner", "password": "a wrong guess"},
    "POST /v1/invitations/preview": {"code": "a guess"},
    "POST /v1/invitations/accept": {"code": "a guess", "password": "long enough"},
    f"POST {BOOK}/ask": QUESTION,
    f"POST {BOOK}/draft": QUESTION,
    f"PUT {BOOK}/place": {"page": 2},
    f"PATCH {BOOK}": {"title": "Renamed"},
    f"PUT {BOOK}/access": {"restricted": True},
    "POST /v1/chat/completions": CHAT,
    "PUT /v1/answers/{answer_id}/rating": {"rating": "up"},
    "POST /v1/practice/{exercise_id}/attempts": {"reply": "a guess"},
    "PUT /v1/me/password": {"new": "long enough"},
}


def things_of(owner, api, book):
    """Give the learner named "owner" one of everything, and return the ids that routes take."""
    user_id = next(user["id"] for user in api.json("/v1/users") if user["name"] == "owner")
    api.put(f"/v1/books/{book['id']}/access", json={"restricted": True, "user_ids": [user_id]})
    answer = owner.ask(book, books.question(1))
    return {
        "book_id": book["id"],
        "model": book["id"],
        "page": 1,
        "name": save_picture(Image.new("L", (80, 60)), api.services.core.store.workspace(book["id"])),
        "user_id": user_id,
        "answer_id": answer["id"],
        "conversation_id": answer["conversation_id"],
        "token_id": owner.post("/v1/me/tokens", json={}).json()["id"],
        "exercise_id": owner.post(f"/v1/books/{book['id']}/practice").json()["exercises"][0]["id"],
    }


def call(client, route, ids, **options):
    method, path = route.split()
    url = path.format(**ids) + "?start=0&end=5" * path.endswith("highlight")
    return client.request(method, url, json=BODIES.get(route, {}), **options)
