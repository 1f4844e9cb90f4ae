"""Real browsers for tests of the pages. A conftest.py imports these fixtures.

Playwright drives Chromium. It cannot drive a stock Firefox or WebKit, so Selenium drives those.
They play and record through a private PulseAudio server, as they would through a sound card.
"""

import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.waiting import PATIENCE_SECONDS, wait_until

__all__ = ["open_page", "sound_card", "webdriver_page"]

# Tests kill their servers on purpose: before a request, after it, or in the middle of the answer.
_SERVER_STOPPED = ("ERR_CONNECTION_", "ERR_EMPTY_RESPONSE", "ERR_CONTENT_LENGTH_MISMATCH")
_CHROMIUM_OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,  # It must not call its makers.
    "network.proxy.type": 0,
    "media.navigator.permission.disabled": True,
    "dom.ipc.processPrelaunch.enabled": False,
}


@pytest.fixture
def open_page():
    """`open_page(address)` returns a Playwright page in headless Chromium.

    `microphone` is a WAV file, which plays whenever the page opens the microphone. `script` runs
    before the page's own. An error in the page, or a request for another site, fails the test.
    """
    chromium = _program("chromium", "chromium-browser")
    from playwright.sync_api import sync_playwright

    problems = []

    def check_request(request):
        if not request.url.startswith(("file:", "data:", "blob:", "http://127.0.0.1:")):
            problems.append(request.url)

    def check_message(message):
        if message.type == "error" and not any(code in message.text for code in _SERVER_STOPPED):
            problems.append(message.text)

    with sync_playwright() as playwright:

        def open_page(address, microphone=None, size=(1366, 768), script=None):
            fake = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
            fake = [*fake, f"--use-file-for-fake-audio-capture={microphone}%noloop"]
            flags = _CHROMIUM_OFFLINE + (fake if microphone else [])
            browser = playwright.chromium.launch(executable_path=chromium, args=flags)
            page = browser.new_page(viewport={"width": size[0], "height": size[1]})
            page.set_default_timeout(1000 * PATIENCE_SECONDS)
            page.on("pageerror", problems.append)
            page.on("console", check_message)
            page.on("request", check_request)
            if script:
                page.add_init_script(script)
            page.goto(address)
            return page

        yield open_page
    assert not problems, problems


class SoundCard:
    """Speakers that go nowhere, and a microphone that hears what `say` plays."""

    def __init__(self, socket):
        self.environment = os.environ | {"PULSE_SERVER": f"unix:{socket}"}

    def say(self, wav):
        subprocess.run([_program("paplay"), "--device=room", wav], env=self.environment, check=True)


@pytest.fixture(scope="session")
def sound_card():
    # A socket's path has to be shorter than pytest's folders are.
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder, "socket")
        modules = [
            "module-null-sink sink_name=speakers norewinds=1",
            "module-null-sink sink_name=room norewinds=1",
            "module-remap-source source_name=microphone master=room.monitor",
            f"module-native-protocol-unix socket={socket} auth-anonymous=1",
        ]
        command = [_program("pulseaudio"), "-n", "--exit-idle-time=-1", "--use-pid-file=no"]
        command += [f"--load={module}" for module in modules]
        with _running(command, env={"HOME": folder, "XDG_RUNTIME_DIR": folder}):
            wait_until(socket.exists)
            yield SoundCard(socket)


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def webdriver_page(request, sound_card, tmp_path_factory):
    """`webdriver_page(address)` returns a Selenium driver. A test runs in Firefox and in WebKit."""
    home = tmp_path_factory.mktemp(request.param)
    launch = {"firefox": _firefox, "webkit": _webkit}[request.param]
    with ExitStack() as stack:
        driver = stack.enter_context(launch(sound_card.environment | {"HOME": str(home)}))
        driver.set_script_timeout(PATIENCE_SECONDS)

        def webdriver_page(address):
            driver.get(address)
            return driver

        yield webdriver_page


def _firefox(environment):
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox")
    options.add_argument("-headless")
    for name, value in _FIREFOX_PREFERENCES.items():
        options.set_preference(name, value)
    return webdriver.Firefox(
        options, webdriver.FirefoxService(_program("geckodriver"), env=environment)
    )


@contextmanager
def _webkit(environment):
    """WebKitGTK has no headless mode, so it gets a virtual screen."""
    from selenium import webdriver

    screen = [_program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with _running(screen, stdout=subprocess.PIPE, text=True) as xvfb:
        environment = environment | {
            "DISPLAY": f":{xvfb.stdout.readline().strip()}",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        }
        service = webdriver.WebKitGTKService(_program("WebKitWebDriver"), env=environment)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
            yield driver


@contextmanager
def _running(command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def _program(*names):
    """Return the path of the first that is installed. With none, CI fails and others skip."""
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")
    return path
