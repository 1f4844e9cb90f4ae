"""`lexstress review` as a process of its own, through a real browser."""

import json
import signal
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect
from selenium.webdriver import ActionChains, Keys

from stress.recipe.data.synthesiser import EspeakVoice
from stress.sound.audio import RATE
from tests.clinic.conftest import Results
from tests.waiting import PATIENCE_SECONDS, wait_until

expect.set_options(timeout=1000 * PATIENCE_SECONDS)
# Notes how long each sound is that the page starts to play.
LISTEN = """
window.played = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function () {
  played.push(this.buffer.duration);
  start.call(this);
};
"""


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page):
    expect(page.locator("#saved")).to_have_text("✓ All saved")


def finals(results):
    return [(word["word"], word["final"], word["by_ear"]) for word in results.words]


def test_a_whole_review_from_the_keyboard(to_review, review, open_page):
    page = open_page(review(to_review.folder)[1], script=LISTEN)
    word, accept = page.locator("#word"), page.locator("#accept")
    expect(page.locator("#list .name")).to_have_text(["canoe", "banana", "paper"])
    expect(page.locator("#title")).to_have_text("<i>Zoë</i>")
    expect(page.locator("#doubt")).to_contain_text("Check by ear")
    press(page, "Space")
    assert wait_until(lambda: page.evaluate("played")) == [pytest.approx(1.5, abs=0.01)]

    expect(page.locator("#no-picture")).to_be_hidden()
    press(page, "w", *"tiger", "Enter")
    expect(word).to_have_text("tiger")
    expect(accept).to_have_text("Accept “Correct”")
    press(page, "Enter", "3", "2", "u", "s", "g", "Enter")
    expect(word).to_have_text("paper")
    press(page, "e", "ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight", "Enter", "a")
    expect(word).to_have_text("A missed attempt")
    press(page, "Enter", *"giraffe", "Enter")
    expect(word).to_have_text("giraffe")
    expect(accept).to_have_text("Accept “Correct”")
    expect(page.locator("#totals div").first).to_contain_text("75%3 of 4")

    with page.expect_download() as download:
        page.get_by_text("Save the report").click()
    assert download.value.path().read_bytes() == (to_review.folder / "report.html").read_bytes()
    assert finals(to_review) == [
        ("banana", "misplaced", "1"),
        ("tiger", "correct", "1"),
        ("paper", "correct", "0"),
        ("giraffe", "correct", "0"),
    ]
    banana, _, paper, giraffe = to_review.words
    assert (banana["sounds"], banana["smooth"]) == ("1", "0")
    assert (paper["start"], paper["end"]) == ("4.050", "5.600")
    assert 5.8 < float(giraffe["start"]) < 6.4 < float(giraffe["end"]) < 7.5

    press(page, "u", "u", "x")
    expect(page.locator("#list li.discarded .name")).to_have_text(["giraffe", "paper"])
    saved(page)
    assert [word["word"] for word in to_review.words] == ["banana", "tiger"]


def test_a_pattern_may_follow_the_word_in_its_box(to_review, review, open_page):
    page = open_page(review(to_review.folder)[1])
    expect(page.locator("#no-picture")).to_be_hidden()
    expect(page.locator("#word")).to_have_text("canoe")
    press(page, "w", *"tiger WS", "Enter")
    expect(page.locator("#accept")).to_have_text("Accept “Misplaced”")
    saved(page)
    tiger = to_review.words[1]
    assert (tiger["word"], tiger["expected"]) == ("tiger", "WS")


def test_a_tablet_needs_no_keyboard(to_review, review, open_page):
    page = open_page(review(to_review.folder)[1], size=(820, 1100))
    page.locator("#list li", has_text="paper").click()
    page.get_by_role("button", name="Equal").click()
    page.locator("#sounds").get_by_text("Wrong").click()
    edge = page.locator(".edge").last
    edge.drag_to(page.locator("#close-up"), target_position={"x": 500, "y": 50})
    whole = page.locator("#whole canvas")
    whole.click(position={"x": whole.bounding_box()["width"] * 6.5 / 8, "y": 30})
    page.get_by_text("Choose its word").click()
    page.locator("#known-words").get_by_text("canoe").click()
    expect(page.locator("#list li")).to_have_count(4)
    saved(page)
    paper, added = to_review.words[2:]
    assert (paper["final"], paper["sounds"], added["word"]) == ("equal", "0", "canoe")
    assert 5 < float(paper["end"]) < 5.4
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_kill_a_closed_tab_and_a_second_tab_lose_nothing(to_review, review, open_page):
    process, address = review(to_review.folder)
    first = open_page(address)
    with first.expect_popup() as popup:
        first.evaluate("open('/')")
    second = popup.value
    expect(second.locator("#word")).to_have_text("canoe")
    press(first, "6")
    press(second, "s")
    expect(second.locator("#beats [aria-pressed=true]")).to_contain_text("Wrong")
    expect(first.locator("#sounds [aria-pressed=true]")).to_have_text("Right")

    process.kill()
    process.wait()
    press(second, "ArrowDown", "2", "ArrowDown", "x")
    expect(second.locator("#problem")).to_contain_text("wait in this browser")
    second.close()
    process, _ = review(to_review.folder, port=urlsplit(address).port)
    expect(first.locator("#totals div").first).to_contain_text("0%0 of 2")
    process.send_signal(signal.SIGINT)
    assert process.wait() == 0
    assert finals(to_review) == [("banana", "equal", "1"), ("canoe", "wrong", "1")]
    assert to_review.words[1]["sounds"] == "1"


