"""Faults while scoring a sheet, and the user's own files."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from stress.clinic import rendering
from stress.clinic.output import open_output
from stress.jobs import WORKER_DIED
from stress.score.scorer import Scorer


@pytest.fixture
def sheet(record, sheet_of):
    record("a.wav", "banana")
    return sheet_of("audio,text", ("a.wav", "banana"))


def contents(folder):
    files = (
        path for path in folder.rglob("*") if path.is_file() and ".lexstress" not in path.parts
    )
    return {path: path.read_bytes() for path in files}


def workers_of(process):
    deadline = time.monotonic() + 60
    while len(workers := psutil.Process(process.pid).children()) < 2:
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return workers


def test_results_beside_the_sheet_change_none_of_the_users_files(score, sheet, tmp_path):
    (tmp_path / "a.TextGrid").write_text("mine")
    before = contents(tmp_path)
    for _ in range(2):
        assert score(sheet, out=".").words[0]["verdict"] == "correct"
    assert before.items() <= contents(tmp_path).items()


@pytest.mark.parametrize("name", ["words.csv", "summary.csv", "results.xlsx", "report.html"])
def test_a_users_file_with_a_results_name_is_not_replaced(lexstress, sheet, tmp_path, name):
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    ran = lexstress("score", sheet, "--out", tmp_path)
    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert f"{name}: " in ran.err
    assert contents(tmp_path) == before


def test_a_result_that_was_edited_or_is_the_input_is_not_replaced(lexstress, score, sheet):
    folder = score(sheet).folder
    assert lexstress("score", folder / "words.csv", "--out", folder).status == 1
    with (folder / "summary.csv").open("a") as file:
        file.write("my note\n")
    before = contents(folder)
    assert lexstress("score", sheet, "--out", folder).status == 1
    assert contents(folder) == before


def test_a_new_run_leaves_no_stale_results(score, sheet, sheet_of):
    rows = [("a.wav", "banana", speaker, "right") for speaker in ("C1", "C2")]
    folder = score(sheet_of("audio,text,speaker,rater", *rows)).folder
    stale = [folder / "reports/report-C2.html", folder / "agreement.csv"]
    assert all(path.exists() for path in stale)
    score(sheet_of("audio,text,speaker", rows[0][:3]))
    assert not any(path.exists() for path in stale)


def test_a_folder_that_cannot_be_written(lexstress, sheet, tmp_path):
    (tmp_path / "locked").mkdir(0o500)
    places = [sheet, sheet / "out"] + [tmp_path / "locked"] * (os.geteuid() != 0)
    for out in places:
        ran = lexstress("score", sheet, "--out", out)
        assert (ran.status, ran.err.count("\n")) == (1, 1)
        assert f"{out}: cannot write" in ran.err


def test_two_runs_cannot_share_a_folder(lexstress, sheet, tmp_path, monkeypatch):
    monkeypatch.setattr("stress.clinic.output._LOCK_SECONDS", 0)
    with open_output(tmp_path / "out"):
        assert "another lexstress" in lexstress("score", sheet, "--out", tmp_path / "out").err


@pytest.mark.parametrize("room", [2_000, 20_000, 35_000])
def test_a_full_disk_leaves_the_last_results_whole(score, start, sheet, sheet_of, room):
    folder = score(sheet).folder
    before = contents(folder)
    process = start(
        *("score", sheet_of("audio,text", ("a.wav", "BAnana")), "--out", folder),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    out, err = process.communicate()
    assert (process.returncode, out) == (1, "")
    assert err == f"lexstress: {folder}: cannot write the results: File too large\n"
    assert contents(folder) == before


def test_a_killed_run_leaves_no_results_and_no_process(score, start, sheet, sheet_of, tmp_path):
    many = sheet_of("audio,text", *[("a.wav", "banana")] * 5000)
    process = start("score", many, "--out", tmp_path / "out", "--nj", 2)
    workers_of(process)
    process.kill()
    process.communicate(timeout=60)  # returns only when the workers have gone too
    assert not contents(tmp_path / "out")
    assert len(score(sheet_of("audio,text", ("a.wav", "banana"))).words) == 1


@pytest.mark.parametrize("rows", [3, 40])
def test_a_trial_that_kills_its_worker_costs_only_itself(score, sheet, sheet_of, monkeypatch, rows):
    usual = Scorer.steps

    def crashing(scorer, audio, text, *others, **options):
        if text == "tiger":
            signal.raise_signal(signal.SIGKILL)
        return usual(scorer, audio, text, *others, **options)

    monkeypatch.setattr(Scorer, "steps", crashing)  # Forked workers inherit it.
    texts = ["banana", "tiger", *["banana"] * (rows - 2)]
    words = score(sheet_of("audio,text", *(("a.wav", text) for text in texts)), nj=2).words
    culprit = words.pop(1)
    assert (culprit["verdict"], culprit["expected"]) == ("unscorable", "SW")
    assert culprit["reason"] == WORKER_DIED
    assert [word["verdict"] for word in words] == ["correct"] * (rows - 1)


@pytest.mark.parametrize("held", ["results.xlsx", "words.csv", "a.TextGrid"])
def test_a_file_that_excel_holds_leaves_the_last_results_whole(
    lexstress, score, sheet, sheet_of, monkeypatch, held
):
    folder = score(sheet).folder
    before, other = contents(folder), sheet_of("audio,text", ("a.wav", "BAnana"))

    def as_windows(function):
        def refusing(*paths):
            if held in (Path(path).name for path in paths):
                raise PermissionError(13, "The file is being used by another process")
            return function(*paths)

        return refusing

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", as_windows(Path.replace))
        ran = lexstress("score", other, "--out", folder)
    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert f"{held}: cannot be replaced" in ran.err
    assert contents(folder) == before
    assert score(other).words[0]["word"] == "BAnana"


def test_a_run_killed_while_it_moves_files_is_not_taken_for_whole(score, sheet, sheet_of):
    folder = score(sheet).folder
    other = sheet_of("audio,text", ("a.wav", "BAnana"))
    script = """
import os, sys
from stress.cli import main
sys.addaudithook(
    lambda event, paths: event == "os.rename" and paths[1].endswith("report.html") and os._exit(9)
)
main(sys.argv[1:])
"""
    command = [sys.executable, "-c", script, "score", other, "--out", folder]
    assert subprocess.run(command).returncode == 9
    assert not (folder / "words.csv").exists()
    assert score(other).words[0]["word"] == "BAnana"


def test_a_trial_that_cannot_be_drawn_costs_only_itself(score, sheet, sheet_of, monkeypatch):
    draw_cards = rendering.draw_cards

    def faulty(outcome, file, clips):
        if outcome.trial.row == 1 and clips:
            raise ZeroDivisionError
        return draw_cards(outcome, file, clips)

    monkeypatch.setattr(rendering, "draw_cards", faulty)
    first, second = score(sheet_of("audio,text", *[("a.wav", "banana")] * 2)).words
    assert (first["verdict"], second["verdict"]) == ("unscorable", "correct")
    assert "ZeroDivisionError" in first["reason"]
