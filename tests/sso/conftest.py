import pytest

from tests.sso import stand_in
from tests.support import Api


@pytest.fixture
def school():
    with stand_in.started() as server:
        yield server


@pytest.fixture
def api(serve, school):
    return serve(**school.settings, oidc_teacher_group="staff")


@pytest.fixture
def browser(api):
    with Api(api.base_url, None) as browser:
        yield browser
