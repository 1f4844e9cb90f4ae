"""The report as a browser shows, plays and prints it."""

import base64
import io
import re
from itertools import combinations

import numpy as np
import pytest
import soundfile

from stress.clinic.clips import Clip
from stress.clinic.ear import Ear
from stress.sound.audio import RATE
from tests.clinic.known_outcomes import course, outcome, write_reports
from tests.waiting import wait_until

HALF_A_SECOND = Clip(0.0, bytes(range(250)) * 32, {})
LONG_PHASES = ("baseline before the summer holidays", "rapid syllable transition treatment")
BOXES = "all => all.map(e => e.getBoundingClientRect().toJSON())"


@pytest.fixture
def show(open_page, tmp_path):
    """Write a report of known outcomes, and open it in the test's one Chromium page."""
    page = open_page("data:,")

    def show(outcomes, clip=None, width=1024):
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(write_reports(tmp_path, outcomes, clip).as_uri())
        return page

    return show


def text_of(page, selector):
    return " ".join(page.inner_text(selector).split())


def rows_shown(page):
    rows = page.eval_on_selector_all(".trial:not([hidden])", "all => all.map(t => t.dataset.row)")
    return list(map(int, rows))


def page_count(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf))


def test_every_figure_follows_the_ear_and_a_card_shows_both(show):
    page = show(
        [
            *[outcome("correct", gap_ms=0, ear=Ear(sounds=True))] * 4,
            outcome("misplaced", heard="WS", gap_ms=400, ear=Ear("correct", sounds=True)),
            outcome("correct", gap_ms=0, raters={"Ann": "wrong"}),
            outcome("dropped", heard="S-", reason="syllable 2 of 2 was not said"),
            outcome("added", gap_ms=0, check="may be the other voice", ear=Ear(smooth=False)),
            outcome("unscorable", reason="no speech"),
            outcome("correct", "WS", close_call=True, reason="a homograph, so SW passes too"),
        ]
    )
    assert "63% correct 5 of 8 words 95% interval 31–86% 1 unscorable · 2 by ear" in text_of(
        page, "[data-target=SW]"
    )
    assert "71% smooth 5 of 7" in text_of(page, "#smooth")
    assert "80% all three right 4 of 5" in text_of(page, "#all-three")
    assert "2 of 10 words were judged by ear" in text_of(page, "#how-judged")
    assert page.locator(".kinds td:last-child").all_inner_texts() == ["0", "0", "1", "1", "1"]
    assert "tiger wrong 3 of 9" in text_of(page, "#errors")
    assert "0% of 1 trials" in text_of(page, "#agreement")
    assert page.inner_text("body").count("has not been validated") == 1

    cards = [" ".join(card.split()) for card in page.locator(".trial").all_text_contents()]
    assert "Correct by ear lexstress: misplaced stress" in cards[4]
    assert "Not smooth" in cards[4]
    assert "Wrong by ear lexstress: correct" in cards[5]
    assert "SW passes too" in cards[9]
    for kind, rows in {"overruled": [5, 6], "gap": [5, 8], "dropped": [7], "wrong": [6]}.items():
        page.click(f"[data-show={kind}]")
        assert rows_shown(page) == rows
    page.click("#to-doubtful")
    assert rows_shown(page) == [8, 9, 10]


def test_search_finds_words_dates_sets_and_files(show):
    page = show(
        [
            outcome(date="2026-03-04", word_set="treated", audio="march/C1_tiger_06.wav"),
            outcome(date="2026-04-06", word_set="untreated", audio="take12.m4a"),
            outcome(date="2026-04-06", word_set="treated", audio="Zoë at home.wav", word="café"),
            outcome(date="2026-04-06", word_set="treated", audio="take1.m4a"),
        ]
    )
    searches = {
        "04-06": [2, 3, 4],
        "treated TIG": [1, 4],
        "cafe": [3],
        "tiger 04": [1, 2, 4],
        "take1": [4],
        "trial 2": [2],
        "tiger_06": [1],
        "march\\C1_tiger_06.wav": [1],
        "take1.m4a": [4],
        "Zoë at home.wav": [3],
        "zoe at home": [3],
        "lion": [],
        "": [1, 2, 3, 4],
    }
    for typed, rows in searches.items():
        page.fill("[type=search]", typed)
        assert rows_shown(page) == rows, typed


