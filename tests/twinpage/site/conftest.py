import pytest

from support.site import DESKTOP, PHONE, Reader, device, launched


@pytest.fixture(scope="module")
def browser(chromium):
    with launched(chromium) as browser:
        yield browser


@pytest.fixture(params=[DESKTOP, PHONE])
def reader(request, browser, top):
    """Every test also shows that no request left the site or failed, and that no script threw."""
    with browser.new_context(**device(request.param)) as context:
        reader = Reader(context, top)
        yield reader
        assert reader.trouble == []
