import numpy as np
import pytest

from stress.clinic.report import pages
from stress.sound.audio import RATE

HEADER = "audio,text,pattern,speaker,date,set,rater"


@pytest.fixture
def trials(record):
    for word in ("banana", "tiger"):
        record(f"{word}.wav", word)
    return [
        ("tiger.wav", "tiger", "", "C1", "2026-03-02", "treated", "right"),
        ("tiger.wav", "tiger", "WS", "C1", "2026-03-02", "untreated", "right"),
        ("banana.wav", "banana", "", "C1", "2026-04-06", "treated", "right"),
        ("tiger.wav", "tiger", "", "C1", "2026-04-06", "treated", "right"),
        ("lost.wav", "tiger", "", "C1", "2026-04-06", "treated", ""),
    ]


def test_the_report_opens_with_the_answer_and_finds_doubtful_trials(
    score, sheet_of, trials, open_page
):
    page = open_page((score(sheet_of(HEADER, *trials)).folder / "report.html").as_uri())
    sw, ws = (" ".join(page.inner_text(f"[data-target={t}]").split()) for t in ("SW", "WS"))
    assert "100% correct 2 of 2 · 95% interval 34–100% · 1 unscorable" in sw
    assert "50% correct 1 of 2" in ws
    assert page.inner_text(".kinds .misplaced td:last-child") == "1"
    assert page.locator("#progress .plot .point").count() == 4
    assert "75% of 4 trials" in page.inner_text("#agreement")
    assert page.inner_text("body").count("has not been validated") == 1

    def shown():
        return page.eval_on_selector_all(
            ".trial:not([hidden])", "all => all.map(t => t.dataset.row)"
        )

    page.click("[data-show=misplaced]")
    assert shown() == ["2"]
    assert "Misplaced" in page.inner_text("[data-row='2'] .verdict")
    page.click("#to-doubtful")
    assert {"2", "5"} <= set(shown()) < set("12345")
    assert "rater disagrees" in page.inner_text("[data-row='2']")
    page.click("[data-show='']")
    page.fill("input", "treated tiger")
    assert shown() == ["1", "4", "5"]


def test_a_trial_is_drawn_and_plays_its_own_sound(score, record, say, open_page):
    results = score(record("a.wav", np.pad(say("banana"), 5 * RATE)), "banana")
    page = open_page((results.folder / "report.html").as_uri())
    page.click(".play")
    page.wait_for_selector(".picture canvas")
    assert page.locator(".picture line").count() == 6
    assert page.locator(".picture .pitch").first.get_attribute("d").count("M") > 10
    played = np.array(page.evaluate("[...playing.buffer.getChannelData(0)]"))
    start = page.evaluate("JSON.parse(document.querySelector('figure').dataset.contours).start")
    original = np.pad(say("banana"), 5 * RATE)[round(start * RATE) :][: len(played)]
    assert start < float(results.syllables[0]["start"])
    assert float(results.syllables[-1]["end"]) < start + len(played) / RATE < start + 2
    assert np.corrcoef(played, original)[0, 1] > 0.999


def test_a_long_report_draws_only_what_is_near_until_it_is_printed(
    score, sheet_of, trials, open_page
):
    folder = score(sheet_of(HEADER, *trials[:4] * 15)).folder
    page = open_page((folder / "report.html").as_uri(), size=(768, 1024))
    page.locator(".trial").last.scroll_into_view_if_needed()
    page.wait_for_selector(".trial:last-of-type canvas")
    assert page.locator("canvas").count() < 25
    assert page.evaluate("document.documentElement.scrollWidth") <= 768
    assert page.pdf().count(b"/Subtype /Image") >= 2
    assert page.locator("canvas").count() == 60


def test_one_childs_report_holds_nothing_of_anothers(
    score, sheet_of, trials, record, open_page, tmp_path
):
    alone = (score(sheet_of(HEADER, *trials), out="alone").folder / "report.html").read_text()
    record("other.wav", "giraffe")
    others = [
        ("other.wav", "giraffe", "", name, "2025-01-01", "x", "wrong")
        for name in ("c1", "../..", "")
    ]
    folder = score(sheet_of(HEADER, *trials, *others)).folder
    assert (folder / "reports/report-C1.html").read_text() == alone
    assert str(tmp_path) not in alone
    assert len(list(folder.glob("reports/*.html"))) == 4
    page = open_page((folder / "report.html").as_uri())
    assert page.locator(".trial, figure").count() == 0
    page.click("a:text-is('../..')")
    assert page.locator(".trial h3").all_text_contents() == ["giraffe"]


def test_text_stays_text_in_the_report(score, sheet_of, record, open_page):
    markup = "</script><em>\"'&amp;<!-- cards -->"
    record("<em>.wav", "banana")
    rows = [
        ("<em>.wav", text, markup, markup + date, markup, markup, markup, "right")
        for text, date in (('"banana">', "1"), (markup, "2"))
    ]
    folder = score(sheet_of("audio,text,speaker,date,set,phase,age,<em>rater", *rows)).folder
    page = open_page((folder / "report.html").as_uri())
    page.click(".play")
    assert page.inner_text("h1") == markup
    assert page.locator(".trial h3").first.text_content() == '"banana">'
    assert page.locator("em").count() == 0


def test_sound_past_the_limit_is_left_out_and_the_report_says_so(
    score, sheet_of, trials, monkeypatch
):
    monkeypatch.setattr(pages, "_SOUND_BYTES", 30_000)
    report = (score(sheet_of(HEADER, *trials)).folder / "report.html").read_text()
    assert (report.count("<article"), report.count("<figure")) == (5, 1)
    assert "some trials have no sound" in report