def test_from_a_recording_to_a_report_with_no_other_command(review, open_page, record, tmp_path):
    therapist, child = EspeakVoice("m1"), EspeakVoice("f5")
    turns = [
        (voice, word) for word in ("banana", "tiger", "giraffe") for voice in (therapist, child)
    ]
    said = [np.pad(voice.say([word]), (0, RATE // 2)) for voice, word in turns]
    recordings = (
        record("march.wav", np.concatenate(said)),
        record("may.wav", np.concatenate(said[2:])),
    )
    results = Results(tmp_path / "C07", None)
    page = open_page(review(results.folder)[1])

    def add_visit(recording, words, date):
        page.locator("[name=recording]").set_input_files(recording)
        page.locator("[name=typed]").fill(words)
        page.locator("[name=speaker]").fill("C07")
        page.locator("[name=date]").fill(date)
        page.get_by_text("Find the attempts").click()

    def starts():
        return [float(word["start"]) for word in results.words]

    add_visit(recordings[0], "banana\nbaguti", "2026-03-02")
    expect(page.locator("#visit-error")).to_contain_text("baguti")
    add_visit(recordings[0], "banana\ntiger\ngiraffe\numbrella", "2026-03-02")
    expect(page.locator("#title")).to_have_text("C07 · 2026-03-02")
    expect(page.locator("#missing")).to_have_text("No attempt found: umbrella")
    expect(page.locator("#voices-button")).to_contain_text("the higher voice")
    begin = np.cumsum([0, *map(len, said)]) / RATE
    assert starts() == pytest.approx(begin[1:6:2], abs=0.5)
    press(page, "6")
    saved(page)

    for voice, turn in (("lower", 0), ("higher", 1)):
        press(page, "v")
        page.locator("#voices div", has_text=f"The {voice} voice").get_by_text(
            "Choose this"
        ).click()
        expect(page.locator("#voices-button")).to_contain_text(f"Child: the {voice} voice")
        expect(page.locator("#review")).to_be_visible()
        assert starts() == pytest.approx(begin[turn:6:2], abs=0.5)
        assert [word["final"] for word in results.words].count("wrong") == turn

    page.get_by_text("Add a visit").click()
    add_visit(recordings[1], "tiger\ngiraffe", "2026-05-04")
    expect(page.locator("#title")).to_have_text("C07 · 2026-05-04")
    assert [word["date"] for word in results.words] == ["2026-03-02"] * 3 + ["2026-05-04"] * 2
    assert [word["final"] for word in results.words].count("wrong") == 1

    # As if the search had heard an answer to "umbrella" that sounded like no listed word.
    found = results.folder / ".lexstress/visits/march.json"
    stored = json.loads(found.read_text())
    stored["visit"]["replies"] = [{"start": 0, "end": begin[1], "entry": 3, "voice": "higher"}]
    found.write_text(json.dumps(stored))
    assert "No attempt was found" in (results.folder / "report.html").read_text()
    page.reload()
    page.locator("#list li", has_text="banana").click()
    expect(page.locator("#missing")).to_contain_text("1 unclear answer")
    expect(page.locator("#no-picture")).to_be_hidden()
    press(page, "a", "Enter", "Enter")
    expect(page.locator("#missing")).to_have_text("Every listed word has an attempt.")
    saved(page)
    assert (results.words[-1]["word"], results.words[-1]["date"]) == ("umbrella", "2026-03-02")
    assert "No attempt was found" not in (results.folder / "report.html").read_text()


def test_firefox_and_safaris_engine_play_and_decide(to_review, review, webdriver_page):
    driver = webdriver_page(review(to_review.folder)[1])

    def shows(selector, text):
        script = f"return document.querySelector('{selector}').innerText"
        return wait_until(lambda: text in driver.execute_script(script))

    shows("#word", "canoe")
    driver.execute_script(LISTEN)
    driver.find_element("id", "play").click()
    assert wait_until(lambda: driver.execute_script("return played"))
    ActionChains(driver).send_keys("6", Keys.ENTER, "2").perform()
    shows("#totals", "1 of 3")
    shows("#saved", "All saved")
    assert finals(to_review)[:2] == [("banana", "equal", "1"), ("canoe", "wrong", "1")]
