import json
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import numpy as np
import psutil
import pytest

from stress.clinic.practice.app import MAX_UPLOAD_BYTES
from stress.clinic.practice.attempts import Attempts, open_attempts
from stress.errors import LexstressError
from stress.sheet.sources import read_sheet
from stress.sheet.word_list import Prompt
from stress.sound.audio import RATE


def ask(address, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=60)
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("GET" if body is None else "POST", path, body, named)
    response = connection.getresponse()
    return response.status, json.load(response)


def test_the_endpoint_answers_as_the_command_does(serve, lexstress, record, tmp_path):
    _, address = serve()
    audio = record("a.wav", "banana")
    printed = json.loads(lexstress("score", audio, "banana", "--pattern", "SW", "--json").out)
    assert ask(address, "/api/score?text=banana&pattern=SW", audio.read_bytes()) == (200, printed)
    assert not list((tmp_path / "practice").rglob("*.wav"))
    words = ask(address, "/api/words")[1]["words"]
    types = [word["targets"][0][:2] for word in words]
    assert types.count("SW") == types.count("WS") == len(words) / 2
    assert all("".join(word["syllables"]) == word["text"].lower() for word in words)


def test_what_the_server_refuses(serve, record, tmp_path):
    process, address = serve()
    sound, path = record("a.wav", "banana").read_bytes(), "/api/attempts?text=banana"
    listening = [c for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"]
    assert [connection.laddr.ip for connection in listening] == ["127.0.0.1"]
    answers = [
        (403, ask(address, path, sound, Origin="https://example.invalid")),
        (403, ask(address, path, sound, Origin="http://127.0.0.1:1")),
        (403, ask(address, path, sound, Origin="null")),
        (403, ask(address, path, sound, Host="example.invalid")),
        (403, ask(address, "/api/words", Host="localhost.example.invalid")),
        (403, ask(address, "/api/words", Sec_Fetch_Site="cross-site")),
        (413, ask(address, path, b"", Content_Length=MAX_UPLOAD_BYTES + 1)),
        (413, ask(address, path, iter([bytes(MAX_UPLOAD_BYTES), b"x"]))),
        (422, ask(address, path, b"not audio")),
        (422, ask(address, path, b"")),
        (422, ask(address, path, record("long.wav", np.zeros(61 * RATE)).read_bytes())),
        (400, ask(address, "/api/attempts", sound)),
        (400, ask(address, f"{path}&patern=SW", sound)),
        (404, ask(address, "/attempts.csv")),
    ]
    assert [status for _, (status, _) in answers] == [status for status, _ in answers]
    assert all(answer["error"] for _, (_, answer) in answers)
    assert not list((tmp_path / "practice").rglob("*.wav"))
    assert ask(address, path, sound, Origin=address.rstrip("/"))[0] == 200


def test_attempts_outlive_a_killed_server_and_score_as_they_did(serve, score, record, tmp_path):
    sound, live = record("a.wav", "banana").read_bytes(), []
    for query in ("text=banana&speaker=../C1", "text=BAnana&speaker=%3DC2"):
        process, address = serve()
        live += [ask(address, f"/api/attempts?{query}", sound)[1] for _ in range(2)]
        process.kill()
        process.wait()
    words = score(tmp_path / "practice/attempts.csv").words
    assert [word["speaker"] for word in words] == ["../C1", "../C1", "'=C2", "'=C2"]
    assert [(word["audio"], word["verdict"], word["heard"]) for word in words] == [
        (answer["audio"], answer["words"][0]["verdict"], answer["words"][0]["heard"])
        for answer in live
    ]
    assert len(list((tmp_path / "practice").rglob("*.wav"))) == 4


def test_an_attempt_saved_just_before_a_kill_is_listed_at_the_next_start(tmp_path):
    with open_attempts(tmp_path) as attempts:
        audio = attempts.save(np.zeros(RATE), Prompt("tiger"), "C1")
    with open_attempts(tmp_path) as attempts:
        assert [trial.audio for trial in read_sheet(attempts.sheet).trials] == [audio]


def test_a_sheet_that_excel_saved_meanwhile_keeps_its_edits(tmp_path):
    def practise(attempts: Attempts, word):
        attempts.save(np.zeros(RATE), Prompt(word), "José")
        attempts.list_waiting()

    with open_attempts(tmp_path) as attempts:
        practise(attempts, "tiger")
        header, row = attempts.sheet.read_text("utf-8-sig").replace(",", ";").splitlines()
        attempts.sheet.write_text(f"Rater;{header}\r\nright;{row}", "cp1252")
        practise(attempts, "café")
        practise(attempts, "lion")
    trials = read_sheet(attempts.sheet).trials
    assert [(t.speaker, t.text, t.cells["Rater"]) for t in trials] == [
        ("José", "tiger", "right"),
        ("José", "café", ""),
        ("José", "lion", ""),
    ]


def test_a_file_that_is_not_a_sheet_of_attempts_is_left_alone(tmp_path):
    (tmp_path / "attempts.csv").write_text("mine")
    with pytest.raises(LexstressError, match="not a sheet of attempts"), open_attempts(tmp_path):
        pass
    assert (tmp_path / "attempts.csv").read_text() == "mine"


def test_a_server_that_cannot_start_says_why(lexstress, tmp_path):
    (tmp_path / "words.txt").write_text("banana\ntiger WSWS\n")
    options = ("--out", tmp_path / "practice", "--no-browser", "--port")
    ran = lexstress("serve", tmp_path / "words.txt", *options, 0)
    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert "words.txt: tiger: " in ran.err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another with --port" in lexstress("serve", *options, taken.getsockname()[1]).err


def test_a_child_practises_with_the_microphone(serve, open_page, record, say, tmp_path):
    (tmp_path / "words.csv").write_text(
        "word,pattern,picture\nbanana,,<em>\nbanana,SWW,\ngiraffe,,\n"
    )
    process, address = serve(tmp_path / "words.csv", "--speaker", "C1")
    microphone = record("said.wav", np.pad(say("banana"), (RATE, 3 * RATE)))
    page = open_page(address, microphone, size=(1024, 700))

    def attempt():
        page.click("#record")
        page.wait_for_function("() => !/listening|thinking/.test(document.body.dataset.state)")
        beats = page.locator("#heard b").evaluate_all("all => all.map(beat => beat.className)")
        return page.get_attribute("body", "data-state"), beats

    page.click("#beat")
    assert page.inner_text("#picture") == "<em>"
    assert attempt() == ("correct", ["W", "S", "W"])
    weak, strong = (page.locator(f"#heard .{kind}").first.bounding_box() for kind in "WS")
    assert strong["width"] > 1.5 * weak["width"]
    assert page.inner_text("#stars b") == "1"
    assert page.evaluate("document.documentElement.scrollHeight") <= 700
    page.click("#replay")
    page.click("#next")
    assert attempt() == ("misplaced", ["W", "S", "W"])
    page.keyboard.press("ArrowRight")
    assert attempt()[0] == "unscorable"
    trials = read_sheet(tmp_path / "practice/attempts.csv").trials
    assert [(t.speaker, t.text, t.pattern) for t in trials] == [
        ("C1", "banana", None),
        ("C1", "banana", "SWW"),
        ("C1", "giraffe", None),
    ]
    assert trials[0].path.stat().st_size < 2 * RATE * 6  # it stopped when the child did
    process.kill()
    assert attempt()[0] == "error"
    assert "nothing was saved" in page.inner_text("#detail")
