"""`lexstress sample`, and the README's first example, which rests on it."""

import re
import shlex
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def arguments(command):
    words = shlex.split(command, comments=True)[1:]
    return [*words, "--nj", 1] if "--out" in words else words


def without_numbers(text):
    """A probability's last digit may differ between processors."""
    return re.sub(r"\d", "0", text)


def test_the_readme_s_example_runs_as_typed_and_prints_what_it_shows(lexstress, root, monkeypatch):
    served = []
    monkeypatch.setattr("stress.clinic.server.serve", lambda *_, **options: served.append(options))
    example = re.search(r"```console\n(.*?)```", (root / "README.md").read_text("utf-8"), re.S)[1]
    for command, shown in re.findall(r"^\$ (lexstress .*)\n((?:[^$].*\n)*)", example, re.M):
        words = arguments(command)
        ran = lexstress(*words, *(["--port", 0] if words[0] == "review" else []))
        assert (ran.status, ran.err) == (0, ""), command
        assert without_numbers(ran.out).startswith(without_numbers(shown.removesuffix("...\n")))
    assert served == [{"open_browser": True}]


def test_the_commands_that_it_suggests_run_as_typed(lexstress):
    printed = lexstress("sample", "my sample").out
    assert "synthetic" in printed
    commands = printed.partition("Try:\n")[2].splitlines()
    word, sheet, visit, corpus = (lexstress(*arguments(command)).out for command in commands)
    assert word.splitlines()[1].split()[:4] == ["banana", "WSW", "WSW", "correct"]
    assert sheet.startswith("8 trials of Sample.\n2 visits")
    assert "The higher voice was taken" in visit
    assert "giraffe." in visit
    assert corpus.startswith("Aligned 5 of 5 utterances")


def test_it_replaces_no_file_of_the_user_s(lexstress):
    Path("trials.csv").write_text("mine")
    assert "trials.csv: is there already" in lexstress("sample", ".").err
    assert "trials.csv: is a file" in lexstress("sample", "trials.csv").err
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]
