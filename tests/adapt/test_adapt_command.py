"""`local/adapt.sh` as its user meets it."""

import json
import shutil
from statistics import median, mode

import pytest

from stress import Scorer
from stress.cli import main as lexstress
from stress.clinic.ear import Ear
from stress.clinic.options import ScorerOptions
from stress.clinic.review.decisions import Decision, write_decisions
from stress.clinic.review.reviewed import Review
from stress.clinic.review.stored import StoredRun
from stress.jobs import Jobs
from stress.recipe.__main__ import main as recipe
from stress.recipe.steps.stamps import package_version
from stress.recipe.training.adapt import adaptation, inputs, tuning, words
from stress.recipe.training.adapt.command import WORSE
from stress.sheet.hints import NO_HINTS

QUICK = ["folds=2", "copies=1", "epochs=25", "learning_rate=0.01", "batch_size=64"]


@pytest.fixture
def adapt(untrained_model, root, tmp_path, capsys):
    """Runs the command into tmp_path/out, and returns its status, its output and its errors."""

    def call(*arguments, model=untrained_model, out=tmp_path / "out"):
        options = ["--model", model, "--out", out, "--conf", root / "conf", "--nj", 1]
        options += [f"--set=adapt.{setting}" for setting in QUICK]
        status = recipe(["adapt", *map(str, [*options, *arguments])])
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def sheet(clinic, tmp_path):
    """Writes a sheet of some of the clinic's recordings."""

    def write(*lines):
        for audio in clinic.parent.glob("*.wav"):
            shutil.copy(audio, tmp_path)
        (tmp_path / "sheet.csv").write_text("\n".join(lines))
        return tmp_path / "sheet.csv"

    return write


def gather(path, model, targets_said=False, copies=0):
    trials, _ = inputs.read_inputs([path], NO_HINTS, ScorerOptions(model))
    return words.Gatherer(copies, targets_said, seed=1).gather(trials, Jobs())


def speakers_given_to(name, monkeypatch):
    """Return a list that gains the speakers of each call of a function of `tuning`."""
    calls, function = [], getattr(tuning, name)

    def watched(model, some, *others):
        calls.append({word.example.speaker for word in some})
        return function(model, some, *others)

    monkeypatch.setattr(tuning, name, watched)
    return calls


def test_it_learns_from_ratings_and_writes_a_model_that_scores(
    adapt, clinic, sheet, tmp_path, monkeypatch
):
    trained_on, tested_on = (speakers_given_to(name, monkeypatch) for name in ("fine_tune", "hear"))
    rows = [*clinic.read_text().splitlines(), "Child f1,lost.wav,tiger,right"]
    status, output, _ = adapt(sheet(*rows))
    assert status == 0, output
    assert "Result: improved." in output
    assert "Left out 1, such as lost.wav" in output

    (everyone, *folds), (_, *held_out) = trained_on, tested_on
    assert [everyone - fold for fold in folds] == held_out
    out = tmp_path / "out"
    rated = json.loads((out / "results.json").read_text())["comparison"]["rated"]
    assert rated["after"] > 0.8 > rated["before"]
    assert "Child" not in (out / "RESULTS.md").read_text() + (out / "results.json").read_text()
    assert (out / "LICENSE.txt").exists()

    scorer = Scorer(out)
    assert scorer.model.speakers == {"earlier-1", "earlier-2", *everyone}
    assert {"table", "tiger", "batigu"} <= scorer.model.words
    assert scorer.model.version == package_version()
    for number, verdict in ((3, "correct"), (8, "misplaced")):
        said = [scorer.score(f, "balloon").words[0] for f in tmp_path.glob(f"*_{number}.wav")]
        assert mode(word.verdict for word in said) == verdict
        p_error = median(word.p_error for word in said if word.p_error is not None)
        assert (p_error > 0.5) == (verdict == "misplaced")

    status, _, error = adapt(clinic, model=out, out=tmp_path / "again")
    assert status == 1
    assert "cannot be held out" in error


def test_one_classifier_is_written_and_the_number_of_jobs_changes_no_file(adapt, clinic, tmp_path):
    def files(nj):
        out = tmp_path / str(nj)
        adapt(clinic, "--set=adapt.epochs=2", "--nj", nj, out=out)
        return {path.name: path.read_bytes() for path in out.iterdir() if path.is_file()}

    alone = files(1)
    # The old quick classifier would answer in the adapted one's place.
    assert [name for name in alone if name.endswith(".onnx")] == ["classifier.onnx"]
    assert files(2) == alone


