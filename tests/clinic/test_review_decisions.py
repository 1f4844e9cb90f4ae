"""A review's decisions reach the tables, and outlast whatever happens to the folder."""

import json
import shutil
from pathlib import Path

import pytest

from stress.clinic.review.changes import Change
from stress.clinic.review.decisions import Decision, Stimulus, TrialKey
from stress.clinic.review.matching import match_decisions
from stress.clinic.review.session import open_session
from stress.clinic.review.sound import is_available
from stress.clinic.review.updates import Updater
from stress.errors import LexstressError
from tests.clinic.conftest import Results

HEADER = "audio,text,start,end,speaker"
ROWS = [
    ("audio/visit.wav", "banana", 0, 2, "C1"),
    ("audio/visit.wav", "canoe", 2, 4, "C1"),
    ("audio/visit.wav", "paper", 4, 6, "C1"),
]


@pytest.fixture
def results(score, record_in_turn, sheet_of):
    """The child says "tiger" for canoe, and the sheet lacks her last word."""
    record_in_turn("audio/visit.wav", "banana", "tiger", "paper", "giraffe")
    return score(sheet_of(HEADER, *ROWS))


def decide(folder, *steps, update=True):
    """Each step is a row, and the fields of a `Change` to it."""
    with open_session(folder) as session:
        ids = list(session.results.review.trials)
        for row, fields in steps:
            if fields.get("beside"):
                session.change(Change("new", **fields | {"beside": ids[row - 1]}))
            else:
                session.change(Change(ids[row - 1], **fields))
        if update:
            Updater(session).update()


def finals(results):
    return [(word["word"], word["final"], word["by_ear"]) for word in results.words]


EVERY_KIND = [
    (1, {"beats": "equal", "sounds": True, "smooth": False}),
    (2, {"word": Stimulus("tiger")}),
    (2, {"span": (2.1, 3.5)}),
    (3, {"discarded": True}),
    (1, {"beside": True, "word": Stimulus("giraffe"), "span": (6.0, 7.5)}),
]
DECIDED = [("banana", "equal", "1"), ("tiger", "correct", "0"), ("giraffe", "correct", "0")]


def test_the_tables_follow_and_are_what_a_second_run_writes(results, score, tmp_path):
    own = {path: path.read_bytes() for path in (tmp_path / "trials.csv", *tmp_path.glob("audio/*"))}
    decide(results.folder, *EVERY_KIND)
    assert finals(results) == DECIDED
    banana, tiger, giraffe = results.words
    assert (banana["verdict"], banana["sounds"], banana["smooth"]) == ("correct", "1", "0")
    assert (tiger["start"], tiger["end"]) == ("2.100", "3.500")
    assert (giraffe["row"], giraffe["speaker"]) == ("4", "C1")
    assert results.table("summary")[-1]["percent_correct"] == "66.7"
    names = (
        "words.csv",
        "syllables.csv",
        "summary.csv",
        "report.html",
        "textgrids/audio/visit.TextGrid",
    )
    reviewed = [(results.folder / name).read_bytes() for name in names]
    ran = score(tmp_path / "trials.csv").ran
    assert [(results.folder / name).read_bytes() for name in names] == reviewed
    assert "review: 1 discarded, 1 added, 1 given another word" in ran.out
    assert b"1 discarded" in reviewed[3]
    assert all(path.read_bytes() == content for path, content in own.items())


def test_a_typed_word_is_read_as_a_line_of_a_word_list(results):
    cases = [
        (Stimulus("umbrella WSW", set="treated"), Stimulus("umbrella", "WSW", set="treated")),
        (Stimulus("baguti (w-s-w)"), Stimulus("baguti", "WSW")),
        (Stimulus("umbrella, SWW, untreated"), Stimulus("umbrella", "SWW", set="untreated")),
        (Stimulus("umbrella SWW", "WSW"), Stimulus("umbrella", "WSW")),
        (Stimulus("baGUti"), Stimulus("baGUti")),
        (Stimulus("look, a tiger"), Stimulus("look, a tiger")),
    ]
    with open_session(results.folder) as session:
        trial = next(iter(session.results.review.trials))
        for typed, read in cases:
            for is_typed, word in ((True, read), (False, typed)):
                session.change(Change(trial, word=typed, is_typed=is_typed))
                assert session.results.review.trials[trial].decision.word == word
        with pytest.raises(LexstressError, match="'tiger SWZ'"):
            session.change(Change(trial, word=Stimulus("tiger SWZ"), is_typed=True))


