from fastapi import APIRouter

from app.api.dependencies import Admin, App
from models.refrag.card import AdapterCard

router = APIRouter(prefix="/adapters", tags=["adapters"])


@router.get("")
def list_adapters(app: App, _: Admin) -> list[AdapterCard]:
    """The cards of the REFRAG adapters that this server can use, smallest k first."""
    return [adapter.card for adapter in app.core.recipes.adapters]
