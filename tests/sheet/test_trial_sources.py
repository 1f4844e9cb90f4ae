import pytest
from parselmouth.praat import call

from stress.errors import LexstressError
from stress.sheet.sources import read_trials


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def praat_grid(path, save="Save as text file", **tiers):
    grid = call("Create TextGrid", 0, 10, " ".join([*tiers, "marks"]), "marks")
    for number, intervals in enumerate(tiers.values(), 1):
        for start, end, label in intervals:
            call(grid, "Insert boundary", number, start)
            call(grid, "Insert boundary", number, end)
            at = call(grid, "Get interval at time", number, (start + end) / 2)
            call(grid, "Set interval text", number, at, label)
    call(grid, save, str(path))


@pytest.mark.parametrize(
    ("name", "text", "pattern"),
    [
        ("banana.wav", "banana", None),
        ("01_banana.M4A", "banana", None),
        ("banana (2).mp4", "banana", None),
        ("banana2.wav", "banana", None),
        ("banana - Copy.wav", "banana", None),
        ("c01_baTIgu-take-3.wav", "baTIgu", None),
        ("ice_cream.wav", "ice cream", None),
        ("record_ws.wav", "record", "WS"),
        ("copy.wav", "copy", None),
    ],
)
def test_a_file_is_named_after_its_word(tmp_path, name, text, pattern):
    touch(tmp_path, name)
    (trial,) = read_trials(tmp_path).trials
    assert (trial.text, trial.pattern, trial.fault) == (text, pattern, "")


def test_folders_give_speakers_and_dates(tmp_path):
    touch(tmp_path, "C1/2026-03-02/10 tiger.wav", "C1/2026-03-02/2 lion.wav", "C2/003.wav")
    touch(tmp_path, "C2/004.wav", "C2/._004.wav", ".trash/old.wav", "C2/photo.jpg")
    (tmp_path / "C2/004.TXT").write_text("a giraffe\n")
    trials = read_trials(tmp_path).trials
    assert [(t.speaker, t.date, t.text) for t in trials] == [
        ("C1", "2026-03-02", "lion"),
        ("C1", "2026-03-02", "tiger"),
        ("C2", "", ""),
        ("C2", "", "a giraffe"),
    ]
    assert "holds no word" in trials[2].fault


def test_a_folder_uses_its_one_sheet_and_not_results(tmp_path):
    touch(tmp_path, "tiger.wav", "~$trials.xlsx")
    (tmp_path / "trials.csv").write_text("audio,text\ntiger.wav,lion\n")
    (tmp_path / "words.csv").write_text("audio,word,word_index,verdict\ntiger.wav,x,0,correct\n")
    assert [trial.text for trial in read_trials(tmp_path).trials] == ["lion"]
    (tmp_path / "more.csv").write_text("audio,text\ntiger.wav,lion\n")
    with pytest.raises(LexstressError, match="several sheets"):
        read_trials(tmp_path)


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(LexstressError, match="holds no recordings"):
        read_trials(tmp_path)


@pytest.mark.parametrize("save", ["text", "short text", "binary"])
def test_trials_from_a_tier_in_each_of_praats_formats(tmp_path, save):
    touch(tmp_path, "visit.wav")
    grid = tmp_path / "visit.TextGrid"
    words = [(1, 2, "café"), (3.25, 4, "record")]
    praat_grid(grid, f"Save as {save} file", empty=[], words=words, pattern=[(3, 4.5, "WS")])
    if save != "binary":
        assert grid.read_bytes().startswith(b"\xfe\xff")  # Praat chose UTF-16 for the accent
    for source in (grid, tmp_path, tmp_path / "visit.wav"):
        found = [(t.audio, t.start, t.end, t.text, t.pattern) for t in read_trials(source).trials]
        assert found == [("visit.wav", 1, 2, "café", None), ("visit.wav", 3.25, 4, "record", "WS")]


def test_a_sheet_row_may_stand_for_a_tier(tmp_path):
    praat_grid(
        tmp_path / "a.TextGrid", child=[(1, 2, "tiger"), (5, 6, "lion")], adult=[(3, 4, "hi")]
    )
    (tmp_path / "cut.TextGrid").write_text((tmp_path / "a.TextGrid").read_text()[:500])
    (tmp_path / "s.csv").write_text(
        "speaker,audio,textgrid,tier\nC1,a.wav,a.TextGrid,Child\nC2,a.wav,a.TextGrid,\n"
        "C3,a.wav,cut.TextGrid,\n"
    )
    tiger, lion, unclear, cut = read_trials(tmp_path / "s.csv").trials
    assert [(t.speaker, t.text, t.start) for t in (tiger, lion)] == [
        ("C1", "tiger", 1),
        ("C1", "lion", 5),
    ]
    assert "which tier holds the trials: child, adult" in unclear.fault
    assert "not a TextGrid" in cut.fault
