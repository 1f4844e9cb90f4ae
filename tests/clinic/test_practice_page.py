"""The practice page in real browsers, with synthetic speech at the microphone."""

import csv
import signal
from urllib.parse import urlsplit

import numpy as np
import pytest

from stress.sound.audio import RATE, read_audio
from tests.waiting import wait_until

ANSWERED = "() => !/ready|opening|asking|listening|thinking|kept/.test(document.body.dataset.state)"


@pytest.fixture
def practice(start, tmp_path):
    """Starts the server on a list, and each later time on the same port."""
    port = 0

    def practice(words, *options, out="practice"):
        nonlocal port
        (tmp_path / "words.csv").write_text(words, "utf-8")
        options = (*options, "--out", tmp_path / out, "--port", port, "--no-browser")
        process = start("serve", tmp_path / "words.csv", *options)
        address = next(word for word in process.stdout.readline().split() if "://" in word)
        port = urlsplit(address).port
        return process, address

    return practice


@pytest.fixture
def banana(record, say):
    return record("banana.wav", np.pad(say("banana"), (RATE // 2, 0)))


def saved(folder, *columns):
    if not (folder / "attempts.csv").exists():
        return []
    with (folder / "attempts.csv").open(encoding="utf-8-sig", newline="") as file:
        return [" ".join(row[column] for column in columns) for row in csv.DictReader(file)]


def reach(page, state):
    page.wait_for_selector(f"body[data-state={state}]")


def outcome(page):
    page.wait_for_function(ANSWERED)
    return page.get_attribute("body", "data-state"), page.get_attribute("#heard", "data-pattern")


def stop(process):
    process.kill()
    process.wait()


def test_a_child_practises(practice, open_page, banana, tmp_path):
    words = "word,pattern,picture\nbanana,,<em>\nbanana,SWW,\nhippopotamus,,🦛\n"
    page = open_page(practice(words, "--speaker", "C1")[1], banana, size=(1280, 800))
    page.click("#beat")
    page.click("#say")
    assert page.inner_text("#picture") == "<em>"
    page.dblclick("#record")
    assert outcome(page) == ("correct", "WSW")
    weak, main = (page.locator(f"#heard .{kind}").first.bounding_box() for kind in ("weak", "main"))
    assert main["width"] > 1.3 * weak["width"]
    page.click("#replay")
    page.click("#next")
    page.keyboard.press("Space")
    assert outcome(page) == ("misplaced", "WSW")
    assert saved(tmp_path / "practice", "speaker", "text", "pattern") == [
        "C1 banana ",
        "C1 banana SWW",
    ]

    page.keyboard.press("ArrowRight")
    page.reload()
    reach(page, "ready")
    assert (page.inner_text("#word"), page.inner_text("#stars b")) == ("hippopotamus", "1")
    for width, height in [(1280, 800), (1024, 690), (768, 1024), (390, 760)]:
        page.set_viewport_size({"width": width, "height": height})
        size = page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]")
        assert size == [width, height]
    page.locator("#speaker").select_text()
    page.keyboard.type("C2")
    assert page.inner_text("#stars b") == "0"


def test_a_take_waits_for_the_word_after_an_um(practice, open_page, record, say, tmp_path):
    sound = np.concatenate([np.zeros(RATE // 2), say("um"), np.zeros(3 * RATE // 2), say("banana")])
    page = open_page(practice("banana")[1], record("um.wav", sound))
    reach(page, "ready")
    page.click("#record")
    assert outcome(page) == ("correct", "WSW")
    assert len(saved(tmp_path / "practice", "audio")) == 1


def test_takes_outlive_the_server_and_stay_with_their_child(practice, open_page, banana, tmp_path):
    process, address = practice("banana", "--speaker", "C1")
    page = open_page(address, banana)
    reach(page, "ready")
    page.fill("#speaker", "Maya")
    process.send_signal(signal.SIGSTOP)
    page.click("#record")
    reach(page, "kept")
    assert page.is_enabled("#next")
    stop(process)
    page.wait_for_selector("#notice:has-text('not running')")

    # Maya's take is not for Liam's folder, even after a reload.
    process, _ = practice("banana", "--speaker", "Liam", out="liam")
    page.reload()
    page.wait_for_selector("#notice:has-text('1 take is waiting')")
    assert page.input_value("#speaker") == "Liam"
    stop(process)

    practice("banana")
    page.click("#who button:has-text('Someone else')")
    page.wait_for_selector("#notice", state="hidden")
    assert (page.input_value("#speaker"), page.inner_text("#stars b")) == ("", "0")
    assert saved(tmp_path / "practice", "speaker", "text") == ["Maya banana"]
    assert not list((tmp_path / "liam").rglob("*.wav"))


def test_each_fault_of_the_microphone_has_its_advice(practice, open_page, tmp_path):
    page = open_page(practice("banana")[1])
    reach(page, "ready")
    refusal = "Promise.reject(new DOMException('{}', '{}'))".format
    muted = """{
        const { stream } = new AudioContext().createMediaStreamDestination();
        Object.defineProperty(stream.getTracks()[0], "muted", { value: true });
        return Promise.resolve(stream);
    }"""
    faults = {
        "No microphone": refusal("Requested device not found", "NotFoundError"),
        "is busy": refusal("Could not start audio source", "NotReadableError"),
        "privacy settings do not": refusal("Permission denied by system", "NotAllowedError"),
        "icon in the address bar": refusal("Permission denied", "NotAllowedError"),
        "is muted": muted,
        "is asking": "new Promise(() => {})",
    }
    for advice, answer in faults.items():
        page.evaluate(f"() => {{ navigator.mediaDevices.getUserMedia = () => {answer}; }}")
        page.wait_for_timeout(750)  # Sooner would be a double press.
        page.click("#record")
        page.wait_for_selector(f"#detail:has-text('{advice}')")
    page.click("#record")  # An unanswered question can be called off.
    reach(page, "ready")
    assert not list((tmp_path / "practice").rglob("*.wav"))


def test_the_therapist_records_the_word(practice, open_page, banana, say, tmp_path):
    page = open_page(practice("banana")[1], banana)
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("#record-voice")
    page.wait_for_selector("#forget-voice")
    (voice,) = (tmp_path / "practice").rglob("*.wav")
    assert np.abs(read_audio(voice)).max() == pytest.approx(np.abs(say("banana")).max(), rel=0.2)
    assert (saved(tmp_path / "practice"), page.inner_text("#stars b")) == ([], "0")
    page.click("#forget-voice")
    page.wait_for_selector("#forget-voice", state="hidden")
    assert not voice.exists()


def test_recording_in_other_browsers(practice, webdriver_page, sound_card, banana, tmp_path):
    driver = webdriver_page(practice("banana", "--speaker", "C1")[1])

    def state():
        return driver.execute_script("return document.body.dataset.state")

    def wins_a_star():
        driver.find_element("id", "record").click()
        wait_until(lambda: state() in ("listening", "error"))
        sound_card.say(banana)
        wait_until(lambda: driver.execute_script(f"return ({ANSWERED})()"))
        return state() == "correct"

    wait_until(lambda: state() == "ready")
    # On a busy machine the sound card may drop part of a take.
    assert any(wins_a_star() for _ in range(3)), driver.find_element("id", "detail").text
    assert driver.find_element("id", "heard").get_attribute("data-pattern") == "WSW"
    assert set(saved(tmp_path / "practice", "speaker", "text")) == {"C1 banana"}
    # The browser can decode the synthetic voice.
    seconds = driver.execute_async_script("""
        fetch("/api/demonstration?text=banana").then((answer) => answer.arrayBuffer())
          .then((wav) => new AudioContext().decodeAudioData(wav))
          .then((sound) => arguments[0](sound.duration), () => arguments[0](0));
    """)
    assert 0.3 < seconds < 3
