import json
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import openpyxl
import pytest

from stress.clinic import batch
from stress.clinic.measures import SyllableMeasures, WordMeasures
from stress.clinic.outcome import MeasuredWord
from stress.clinic.terminal import describe_words
from stress.score.result import SyllableResult, WordResult
from stress.score.scorer import Scorer
from stress.sound.audio import RATE


def test_one_word_in_the_terminal(lexstress, record):
    ran = lexstress("score", record("a.wav", "banana"), "banana")
    assert (ran.status, ran.err) == (0, "")
    assert ran.out.splitlines()[1].split()[:4] == ["banana", "WSW", "WSW", "correct"]
    assert [line.split()[0] for line in ran.out.splitlines()[-3:]] == ["ba", "NA", "na"]


def test_a_batch_says_why_its_first_unscorable_word_is(lexstress, record, sheet_of, tmp_path):
    record("a.wav", "banana")
    sheet = sheet_of("audio,text", ("a.wav", "banana"), ("b.wav", "tiger"), ("c.wav", "tiger"))
    printed = lexstress("score", sheet, "--out", tmp_path / "out").out
    assert "in trial 2: b.wav: No such file" in printed
    assert "c.wav" not in printed


def test_the_target_changes_the_verdict_and_not_what_is_heard(lexstress, record):
    audio = record("a.wav", "banana")
    plain, *others = (
        json.loads(lexstress("score", audio, *words, "--json").out)["words"][0]
        for words in (["banana"], ["--pattern", "SWW", "banana"], ["BAnana"])
    )
    assert plain["verdict"] == "correct"
    assert plain["measures"]["pvi_duration"] < 0
    for other in others:
        assert (other["expected"], other["verdict"]) == ("SWW", "misplaced")
        assert (other["heard"], other["syllables"]) == (plain["heard"], plain["syllables"])


def test_with_no_text_the_strong_syllables_are_marked(lexstress, record):
    ran = lexstress("score", record("a.wav", "potato"))
    assert ran.status == 0
    assert "".join(line[9] for line in ran.out.splitlines()[1:]) == "WSW"
    assert lexstress("score", record("b.wav", np.zeros(RATE))).out.startswith("unscorable: ")


def test_a_transcript_may_be_a_file(lexstress, record, tmp_path):
    (tmp_path / "said.txt").write_text("a paper\r\nbanana\r\n", "utf-16")
    ran = lexstress("score", record("a.wav", "a paper banana"), tmp_path / "said.txt", "--json")
    assert [word["word"] for word in json.loads(ran.out)["words"]] == ["a", "paper", "banana"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["gone.wav", "banana"], "gone.wav: no such file"),
        (["a.wav", " "], "TEXT is empty"),
        (["a.wav", "banana", "--pattern", "WXW"], "WXW"),
        (["a.wav", "banana", "--phones", "B Q"], "ARPAbet"),
        (["a.wav", "banana", "--start", "soon"], "not a time"),
        (["a.wav", "banana", "--model", "nowhere"], "nowhere"),
        (["a.wav", "banana", "--lexicon", "nowhere"], "nowhere"),
        (["a.wav", "--pattern", "SW"], "need the TEXT"),
        (["a.wav", "banana", "--fast"], "--fast"),
        (["a.wav", "banana", "--accent", "martian"], "martian"),
        (["a.wav", "--words", "trials.csv"], "--out DIR"),
        (["a.wav", "--words", "gone.txt", "--out", "o"], "gone.txt"),
        (["a.wav", "--out", "o", "--child-voice", "lower"], "goes with --words"),
        (["trials.csv", "--out", "o", "--words", "trials.csv"], "one recording"),
        (["trials.csv", "--out", "o", "--column", "Kiddo=child"], "'Kiddo'"),
        (["trials.csv", "--out", "o", "--date", "31/2/2026"], "not a date"),
        (["trials.csv"], "--out DIR"),
        (["trials.csv", "banana", "--out", "o"], "takes no TEXT"),
        (["trials.csv", "--out", "o", "--pattern", "SW"], "a pattern column"),
        (["trials.csv", "--out", "o", "--json"], "--json"),
        (["trials.csv", "--out", "o", "--nj", "0"], "--nj"),
        (["trials.csv", "--out", "o", "--model", "nowhere"], "nowhere"),
    ],
)
def test_a_command_that_cannot_do_its_job_says_why_in_one_line(
    lexstress, record, sheet_of, tmp_path, monkeypatch, words, cause
):
    record("a.wav", "banana")
    sheet_of("audio,text", ("a.wav", "banana"))
    monkeypatch.chdir(tmp_path)
    ran = lexstress("score", *words)
    assert ran.status != 0
    assert ran.out == ""
    assert ran.err.count("\n") == 1
    assert cause in ran.err
    assert not (tmp_path / "o/words.csv").exists()


