"""Every route, as a stranger, as a class's learner and teacher, and as a learner and a teacher outside it."""

from contextlib import ExitStack

from fastapi.routing import iter_route_contexts

from app.api.application import create_app
from tests.api.routes import CALLERS, OK, RULES, call, things_of
from tests.support import Api, problem


def test_each_route_admits_just_whom_it_should(api):
    with ExitStack() as stack:
        roles = {name: "teacher" if "teacher" in name else "learner" for name in CALLERS[1:]}
        clients = {name: stack.enter_context(api.learner(name, role)) for name, role in roles.items()}
        clients["stranger"] = stack.enter_context(Api(api.base_url, None))
        ids = things_of(clients["owner"], clients["teacher"], api)
        private = [id_ for name, id_ in ids.items() if name not in ("page", "number")]

        def outcome(caller, route):
            response = call(clients[caller], route, ids)
            if caller not in ("owner", "teacher") and response.is_success:
                assert not [id_ for id_ in private if id_ in response.text], route
            return OK if response.is_success else response.status_code

        found = {route: tuple(outcome(caller, route) for caller in CALLERS) for route in RULES}
    assert found == RULES

    routes = iter_route_contexts(create_app(api.services).routes)
    served = {
        f"{method} {route.path_format}"
        for route in routes
        for method in route.methods or []
        if method != "HEAD"
    }
    assert served == set(RULES), "say in RULES who may use each new route"


def test_no_route_tells_a_hidden_book_from_a_missing_one(api):
    with api.learner("owner") as owner, api.learner("teacher", "teacher") as teacher:
        ids = things_of(owner, teacher, api)
    missing = "0" * len(ids["book_id"])
    for role in ("learner", "teacher"):
        with api.learner(f"other {role}", role) as other:
            for route in (route for route in RULES if "{book_id}" in route):
                hidden, absent = (
                    call(other, route, ids | {"book_id": id_}) for id_ in (ids["book_id"], missing)
                )
                assert problem(hidden, 404).replace(ids["book_id"], missing) == problem(absent, 404), route
