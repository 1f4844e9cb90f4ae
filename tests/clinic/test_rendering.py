"""What a worker hands over must say all that the whole result would."""

import os
import sys
from pathlib import Path

import pytest

from stress.clinic.batch import score_trial
from stress.clinic.review.stored import StoredRun
from stress.clinic.tables import agreement_rows, summary_rows
from stress.clinic.terminal_totals import describe_batch
from stress.sheet.ratings import parse_rating
from stress.sheet.trials import Trial


@pytest.mark.parametrize("rating", ["", "wrong", "WSW SW", "W WSW W SW"])
def test_an_abridged_outcome_has_the_same_totals(scorer, record, rating):
    text = "a banana to record"  # The homograph is neither SW nor WS, whichever way it is said.
    ratings = {"Ann": parse_rating(rating)} if rating else {}
    trial = Trial(1, "a.wav", record("a.wav", text), text, ratings=ratings)
    whole = score_trial(scorer, trial).outcome

    def totals(outcome):
        agreement = list(agreement_rows([outcome], list(ratings)))
        return list(summary_rows([outcome])), agreement, describe_batch([outcome])

    assert [word.target_type for word in whole.abridged().targets] == ["WS", "other"]
    assert not any(word.result.syllables for word in whole.abridged().words)
    assert totals(whole.abridged()) == totals(whole)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a file's name is always Unicode")
def test_a_name_that_is_not_unicode_is_stored_and_read_back(score, tmp_path):
    name = os.fsdecode(b"caf\xe9")
    (tmp_path / "takes" / name).mkdir(parents=True)
    (tmp_path / "takes" / name / "tiger.wav").write_text("not audio")
    results = score(tmp_path / "takes")
    assert results.words[0]["verdict"] == "unscorable"
    (trial,) = StoredRun(results.folder).run.sheet.trials
    assert Path(trial.audio) == Path(name, "tiger.wav")