def test_every_syllable_of_a_long_word_is_in_view(show):
    words = {"refrigerator": "WSWsW", "supercalifragilisticexpialidocious": "sWsWsWsWsWsWSW"}
    page = show([outcome("equal", p, heard="S" * len(p), word=w) for w, p in words.items()])
    page.check("#print-trials")
    for media, width in (("screen", 768), ("screen", 375), ("print", 690)):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 3000})
        for card, pattern in zip(page.locator(".trial").all(), words.values(), strict=True):
            edge, boxes = card.bounding_box(), card.locator(".beats i").evaluate_all(BOXES)
            assert len(boxes) == 2 * len(pattern)
            assert max(box["right"] for box in boxes) < edge["x"] + edge["width"] <= width


@pytest.mark.parametrize("width", [768, 1024])
def test_charts_and_tables_stay_readable(show, width):
    probes = ["Before treatment began", "Mid-treatment probe", "Week 9", "Maintenance", "Recall"]
    sets = ("treated", "untreated", "pseudowords", "carrier phrases", "control")
    for dates in (6, 12, 45, probes):
        page = show(course(dates, sets, LONG_PHASES), width=width)
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        chart = page.locator(".chart").first
        assert chart.locator(".plot-name b").all_inner_texts() == sorted(sets)
        assert all(phase in text_of(page, "#progress") for phase in LONG_PHASES)
        for axis in (".dates", ".phases"):
            boxes = chart.locator(f"{axis} text").evaluate_all(BOXES)
            assert all(a["right"] + 2 < b["left"] for a, b in combinations(boxes, 2))
        labels = chart.locator(".dates text").evaluate_all(BOXES)
        point = chart.locator(".stress .point").last.bounding_box()
        assert labels[-1]["left"] < point["x"] + point["width"] / 2 < labels[-1]["right"]
        assert len(labels) == {6: 6, 12: 12, 45: 15}.get(dates != probes and dates, len(probes))
        sideways = "all => all.filter(e => e.scrollWidth > e.clientWidth).length"
        assert page.eval_on_selector_all("html, .scroll", sideways) == 0


def test_printing_gives_a_short_summary_and_the_trials_on_request(show):
    assert page_count(show(course(1, words=10), HALF_A_SECOND).pdf()) == 1
    for dates, sets in ((13, "abcdef"), (14, "ab"), (30, "abcdef")):
        visits = course(dates, sets, LONG_PHASES, words=1)
        latest = {"date": visits[-1].trial.date, "phase": LONG_PHASES[1], "word_set": "a"}
        rated = {"ear": Ear(sounds=True), **latest}
        visits += [outcome("added", "WWS", word=f"kangaroo{n}", **rated) for n in range(20)]
        page = show(visits)
        assert [page_count(page.pdf(format=paper)) for paper in ("A4", "Letter")] == [2, 2]

    page = show(course(6, words=2), HALF_A_SECOND)
    assert page_count(page.pdf(format="A4")) <= 2
    page.click("[data-show=equal]")
    page.check("#print-trials")
    assert page_count(page.pdf(format="A4")) > 3
    assert page.locator(".trial:not([hidden]) canvas").count() == len(rows_shown(page)) == 16


def test_a_long_report_lists_and_draws_only_what_is_near(show):
    page = show(course(2, words=55), HALF_A_SECOND, width=768)
    assert page.locator(".listed").count() == 200
    wait_until(lambda: page.evaluate("scrollTo(0, 1e9), more.hidden"))
    page.locator(".trial").last.scroll_into_view_if_needed()
    page.wait_for_selector(".trial:last-of-type canvas")
    assert page.locator(".listed").count() == 440
    wait_until(lambda: page.locator("canvas").count() < 25)


