from http import HTTPStatus

from fastapi import APIRouter

from app.accounts.schemas import InvitationView, NewUser, UserChange, UserView, UserWithToken
from app.accounts.tables import User
from app.api.dependencies import Admin, App
from app.privacy.removal import Departure

router = APIRouter(tags=["users"])


@router.post("/users", status_code=HTTPStatus.CREATED)
def create_user(app: App, _: Admin, new: NewUser) -> UserWithToken:
    """Add a learner, a teacher or an admin, and issue a token."""
    return _with_token(*app.core.accounts.create(new.name, new.role))


@router.post("/invitations", status_code=HTTPStatus.CREATED)
def invite_user(app: App, _: Admin, new: NewUser) -> InvitationView:
    """Add someone, and make the link at which they choose a password."""
    return InvitationView.model_validate(app.core.sign_in.invite(app.core.accounts.add(new.name, new.role)))


@router.get("/users")
def list_users(app: App, _: Admin) -> list[UserView]:
    """By name."""
    return [UserView.model_validate(user) for user in app.core.accounts.users()]


@router.patch("/users/{user_id}")
def change_role(app: App, _: Admin, user_id: str, change: UserChange) -> UserView:
    """Rename someone, or make them a learner, a teacher or an admin. It holds from their next request."""
    user = app.core.accounts.find(user_id)
    if change.name is not None:
        user = app.core.accounts.rename(user.id, change.name)
    if change.role:
        user = app.core.accounts.set_role(user.id, change.role)
    return UserView.model_validate(user)


@router.post("/users/{user_id}/invitation", status_code=HTTPStatus.CREATED)
def invite_again(app: App, _: Admin, user_id: str) -> InvitationView:
    """Make a new link, as for a lost password."""
    return InvitationView.model_validate(app.core.sign_in.invite(app.core.accounts.find(user_id)))


@router.post("/users/{user_id}/token")
def replace_token(app: App, _: Admin, user_id: str) -> UserWithToken:
    """Revoke a user's API tokens and issue a new one."""
    return _with_token(*app.core.accounts.replace_token(user_id))


@router.delete("/users/{user_id}/credentials", status_code=HTTPStatus.NO_CONTENT)
def revoke_credentials(app: App, _: Admin, user_id: str) -> None:
    """Sign a user out everywhere, and revoke their tokens. The password and any invitation stay."""
    app.core.accounts.sign_out_everywhere(user_id)


@router.delete("/users/{user_id}", status_code=HTTPStatus.NO_CONTENT)
def delete_user(app: App, _: Admin, user_id: str) -> None:
    """Remove a user for good, with all that is theirs alone."""
    app.core.removal.remove(app.core.accounts.find(user_id))


@router.get("/users/{user_id}/losses")
def get_user_losses(app: App, _: Admin, user_id: str) -> Departure:
    """What would become of a user's books and classes."""
    return app.core.removal.preview(app.core.accounts.find(user_id))


def _with_token(user: User, token: str) -> UserWithToken:
    return UserWithToken(**dict(UserView.model_validate(user)), token=token)
