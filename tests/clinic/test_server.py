"""Starting the server that the practice and review pages share."""

import os
import sys

import pytest

from stress.clinic.server import listen
from stress.errors import LexstressError
from tests.waiting import wait_until


def test_a_port_in_use_points_to_the_other_terminal():
    with listen(0) as taken, pytest.raises(LexstressError, match="in another terminal"):
        listen(taken.getsockname()[1])


def test_the_page_is_served_to_a_browser_whose_command_waits_for_it(start, tmp_path):
    browser, page = tmp_path / "browser.py", tmp_path / "page.html"
    browser.write_text(
        "import sys, urllib.request\nurllib.request.urlretrieve(sys.argv[1], sys.argv[2])\n"
    )
    environment = os.environ | {"BROWSER": f"{sys.executable} {browser} %s {page}", "no_proxy": "*"}
    start("review", tmp_path / "new", "--port", 0, env=environment)
    wait_until(lambda: page.exists() and b"Score a visit" in page.read_bytes())