def test_an_added_syllable_is_marked_where_it_was_said(show):
    page = show([outcome("added")], Clip(3.0, bytes(RATE), {}, added=((3.5, 3.75),)))
    page.locator(".trial").scroll_into_view_if_needed()
    band = page.locator(".picture rect.added")
    assert (band.get_attribute("x"), band.get_attribute("width")) == ("50%", "25%")


def test_text_stays_text(show):
    markup = "</noscript></script><em>\"'&amp;<!-- cards --><!-- figure -->"
    facts = {"speaker": markup, "word_set": markup, "phase": markup, "reason": markup}
    page = show(
        [
            outcome(word=word, date=markup + day, raters={markup: "right"}, **facts)
            for word, day in (('"%b">', "1"), (markup, "2"))
        ],
        HALF_A_SECOND,
    )
    page.click(".play >> nth=0")
    assert page.inner_text("h1") == markup
    assert page.locator(".trial h3").all_text_contents() == ['"%b">', markup[:60]]
    assert (page.locator("em").count(), page.locator("figure").count()) == (0, 2)


def test_the_overview_links_to_each_report_and_has_no_trials(show):
    page = show([outcome(), outcome(speaker="../..", word="giraffe"), outcome(speaker="")])
    assert page.locator(".trial, figure").count() == 0
    page.click("a:text-is('../..')")
    assert page.locator(".trial h3").all_text_contents() == ["giraffe"]


def test_a_trial_is_drawn_and_plays_its_own_sound(score, record, say, open_page):
    original = np.pad(say("banana"), 5 * RATE)
    results = score(record("a.wav", original), "banana")
    keep_files = "const url = URL.createObjectURL; URL.createObjectURL = f => url(window.file = f)"
    page = open_page((results.folder / "report.html").as_uri(), script=keep_files)
    page.click(".play")
    page.wait_for_function("() => player.ended")
    assert page.locator(".picture line").count() == 6
    assert page.locator(".picture .pitch").first.get_attribute("d").count("M") > 10

    wav = bytes(page.evaluate("async () => [...new Uint8Array(await file.arrayBuffer())]"))
    info = soundfile.info(io.BytesIO(wav))
    assert (info.format, info.subtype, info.samplerate) == ("WAV", "PCM_16", RATE)
    played, _ = soundfile.read(io.BytesIO(wav))
    start = page.evaluate("JSON.parse(document.querySelector('figure').dataset.picture).start")
    assert start < float(results.syllables[0]["start"])
    assert float(results.syllables[-1]["end"]) < start + len(played) / RATE < start + 2
    assert np.corrcoef(played, original[round(start * RATE) :][: len(played)])[0, 1] > 0.999
    # The player for viewers with no scripts has the same sound, as libsndfile reads mu-law.
    stored = re.search('base64,([^"]*)', page.text_content("figure noscript"))[1]
    assert soundfile.read(io.BytesIO(base64.b64decode(stored)))[0] == pytest.approx(
        played, abs=1e-4
    )


def test_firefox_and_webkit_draw_and_play(webdriver_page, tmp_path):
    driver = webdriver_page(write_reports(tmp_path, [outcome()], HALF_A_SECOND).as_uri())
    button = driver.find_element("css selector", ".play")
    driver.execute_script("document.querySelector('.trial').scrollIntoView()")
    wait_until(lambda: driver.find_elements("css selector", ".picture canvas"))
    button.click()
    wait_until(lambda: driver.execute_script("return player.ended"))
    assert driver.execute_script("return player.duration") == pytest.approx(0.5, abs=0.01)

    play_the_stored_file = """
        const stored = document.querySelector("figure noscript").textContent;
        player.src = stored.match(/data:[^"]*/)[0];
        player.play();
    """
    driver.execute_script(play_the_stored_file)
    wait_until(lambda: driver.execute_script("return player.ended"))
    assert driver.execute_script("return player.duration") == pytest.approx(0.5, abs=0.01)