def test_a_worse_model_is_not_handed_over(adapt, clinic, tmp_path, monkeypatch):
    monkeypatch.setattr(adaptation, "conclude", lambda _: ("worse", "It is."))
    status, output, _ = adapt(clinic, "--set", "adapt.epochs=1")
    assert status == WORSE
    assert "No model was written" in output
    assert {path.name for path in tmp_path.rglob("*")} == {"out", "RESULTS.md", "results.json"}


@pytest.mark.parametrize(
    ("lines", "options", "cause"),
    [
        (["child,file,word", "A,f1_0.wav,tiger"], [], "--targets-said"),
        (["file,word,rater", "f1_0.wav,tiger,right"], [], "names no speakers"),
        (["child,file,word", "A,f1_0.wav,tiger"], ["--targets-said"], "there are 1 from 1"),
        (["child,file,word,rater", "A,f1_0.wav,tiger,SW"], ["--set=adapt.folds=1"], "adapt.folds"),
        (["child,file,word,rater", "Earlier-2,f1_0.wav,tiger,SW"], [], "cannot be held out"),
    ],
)
def test_refusals_are_one_line_and_leave_nothing(adapt, sheet, tmp_path, lines, options, cause):
    status, _, error = adapt(sheet(*lines), *options)
    assert status == 1
    assert cause in error
    assert len(error.splitlines()) == 1
    assert not list(tmp_path.glob("*out*"))


def test_a_folder_that_holds_anything_is_kept(adapt, clinic, untrained_model):
    status, _, error = adapt(clinic, out=untrained_model)
    assert status == 1
    assert "is there already" in error


def test_the_truth_is_the_ear_and_never_the_target(sheet, untrained_model):
    path = sheet(
        "child,file,word,rater 1,rater 2",
        ",f2_0.wav,tiger,right,",
        "A,f1_0.wav,tiger,right,",
        "A,f2_2.wav,baby,misplaced,wrong",
        "a,f2_3.wav,balloon,wrong,",
        "A,f1_1.wav,monkey,right,wrong",
        "A,f1_2.wav,baby,,",
        "B,f1_0.wav,tiger,right,",
    )
    found = gather(path, untrained_model)
    said = [(w.example.speaker, w.example.labels, w.is_wrong) for w in found.words]
    assert said == [("A", "10", False), ("A", "?1", True), ("A", "", True)]
    assert dict(found.reasons) == {words.NOT_RATED: 2, inputs.REPEATED: 1, inputs.NO_SPEAKER: 1}
    # The unrated word now counts, but not the one on which the raters are split.
    assert len(gather(path, untrained_model, targets_said=True).words) == 4


def test_a_copy_is_wrong_by_the_sheets_own_target(sheet, untrained_model):
    path = sheet("child,file,word,pattern,rater", "A,f3_2.wav,baby,WS,right")
    copies = [w for w in gather(path, untrained_model, copies=20).words if w.is_copy]
    kinds = {(w.example.labels.replace("?", "0"), w.is_wrong) for w in copies}
    assert kinds == {("01", False), ("10", True), ("11", True)}


def test_a_reviewed_folder_gives_its_decisions(sheet, untrained_model, tmp_path):
    rows = [f"A,f1_{n}.wav,{word},right" for n, word in enumerate(["tiger", "monkey", "baby"])]
    path, out = sheet("child,file,word,rater", *rows, "A,f1_3.wav,balloon,"), tmp_path / "results"
    assert lexstress(["score", str(path), "--out", str(out), "--nj", "1"]) == 0
    run = StoredRun(out).run
    keys = [r.decision.trial for r in Review.of(run.sheet, run.sources, []).trials.values()]
    decisions = [
        Decision(keys[0], ears={0: Ear("equal")}),
        Decision(keys[1], discarded=True),
        Decision(keys[3], ears={0: Ear("correct")}),
    ]
    write_decisions(out, decisions)
    shutil.copy(tmp_path / "f2_2.wav", tmp_path / "f1_2.wav")
    found = gather(out, untrained_model)
    said = [(word.target.word.key, word.example.labels) for word in found.words]
    assert said == [("tiger", "11"), ("balloon", "01")]
    assert found.left_out == [(inputs.CHANGED, "f1_2.wav")]
