"""Every route, as a stranger, as a class's learner and teacher, and as a learner and a teacher outside it."""

from contextlib import ExitStack

from fastapi.routing import iter_route_contexts

from app.api.application import create_app
from tests.api.routes import CALLERS, OK, RULES, call, things_of
from tests.support import Api


def test_each_route_admits_just_whom_it_should(api):
    with ExitStack() as stack:
        roles = {name: "teacher" if "teacher" in name else "learner" for name in CALLERS[1:]}
        clients = {name: stack.enter_context(api.learner(name, role)) for name, role in roles.items()}
        clients["stranger"] = stack.enter_context(Api(api.base_url, None))
        ids = things_of(clients["owner"], clients["teacher"], api)
        private = [id_ for name, id_ in ids.items() if name != "page"]

        def outcome(caller, route):
            response = call(clients[caller], route, ids)
            if caller not in ("owner", "teacher") and response.is_success:
                assert not [id_ for id_ in private if id_ in response.text], route
            return OK if response.is_success else response.status_code

        found = {route: tuple(outcome(caller, route) for caller in CALLERS) for route in RULES}
    assert found == RULES

    routes = iter_route_contexts(create_app(api.services).routes)
    served = {
        f"{method} {route.path}" for route in routes for method in route.methods or [] if method != "HEAD"
    }
    assert served == set(RULES), "say in RULES who may use each new route"
