"""What 0.3.0 stored opens whole, after it has been moved to another folder."""

import csv
import json

import numpy as np
import pytest

from stress.cli import main
from stress.clinic.practice.attempts import open_attempts
from stress.clinic.review.changes import Change
from stress.clinic.review.session import open_session
from stress.clinic.review.updates import Updater
from stress.clinic.visit_sheets import found_visits
from stress.corpus.utterances import read_description, read_utterances
from stress.errors import LexstressError
from stress.recipe.data.alignments import read_alignments
from stress.recipe.steps.stamps import Stamp, file_checksums
from stress.sheet.word_list import Prompt


@pytest.fixture
def clinic(written_by_0_3_0, monkeypatch):
    monkeypatch.chdir(written_by_0_3_0 / "clinic")
    return written_by_0_3_0 / "clinic"


def table(path, *columns):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [{name: row[name] for name in columns or row} for row in csv.DictReader(file)]


def test_a_review_goes_on_from_the_stored_run_and_its_decisions(clinic):
    tiger, paper = table(clinic / "results/words.csv")
    with open_session(clinic / "results") as session:
        session.change(Change(list(session.results.review.trials)[1], beats="misplaced"))
        Updater(session).update()
    after = table(clinic / "results/words.csv", *tiger)
    assert after[0] == tiger  # Every figure of the stored run is as it was.
    assert (tiger["verdict"], tiger["final"], tiger["sounds"]) == ("correct", "equal", "0")
    assert (paper["final"], after[1]["word"], after[1]["final"]) == (
        "correct",
        "paper",
        "misplaced",
    )


@pytest.mark.parametrize(
    "source", [["results/trials"], ["audio/visit.flac", "--words", "list.txt"]], ids=" ".join
)
def test_scoring_again_keeps_the_decisions_and_finds_no_correction(clinic, source):
    assert not main(["score", *source, "--out", "results", "--nj", "1"])
    words = table(clinic / "results/words.csv", "speaker", "word", "final", "by_ear", "corrected")
    assert [list(word.values()) for word in words] == [
        ["Zoë", "tiger", "equal", "1", "0"],
        ["Zoë", "paper", "correct", "0", "0"],
    ]


def test_the_search_of_a_visit_is_remembered(clinic):
    (found,) = found_visits(clinic / "results")
    assert [prompt.text for prompt in found.prompts] == ["tiger", "banana", "giraffe"]
    assert [(token.entry, token.end) for token in found.visit.attempts] == [(0, 0.98)]


def fields(value, path=""):
    """Every field of a JSON value, by its path, with its type."""
    if isinstance(value, dict):
        return {field for key, inner in value.items() for field in fields(inner, f"{path}.{key}")}
    return fields(value[0], f"{path}[]") if isinstance(value, list) else {(path, type(value))}


def test_the_json_still_has_every_field(clinic, capfd):
    assert not main(["score", "audio/visit.flac", "tiger", "--end", "1.5", "--json"])
    now, then = json.loads(capfd.readouterr().out), json.loads((clinic / "tiger.json").read_bytes())
    assert now["format"] == then["format"]
    assert fields(now) >= fields(then)


def test_a_practice_folder_remembers_its_attempts(clinic):
    (before,) = table(clinic / "practice/attempts.csv")
    (clinic / "practice/attempts.csv").unlink()
    with open_attempts(clinic / "practice") as attempts:
        sent_again = attempts.save(np.zeros(160), Prompt("banana"), "Zoë", "take-1")
    assert sent_again == before["audio"]
    assert table(clinic / "practice/attempts.csv") == [before]


def test_the_data_folder_and_its_alignments(written_by_0_3_0):
    exp = written_by_0_3_0 / "exp"
    assert read_description(exp / "data").sets["train"]["utterances"] == 12
    utterances, alignments = read_utterances(exp / "data"), read_alignments(exp / "ali")
    assert [" ".join(word.word.text for word in alignments[u.id]) for u in utterances] == [
        utterance.text for utterance in utterances
    ]
    tiger = alignments["tiny-f1+0"][1]
    assert [s.vowel_span for s in tiger.syllables] == [(0.4959, 0.563), (0.6344, 0.7311)]


def test_the_stamps_still_vouch_for_their_folders(written_by_0_3_0):
    exp = written_by_0_3_0 / "exp"
    for folder in (exp / "ali", exp / "models/raw4"):
        stamp = Stamp.read(folder)
        assert stamp.version == "0.3.0"
        assert stamp.difference(folder, file_checksums(folder, stamp.files)) is None
    assert Stamp.read(exp / "ali").inputs["../data"] == Stamp.read(exp / "data").digest


def test_alignments_of_a_later_format_are_refused(written_by_0_3_0):
    path = written_by_0_3_0 / "exp/ali/alignments.jsonl"
    path.write_text(path.read_text().replace('"format":1', '"format":99'))
    with pytest.raises(LexstressError, match="written by a newer lexstress"):
        read_alignments(path.parent)["tiny-f1+0"]