def test_the_bare_command_gives_its_help_and_its_version(lexstress):
    ran = lexstress()
    assert (ran.status, "lexstress sample demo" in " ".join(ran.out.split())) == (0, True)
    assert re.fullmatch(r"lexstress \d+\.\d+\.\d+\n", lexstress("--version").out)


def test_the_quick_exit_keeps_the_output_the_status_and_the_exit_handlers():
    program = """
import atexit
from stress.process import run_and_exit
run_and_exit(lambda: atexit.register(print, "handler") and print("buffered") or 3)
"""
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, env=buffered)
    assert (ran.returncode, ran.stdout.split()) == (3, [b"buffered", b"handler"])


def test_one_word_loads_nothing_that_only_batches_or_training_need(record):
    program = "import sys, stress.cli; stress.cli.main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", program, "score", record("a.wav", "banana"), "banana"]
    loaded = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert "stress.score.scorer" in loaded
    assert not loaded & {"torch", "lhotse", "kalpy", "scipy", "jinja2", "xlsxwriter", "starlette"}


def test_the_tables_of_a_sheet(score, record, sheet_of):
    record("a.wav", "a paper banana")
    record("b.wav", "tiger")
    sheet = sheet_of(
        "audio,text,age,verdict,notes",
        ("a.wav", "a paper banana", "5;6", "mine", "tired"),
        ("b.wav", "tiger", "", "", ""),
    )
    results = score(sheet)
    assert list(results.words[0])[:7] == [
        *("row", "audio", "word_index", "word", "expected", "heard", "verdict")
    ]
    assert [(w["row"], w["word_index"], w["word"], w["verdict"]) for w in results.words] == [
        ("1", "0", "a", "monosyllable"),
        ("1", "1", "paper", "correct"),
        ("1", "2", "banana", "correct"),
        ("2", "0", "tiger", "correct"),
    ]
    banana = results.words[2]
    assert (banana["notes"], banana["sheet_verdict"], banana["age_years"]) == (
        "tired",
        "mine",
        "5.5",
    )
    for word in results.words:
        place = (word["row"], word["word_index"])
        own = [s for s in results.syllables if (s["row"], s["word_index"]) == place]
        assert len(own) == len(word["heard"])
        for s in own:
            times = [float(s[name]) for name in ("start", "vowel_start", "vowel_end", "end")]
            assert times == sorted(times)
    first, second = (
        float(s["vowel_end"]) - float(s["vowel_start"]) for s in results.syllables[-2:]
    )
    pvi = 200 * (first - second) / (first + second)
    assert float(results.words[3]["pvi_duration"]) == pytest.approx(pvi, abs=0.2)
    summary = {row["target"]: row["scorable"] for row in results.table("summary")}
    assert summary == {"SW": "2", "WS": "1", "all": "3"}
    workbook = openpyxl.load_workbook(results.folder / "results.xlsx")
    assert [row[3] for row in workbook["Words"].values] == ["word", "paper", "banana", "tiger"]


def test_a_folder_of_files_named_after_their_words(score, record, tmp_path):
    record("in/C1/01 banana.wav", "banana")
    record("in/C2/tiger_2.wav", "tiger")
    for _ in range(2):  # the second run must not take the first one's tables for a sheet
        words = score(tmp_path / "in", out="in").words
        assert [(w["speaker"], w["word"], w["verdict"]) for w in words] == [
            ("C1", "banana", "correct"),
            ("C2", "tiger", "correct"),
        ]