def test_an_option_that_the_results_were_not_scored_with_is_refused(results, lexstress, tmp_path):
    for option in (["--accent", "british"], ["--lexicon", tmp_path / "own.txt"]):
        ran = lexstress("review", results.folder, *option, "--port", 0, "--no-browser")
        assert ran.status == 1
        assert f"was not scored with this {option[0]}" in ran.err


def test_taking_every_decision_back_restores_the_results(results):
    before = results.words
    decide(results.folder, *EVERY_KIND[:4])
    decide(
        results.folder,
        (1, {"beats": None, "sounds": None, "smooth": None}),
        (2, {"word": Stimulus("canoe"), "span": (2.0, 4.0)}),
        (3, {"discarded": False}),
    )
    assert results.words == before
    assert json.loads((results.folder / "review.json").read_text())["decisions"] == []


def test_decisions_outlast_new_rows_another_order_and_new_names(results, score, sheet_of, tmp_path):
    decide(results.folder, *EVERY_KIND, update=False)
    (tmp_path / "audio").rename(tmp_path / "sound")
    results.folder.rename(tmp_path / "march")
    rows = [("sound/visit.wav", *row[1:4], "C07") for row in reversed(ROWS)]
    sheet = sheet_of(HEADER, ("sound/visit.wav", "banana", 2, 4, "C07"), *rows)
    again = score(sheet, out="march")
    assert finals(again) == [("banana", "unscorable", "0"), DECIDED[1], DECIDED[0], DECIDED[2]]
    assert {word["speaker"] for word in again.words} == {"C07"}


def test_a_decision_waits_while_its_recording_is_another(results, score, record_in_turn, tmp_path):
    decide(results.folder, (1, {"beats": "equal"}))
    record_in_turn("audio/visit.wav", "banana", "tiger", "paper", "canoe")
    other = score(tmp_path / "trials.csv")
    assert finals(other)[0] == ("banana", "correct", "0")
    assert "kept but not used" in other.ran.out + other.ran.err
    decide(results.folder, (2, {"discarded": True}))
    record_in_turn("audio/visit.wav", "banana", "tiger", "paper", "giraffe")
    assert finals(score(tmp_path / "trials.csv"))[:2] == [DECIDED[0], ("canoe", "unscorable", "0")]


@pytest.mark.parametrize("moved", ["results", "results elsewhere", "audio", "everything"])
def test_the_review_finds_its_recording_after_a_folder_is_renamed(results, tmp_path, moved):
    folder, everything = results.folder, tmp_path.with_name(f"{tmp_path.name}-renamed")
    if moved == "results":
        folder = folder.rename(tmp_path / "march")
    elif moved == "results elsewhere":
        (tmp_path / "deep").mkdir()
        folder = folder.rename(tmp_path / "deep/march")
    elif moved == "audio":
        (tmp_path / "audio").rename(tmp_path / "sound")
    else:
        folder = tmp_path.rename(everything) / "out"
    for step in EVERY_KIND:
        decide(folder, step)
    assert finals(Results(folder, None)) == DECIDED


def test_judging_needs_no_recording_and_loses_none_of_the_results(results, tmp_path):
    before = results.syllables, (results.folder / "textgrids/audio/visit.TextGrid").read_bytes()
    size = (results.folder / "report.html").stat().st_size
    shutil.rmtree(tmp_path / "audio")
    with open_session(results.folder) as session:
        assert not is_available(session.results.run.recordings[0])
    decide(results.folder, (1, {"beats": "equal"}))
    assert finals(results)[::2] == [DECIDED[0], ("paper", "correct", "0")]
    after = results.syllables, (results.folder / "textgrids/audio/visit.TextGrid").read_bytes()
    assert after == before
    assert (results.folder / "report.html").stat().st_size == pytest.approx(size, rel=0.05)


def test_every_trial_can_be_discarded(results):
    decide(results.folder, *((row, {"discarded": True}) for row in (1, 2, 3)))
    assert results.words == []
    decide(results.folder, (1, {"discarded": False}))
    assert finals(results) == [("banana", "correct", "0")]


