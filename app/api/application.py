"""The ASGI application."""

from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI
from fastapi.middleware.cors import CORSMiddleware

from app.api import problems
from app.api.dependencies import signed_in
from app.api.examples import with_examples
from app.api.middleware import BodyLimit, RequestContext
from app.api.routes import (
    adapters,
    books,
    calibration,
    chat,
    classes,
    conversations,
    curation,
    exams,
    feedback,
    health,
    me,
    plans,
    practice,
    progress,
    readings,
    recycle_bin,
    search,
    sessions,
    shelf,
    single_sign_on,
    study,
    telemetry,
    tutor,
    users,
)
from app.assembly.basics import Basics
from app.web import serving

_PROBLEM_RESPONSES: dict[int | str, dict[str, Any]] = {
    "4XX": {
        "description": "`detail` names the cause and the cure.",
        "content": {problems.MEDIA_TYPE: {"schema": problems.Problem.model_json_schema()}},
    }
}


def create_app(services: Basics) -> FastAPI:
    """`app.state.services` may be replaced while it serves."""
    # The stock documentation pages load their scripts from a CDN.
    app = FastAPI(
        title="Bookwarm",
        version=version("bookwarm"),
        docs_url=None,
        redoc_url=None,
        # The framework's own logs would hold what a request that failed validation said.
        telemetry={
            "tracer_provider": services.tracing,
            "logs": False,
            "metrics": False,
            "operation_spans": False,
        },
    )
    app.state.services = services
    problems.install(app)
    app.add_middleware(BodyLimit, settings=services.core.settings)
    app.add_middleware(RequestContext)
    if origins := services.core.settings.cors_origins:
        # Never with credentials: another site brings a token, and cannot borrow a learner's cookie.
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins.split(","),
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["Link", "Retry-After", "X-Request-ID"],
        )
    app.include_router(health.router)
    for router in (sessions.router, single_sign_on.router, single_sign_on.steps):
        app.include_router(router, prefix="/v1", responses=_PROBLEM_RESPONSES)
    for routes in (
        books,
        curation,
        tutor,
        conversations,
        feedback,
        practice,
        exams,
        study,
        plans,
        shelf,
        search,
        classes,
        readings,
        progress,
        recycle_bin,
        chat,
        me,
        users,
        telemetry,
        calibration,
        adapters,
    ):
        app.include_router(
            routes.router, prefix="/v1", dependencies=[Depends(signed_in)], responses=_PROBLEM_RESPONSES
        )
    serving.install(app)
    describe = app.openapi
    app.openapi = lambda: with_examples(describe())  # type: ignore[method-assign]
    return app
