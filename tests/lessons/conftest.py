from tests.classes.conftest import school  # noqa: F401
