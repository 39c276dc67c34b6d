"""What a route can ask for. Its permission is the type of its caller parameter."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from app.accounts.tables import Role, User
from app.errors import ForbiddenError, UnauthenticatedError
from app.services import Services


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


App = Annotated[Services, Depends(_services)]


def signed_in(
    app: App, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
) -> User:
    if bearer is None:
        raise UnauthenticatedError("A token is required. Send it as the header Authorization: Bearer TOKEN.")
    return app.core.accounts.authenticate(bearer.credentials)


Caller = Annotated[User, Depends(signed_in)]


async def _admin(user: Caller) -> User:
    if user.role != Role.ADMIN:
        raise ForbiddenError("Only an admin may do this, and the token is a learner's. Use an admin token.")
    return user


Admin = Annotated[User, Depends(_admin)]
