"""Forms that carry a file.

Declared form parameters are read before the caller is checked, so anyone could fill the disk. These routes
read their forms themselves, and describe them here.
"""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.datastructures import FormData, UploadFile

from app.errors import InvalidInputError

_Model = TypeVar("_Model", bound=BaseModel)


def form_of(**fields: dict[str, str]) -> dict[str, Any]:
    """For `openapi_extra`: a form with a `file` and these fields."""
    file = {"type": "string", "contentMediaType": "application/octet-stream"}
    schema = {"type": "object", "required": ["file"], "properties": {"file": file, **fields}}
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}}


def file_in(form: FormData) -> UploadFile:
    if not isinstance(file := form.get("file"), UploadFile):
        raise InvalidInputError("The file is missing. Send it as the multipart form field `file`.")
    return file


def text_in(form: FormData, name: str) -> str | None:
    value = form.get(name)
    return value if isinstance(value, str) else None


def checked(model: type[_Model], fields: Mapping[str, object]) -> _Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise InvalidInputError(f"The form's `{place}` is wrong: {fault['msg']}.") from error
