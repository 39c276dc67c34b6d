from http import HTTPStatus

from fastapi import APIRouter

from app.accounts.tables import User
from app.api.dependencies import Admin, App
from app.api.schemas import NewUser, UserView, UserWithToken

router = APIRouter(prefix="/users", tags=["users"])


@router.post("", status_code=HTTPStatus.CREATED)
def create_user(app: App, _: Admin, new: NewUser) -> UserWithToken:
    """Add a learner or an admin, and issue a token."""
    return _with_token(*app.core.accounts.create(new.name, new.role))


@router.get("")
def list_users(app: App, _: Admin) -> list[UserView]:
    """By name."""
    return [UserView.model_validate(user) for user in app.core.accounts.users()]


@router.post("/{user_id}/token")
def replace_token(app: App, _: Admin, user_id: str) -> UserWithToken:
    """Revoke a user's token and issue a new one."""
    return _with_token(*app.core.accounts.replace_token(user_id))


@router.delete("/{user_id}", status_code=HTTPStatus.NO_CONTENT)
def delete_user(app: App, _: Admin, user_id: str) -> None:
    """Remove a user with their tokens and conversations."""
    app.core.accounts.remove(user_id)


def _with_token(user: User, token: str) -> UserWithToken:
    return UserWithToken(**user.model_dump(), token=token)
