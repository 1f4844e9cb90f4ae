import numpy as np
import parselmouth
import pytest
from parselmouth.praat import call

from stress.sheet.tiers import read_tiers
from stress.sound.audio import RATE

SYLLABLES, VOWELS = 2, 3


@pytest.fixture
def visit(record, say, sheet_of):
    """One recording of two trials. In the second, the child says another word."""
    said = [np.pad(say(word), (0, 2 * RATE - len(say(word)))) for word in ("banana", "tiger")]
    record("visit.wav", np.concatenate(said))
    return sheet_of(
        "audio,text,start,end", ("visit.wav", "banana", 0, 2), ("visit.wav", "canoe", 2, 4)
    )


def move_boundary(path, tier, old, new):
    """As dragging it in Praat does."""
    grid = parselmouth.read(str(path))
    after = call(grid, "Get interval at time", tier, old + 1e-3)
    old = call(grid, "Get start time of interval", tier, after)
    labels = [call(grid, "Get label of interval", tier, i) for i in (after - 1, after)]
    call(grid, "Remove boundary at time", tier, old)
    call(grid, "Insert boundary", tier, new)
    for i, label in zip((after - 1, after), labels, strict=True):
        call(grid, "Set interval text", tier, i, label)
    grid.save(str(path))


def test_each_recording_has_its_own_textgrid_that_praat_opens(score, record, sheet_of, tmp_path):
    names = ["a/01.wav", "b/01.wav", "b/01.mp3", f"../{tmp_path.name}-beside/01.wav"]
    for name in names:
        record(name, "banana")
    results = score(sheet_of("audio,text", *((name, "banana") for name in [*names, names[0]])))
    assert len(list(results.folder.glob("textgrids/*/*.TextGrid"))) == 4
    path = results.folder / "textgrids/a/01.TextGrid"
    assert parselmouth.read(str(path)).xmax == parselmouth.Sound(str(tmp_path / names[0])).xmax
    tiers = read_tiers(path)
    assert [word.label for word in tiers["words"]] == ["banana"]
    assert [vowel[:2] for vowel in tiers["vowels"]] == [
        (float(s["vowel_start"]), float(s["vowel_end"])) for s in results.syllables[:3]
    ]


def test_corrections_are_used_and_never_overwritten(score, visit):
    results = score(visit)
    before, old_end = results.words, float(results.syllables[1]["vowel_end"])
    path = results.folder / "textgrids/visit.TextGrid"
    move_boundary(path, VOWELS, old_end, old_end - 0.0333)
    edited = path.read_bytes()
    for _ in range(2):
        results = score(visit)
        assert path.read_bytes() == edited
        assert float(results.syllables[1]["vowel_end"]) == pytest.approx(old_end - 0.0333)
        assert float(results.words[0]["pvi_duration"]) > float(before[0]["pvi_duration"])
        assert [word["corrected"] for word in results.words] == ["1", "0"]
        assert results.words[1] == before[1]
        assert results.words[1]["verdict"] == "unscorable"
    path.unlink()
    assert score(visit).words == before


def test_a_vowel_dragged_past_its_syllable_takes_the_edge_along(score, visit):
    results = score(visit)
    end = float(results.syllables[0]["vowel_end"])
    move_boundary(results.folder / "textgrids/visit.TextGrid", VOWELS, end, end + 0.02)
    first, second = score(visit).syllables[:2]
    edges = [float(first["vowel_end"]), float(first["end"]), float(second["start"])]
    assert edges == pytest.approx([end + 0.02] * 3)


def test_a_syllable_whose_labels_were_cleared_was_dropped(score, visit):
    path = score(visit).folder / "textgrids/visit.TextGrid"
    grid = parselmouth.read(str(path))
    for tier in (VOWELS, SYLLABLES):
        call(grid, "Set interval text", tier, 2, "")
    grid.save(str(path))
    word = score(visit).words[0]
    assert (word["heard"][0], word["verdict"]) == ("-", "unscorable")


def test_a_trial_that_was_not_aligned_can_be_marked_by_hand(score, record, say, sheet_of):
    record("a.wav", say("tiger"))
    sheet = sheet_of("audio,text", ("a.wav", "canoe"))
    results = score(sheet)
    assert results.words[0]["verdict"] == "unscorable"
    grid = call("Create TextGrid", 0, len(say("tiger")) / RATE, "words syllables vowels", "")
    for tier, edges in enumerate([(0.3, 0.7), (0.3, 0.5, 0.7), (0.35, 0.5, 0.55, 0.7)], 1):
        for edge in edges:
            call(grid, "Insert boundary", tier, edge)
    for tier, interval, label in [
        (1, 2, "canoe"),
        (2, 2, "ca"),
        (2, 3, "noe"),
        (3, 2, "a"),
        (3, 4, "u"),
    ]:
        call(grid, "Set interval text", tier, interval, label)
    grid.save(str(results.folder / "textgrids/a.TextGrid"))
    results = score(sheet)
    assert results.words[0]["verdict"] != "unscorable"
    assert float(results.words[0]["pvi_duration"]) == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("damage", ["cut short", "no vowel", "renamed word", "other audio"])
def test_an_edit_that_cannot_be_used_is_named_and_kept(score, visit, record, damage):
    path = score(visit).folder / "textgrids/visit.TextGrid"
    grid = parselmouth.read(str(path))
    if damage == "no vowel":
        call(grid, "Set interval text", VOWELS, 2, "")
    if damage == "renamed word":
        call(grid, "Set interval text", 1, 2, "nana")
        call(grid, "Set interval text", SYLLABLES, 2, "2")
    grid.save(str(path), "SHORT_TEXT")
    if damage == "cut short":
        path.write_bytes(path.read_bytes()[:200])
    if damage == "other audio":
        record("visit.wav", "banana")
    edited = path.read_bytes()
    word = score(visit).words[0]
    assert word["verdict"] == "unscorable"
    assert word["reason"].startswith("textgrids/visit.TextGrid: ")
    assert path.read_bytes() == edited
