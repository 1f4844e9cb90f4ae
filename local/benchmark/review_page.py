"""How long a clinician waits for the review page, in a real browser."""

import shutil
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright

from local.benchmark.commands import serving
from stress.errors import LexstressError

_DECISIONS, _EDITS = 20, 5
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
# Playwright's own waits look only every 100 ms or more, which is longer than most of these take.
_UNTIL = """([selector, text]) => new Promise((done, fail) => {
  const observer = new MutationObserver(look);
  function look() {
    if (!document.querySelector(selector)?.textContent.includes(text)) return;
    observer.disconnect();
    done();
  }
  observer.observe(document, {subtree: true, childList: true, attributes: true});
  setTimeout(() => fail(new Error(`${selector} never showed "${text}"`)), 120000);
  look();
})"""


@dataclass(frozen=True)
class Waits:
    """The seconds that each step of a review took, and the server's memory at the end."""

    seconds: dict[str, float]
    server_mb: float


def time_review(results: Path) -> Waits:
    """Open a folder of results, decide, edit and save. A step that is repeated gives its median."""
    times: dict[str, list[float]] = {}

    @contextmanager
    def timed(step: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        times.setdefault(step, []).append(time.perf_counter() - started)

    with _browser() as page:
        started = time.perf_counter()
        with serving("review", results) as (address, server):
            page.goto(f"http://{address}/", wait_until="commit")
            _wait(page, "#review:not([hidden]) #no-picture[hidden]")
            times["Start, until the first trial is drawn"] = [time.perf_counter() - started]

            for _ in range(_DECISIONS):
                with timed("A decision, until it is on the disk"):
                    page.keyboard.press("2")
                    _wait(page, "#saved", "✓")
                with timed("Going to the next trial"):
                    page.keyboard.press("ArrowDown")
                    page.evaluate("new Promise(requestAnimationFrame)")
            for _ in range(_EDITS):
                for key in ("ArrowUp", "e", "Shift+ArrowRight"):
                    page.keyboard.press(key)
                with timed("Moving an edge, until the new verdict"):
                    page.keyboard.press("Enter")
                    _wait(page, "#patterns .pattern")
            with timed("Saving the report"), page.expect_download():
                page.get_by_text("Save the report").dispatch_event("click")
            server_mb = psutil.Process(server).memory_info().rss / 2**20
    return Waits({step: statistics.median(each) for step, each in times.items()}, server_mb)


@contextmanager
def _browser() -> Iterator[Page]:
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        raise LexstressError("timing the review page needs chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_OFFLINE)
        yield browser.new_page(viewport={"width": 1366, "height": 768})


def _wait(page: Page, selector: str, text: str = "") -> None:
    page.evaluate(_UNTIL, [selector, text])