def test_a_judgement_scores_nothing_again(results, monkeypatch):
    monkeypatch.setattr("stress.score.scorer.Scorer.__init__", pytest.fail)
    decide(results.folder, (2, {"beats": "wrong"}))
    assert finals(results)[1] == ("canoe", "wrong", "1")


def test_a_table_that_she_edited_is_never_replaced_and_the_decision_is_kept(results):
    (results.folder / "summary.csv").write_text("my notes")
    with pytest.raises(LexstressError, match=r"summary\.csv: holds your own work"):
        decide(results.folder, (1, {"beats": "equal"}))
    assert (results.folder / "summary.csv").rename(
        results.folder / "mine.csv"
    ).read_text() == "my notes"
    decide(results.folder)
    assert finals(results)[0] == DECIDED[0]


@pytest.mark.parametrize("text", ["", '{"format": 1, "decisions": [{"tri', '{"format": 2}', "[]"])
def test_a_decisions_file_that_cannot_be_read_stops_both_commands(
    lexstress, results, tmp_path, text
):
    (results.folder / "review.json").write_text(text)
    score = ("score", tmp_path / "trials.csv", "--out", results.folder)
    for command in (score, ("review", results.folder, "--port", 0, "--no-browser")):
        ran = lexstress(*command)
        assert (ran.status, ran.err.count("\n")) == (1, 1)
        assert "review.json: " in ran.err
    assert (results.folder / "review.json").read_text() == text


def test_a_folder_of_0_2_0_asks_to_be_scored_again(lexstress, score, written_by_0_2_0, tmp_path):
    ran = lexstress("review", tmp_path / "results", "--port", 0, "--no-browser")
    assert ran.status == 1
    assert "run the same lexstress score command again" in ran.err
    results = score(written_by_0_2_0, out="results")
    decide(results.folder, (1, {"span": (0.1, 1.0)}), (2, {"beats": "wrong"}))
    assert [(word["final"], word["corrected"]) for word in results.words] == [
        ("correct", "1"),
        ("wrong", "0"),
        ("correct", "0"),
    ]


def test_the_stored_run_does_not_name_the_home_folder(results, score, tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    stored = (score(tmp_path / "trials.csv").folder / ".lexstress/run.bin").read_bytes()
    assert b"audio/visit.wav" in stored
    assert tmp_path.name.encode() not in stored


def key(text="banana", span=(1.0, 2.0), sound="1-a", audio="a.wav", speaker="C1", **more):
    return TrialKey(
        sound, audio, speaker, "", Stimulus(text, more.pop("pattern", "")), span, **more
    )


@pytest.mark.parametrize(
    ("decision", "keys", "owner"),
    [
        (Decision(key()), [key(speaker="C2", audio="copy.wav"), key()], 1),
        (Decision(key()), [key(speaker="C08", audio="copy.wav"), key(speaker="C07")], 1),
        (Decision(key(repeat=1)), [key(), key(repeat=1)], 1),
        (Decision(key()), [key(span=(2.1, 3.0)), key(span=(0.9, 1.9))], 1),
        (Decision(key()), [key(span=(1.05, 2.0)), key()], 1),
        (Decision(key(), word=Stimulus("tiger")), [key("tiger")], 0),
        (Decision(key(), added="new"), [key(span=(1.1, 2.1))], 0),
        (Decision(key()), [key(span=(1.0, 3.5))], None),
        (Decision(key()), [key(span=(None, None))], None),
        (Decision(key()), [key("BAnana"), key(pattern="SWW")], None),
        (Decision(key()), [key(sound="1-b")], None),
        (Decision(key(sound="")), [key(sound="", audio="b.wav")], None),
    ],
)
def test_a_decision_goes_only_to_the_attempt_that_it_was_about(decision, keys, owner):
    expected = ({}, [decision]) if owner is None else ({keys[owner]: decision}, [])
    assert match_decisions(keys, [decision]) == expected


@pytest.mark.parametrize("damage", [b'"../visit.TextGrid"', b"7"])
def test_a_stored_run_that_is_damaged_or_reaches_outside_is_refused(lexstress, results, damage):
    stored = results.folder / ".lexstress/run.bin"
    stored.write_bytes(stored.read_bytes().replace(b'"textgrids/audio/visit.TextGrid"', damage))
    ran = lexstress("review", results.folder, "--port", 0, "--no-browser")
    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert "run.bin: damaged" in ran.err
