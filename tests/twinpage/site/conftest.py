import pytest

from support.site import launched


@pytest.fixture(scope="module")
def browser(chromium):
    with launched(chromium) as browser:
        yield browser