def test_the_example_sheet(score, record, say, root, tmp_path):
    for name in ("tiger", "giraffe", "banana"):
        record(f"march/{name}.m4a", name)
    record("march/pseudoword.m4a", "bateegoo")
    said = [say(word) for word in ("tiger", "giraffe", "banana", "bateegoo")]
    record("april.wav", np.concatenate([np.pad(s, (0, 2 * RATE - len(s))) for s in said]))
    results = score(shutil.copy(root / "docs/examples/trials.csv", tmp_path))
    assert results.ran.err == ""
    assert [word["expected"] for word in results.words] == ["SW", "WS", "WSW", "WSW"] * 2
    in_april = [float(s["vowel_start"]) for s in results.syllables if s["row"] == "7"]
    assert len(in_april) == 3
    assert all(4 < time < 6 for time in in_april)
    raters = [row for row in results.table("agreement") if row["first"] == "rater 1"]
    assert [(row["n"], row["percent"], row["kappa"]) for row in raters] == [("8", "100.0", "1.0")]


@pytest.mark.parametrize("step", [(Scorer, "steps"), (batch, "measure"), (batch, "make_clips")])
def test_an_unforeseen_fault_costs_only_its_own_trial(score, record, sheet_of, monkeypatch, step):
    original, calls = getattr(*step), []

    def fails_once(*args, **options):
        calls.append(args)
        return original(*args, **options) if len(calls) > 1 else [][0]

    monkeypatch.setattr(*step, fails_once)
    record("a.wav", "banana")
    first, second = score(sheet_of("audio,text", ("a.wav", "tiger"), ("a.wav", "banana"))).words
    assert (first["verdict"], first["expected"], second["verdict"]) == (
        "unscorable",
        "SW",
        "correct",
    )
    assert "IndexError" in first["reason"]


def test_a_batch_says_what_it_understood_and_its_totals_follow_the_ear(score, record, sheet_of):
    record("a.wav", "banana")
    rows = [("Maya", "a.wav", "banana", rating, "2") for rating in ("wrong", "", "SWW", "right")]
    printed = score(sheet_of("Patient,audio,text,SLP,room", *rows)).ran.out
    lines = printed.splitlines()
    assert lines[0] == "4 trials of Maya."
    assert "'Patient' = child" in printed
    assert "Only carried along: 'room'." in lines
    total = next(line for line in lines if line.startswith("all")).split()
    assert (total[1], total[3], *total[-2:]) == ("50%", "4", "3", "100%")
    assert "Judged by ear, which has the last word: 3 of 4." in lines


def test_a_rating_that_fits_no_word_is_named(score, record, sheet_of):
    record("a.wav", "paper banana")
    printed = score(sheet_of("audio,text,rater", ("a.wav", "paper banana", "WS"))).ran.out
    assert "was not used, in trial 1." in printed


def test_the_accent_reaches_a_batch(score, record, sheet_of):
    record("a.wav", "garage")
    sheet = sheet_of("audio,text", ("a.wav", "garage"))
    targets = [score(sheet, "--accent", name).words[0]["expected"] for name in ("us", "british")]
    assert [target[0] for target in targets] == ["W", "S"]


def test_a_recording_with_a_label_file(score, record, say, tmp_path):
    said = [say(word) for word in ("tiger", "banana")]
    audio = record("a.wav", np.concatenate([np.pad(s, (0, 2 * RATE - len(s))) for s in said]))
    (tmp_path / "marks.txt").write_text("0\t2\ttiger\n2\t4\tbanana\n")
    words = score(audio, tmp_path / "marks.txt", "--child", "C1").words
    assert [(w["speaker"], w["word"], w["verdict"]) for w in words] == [
        ("C1", "tiger", "correct"),
        ("C1", "banana", "correct"),
    ]


def test_the_terminal_shows_a_dropped_syllable_and_a_gap():
    said = [SyllableResult(i, i, i + 0.5, i, i + 0.4, p, p, "") for i, p in ((1, 0.9), (2, 0.1))]
    measures = SyllableMeasures(*[100] * len(SyllableMeasures.__annotations__))
    word = MeasuredWord(
        WordResult(0, "banana", "dropped", "WSW", "-SW", syllables=tuple(said)),
        WordMeasures(gap_ms=400),
        dict.fromkeys((1, 2), measures),
    )
    lines = describe_words([word]).splitlines()
    assert lines[1].split()[:4] == ["banana", "WSW", "-SW", "dropped"]
    assert "not smooth: a gap of 400 ms" in lines[1]
    assert lines[2] == "(S = main stress, W = weak, - = dropped)"
    assert [line.split()[:2] for line in lines[-3:]] == [
        ["ba", "dropped"],
        ["NA", "1.00-1.50"],
        ["na", "2.00-2.50"],
    ]
