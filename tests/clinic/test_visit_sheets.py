"""`lexstress score --words`. Most tests give the finder's answer."""

import numpy as np
import pytest

from stress.sound.audio import RATE
from stress.visit import attempts
from stress.visit.result import Token, Visit, Voice


@pytest.fixture
def searches(monkeypatch):
    """The recordings searched. The lower voice says tiger, and the higher tiger and banana."""
    searched = []

    def find_attempts(samples, entries, scorer, child, progress):
        searched.append(samples)
        tokens = (Token(0, 2, 0, "lower"), Token(2, 4, 0, "higher"), Token(4, 6, 1, "higher"))
        voices = (Voice("higher", 260, 2, 2, 2), Voice("lower", 110, 1, 0, 1))
        visit = Visit(tokens, voices, tuple(range(len(entries))), "higher", "it is higher")
        return visit.with_child(child)

    monkeypatch.setattr(attempts, "find_attempts", find_attempts)
    return searched


@pytest.fixture
def visit(record, say, searches, tmp_path):
    """Returns the words of the command for a new recording. Its name makes its sound its own."""
    (tmp_path / "list.txt").write_text("tiger\nbanana\ngiraffe\n")

    def visit(name="visit.wav"):
        said = [say(word) for word in ("tiger", "tiger", "banana")]
        sounds = [np.pad(sound, (0, 2 * RATE - len(sound))) for sound in said]
        audio = record(name, np.concatenate([*sounds, np.zeros(len(name))]))
        return audio, "--words", tmp_path / "list.txt"

    return visit


def trials(results, *columns):
    return [" ".join(word[name] for name in columns) for word in results.words]


def test_the_childs_attempts_are_scored_and_the_rest_is_said(score, visit):
    results = score(*visit(), "--child", "Zoë", "--date", "2 March 2026")
    assert trials(results, "speaker", "date", "word", "verdict") == [
        "Zoë 2026-03-02 tiger correct",
        "Zoë 2026-03-02 banana correct",
    ]
    assert all(2 < float(syllable["vowel_start"]) < 6 for syllable in results.syllables)
    for shown in (results.ran.out, (results.folder / "report.html").read_text("utf-8")):
        assert "The higher voice was taken" in shown
        assert "No attempt was found at: giraffe." in shown


def test_a_corrected_voice_is_kept_and_needs_no_second_search(score, visit, searches):
    score(*visit(), "--child", "C1")
    for options in (["--child-voice", "lower"], []):
        assert trials(score(*visit(), *options), "speaker", "word", "start") == ["C1 tiger 0.00"]
    assert len(searches) == 1


def test_an_edited_sheet_is_scored_and_never_replaced(score, lexstress, visit):
    out = score(*visit()).folder
    sheet = out / "trials/visit.csv"
    edited = sheet.read_text().replace("banana,", "banana,SWW")
    sheet.write_text(edited)
    for results in (score(out / "trials"), score(sheet), score(*visit())):
        assert trials(results, "word", "verdict") == ["tiger correct", "banana misplaced"]
        assert "No attempt was found at: giraffe." in results.ran.out
    assert "Your edited visit.csv" in results.ran.err
    refused = lexstress("score", *visit(), "--child-voice", "all", "--out", out)
    assert (refused.status, sheet.read_text()) == (1, edited)
    assert "holds your edits" in refused.err


def test_the_visits_of_a_named_child_add_up(score, visit):
    score(*visit("april/visit.wav"), "--child", "C1", "--date", "2026-04-06")
    both = score(*visit("in march/visit.wav"), "--child", "c1", "--date", "2026-03-02")
    dates = ["c1 2026-03-02"] * 2 + ["c1 2026-04-06"] * 2
    assert trials(both, "speaker", "date") == dates
    assert sorted(trials(score(both.folder / "trials"), "date")) == [d[3:] for d in dates]
    unnamed = score(*visit("other.wav"))
    assert trials(unnamed, "speaker", "word") == [" tiger", " banana"]
    assert "--child" in unnamed.ran.err


def test_a_recording_saved_over_an_earlier_one_does_not_stand_for_both(score, visit):
    first, *words = visit()
    score(first, *words, "--child", "C1", "--date", "2026-03-02")
    visit("second.wav")[0].replace(first)
    results = score(first, *words, "--child", "C1", "--date", "2026-04-06")
    assert trials(results, "date") == ["2026-04-06"] * 2
    assert "has been replaced" in results.ran.err


def test_a_visit_with_no_attempt_is_refused(lexstress, record, tmp_path):
    (tmp_path / "list.txt").write_text("tiger\n")
    audio = record("quiet.wav", np.zeros(3 * RATE))
    ran = lexstress("score", audio, "--words", tmp_path / "list.txt", "--out", tmp_path / "out")
    assert ran.status == 1
    assert "quiet.wav: no attempt at a listed word was found" in ran.err


def test_a_recording_named_for_another_child_is_refused(lexstress, visit, tmp_path):
    ran = lexstress(
        "score", *visit("C02 2026-04-06.wav"), "--child", "C01", "--out", tmp_path / "o"
    )
    assert ran.status == 1
    assert "its name gives another child than C01" in ran.err


def test_a_folder_keeps_the_accent_that_it_was_scored_with(score, record, say):
    audio = record("take.wav", say("moustache"))
    first = score(audio, "moustache", "--accent", "british").words[0]["expected"]
    assert first == score(audio, "moustache").words[0]["expected"] == "WS"
