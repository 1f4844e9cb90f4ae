"""TextGrids and CTMs as other tools write them, in place of the aligner."""

from dataclasses import replace
from pathlib import Path

import pytest

from stress.align.export import textgrid_text
from stress.corpus.tiers import Interval
from stress.corpus.utterances import Utterance
from stress.errors import LexstressError
from stress.lexicon.dictionary import Lexicon
from stress.recipe.data.alignment_files import find_alignments
from stress.recipe.data.alignments import read_alignments
from stress.recipe.data.foreign_phones import to_alignment

TEXT = "A well-known button!"
SAID = Utterance("c-ann+u1", "c-ann", Path("/c/ann/take.wav"), TEXT, end=2.0, source_id="u1")
ARPABET = "AH0 | W EH1 L | N OW1 N | B AH1 T AH0 N"


def timed(phones, offset=0.0):
    """Words and phones, with 0.1 s for each phone after 0.2 s of silence."""
    words, intervals = [], [Interval(offset, offset + 0.2, "sil")]
    for word, labels in zip(["a", "well", "known", "button"], phones.split("|"), strict=True):
        start = intervals[-1].end
        for label in labels.split():
            intervals.append(Interval(intervals[-1].end, round(intervals[-1].end + 0.1, 3), label))
        words.append(Interval(start, intervals[-1].end, word))
    return words, intervals


def ctm(key, intervals):
    return "".join(f"{key} A {a:.2f} {b - a:.2f} {label} 0.9\n" for a, b, label in intervals)


def vowels(source, utterance=SAID, others=()):
    """Each word's place in the text, and the times at which its vowels start."""
    placed = find_alignments(source, [utterance, *others])[utterance.id]
    alignment = to_alignment(Lexicon().words(utterance.text), *placed.intervals(utterance))
    return {w.index: [round(s.vowel_start, 2) for s in w.syllables] for w in alignment}


RIGHT = {0: [0.2], 1: [0.4, 0.7], 2: [1.0, 1.2]}


@pytest.mark.parametrize(
    ("phones", "last_word"),
    [
        (ARPABET, [1.0, 1.2]),
        ("ə | w ɛ ɫ | n ow n | b ɐ ʔ n̩", [1.0, 1.2]),
        ("ax | w eh l | n ow nx | bcl b ah q en", [1.1, 1.3]),
        ("AH0 | W EH1 L | N OW1 N | B AH1 N", [1.0]),
    ],
)
def test_a_textgrid_in_any_phone_set(tmp_path, phones, last_word):
    words, intervals = timed(phones)
    text = textgrid_text({"Words": words, "Phones": intervals}, 2.0)
    (tmp_path / "take.TextGrid").write_text(text, "utf-16")
    assert vowels(tmp_path) == RIGHT | {2: last_word}


def test_a_segment_of_a_long_recording_takes_its_own_speakers_tiers(tmp_path):
    tiers = {}
    for speaker, offset in (("bob", 10.3), ("ann", 10.0)):
        tiers[f"{speaker} - words"], tiers[f"{speaker} - phones"] = timed(ARPABET, offset)
    (tmp_path / "take.TextGrid").write_text(textgrid_text(tiers, 20.0))
    assert vowels(tmp_path, replace(SAID, start=10.0, end=12.0)) == RIGHT


def test_a_textgrid_may_be_named_after_the_recordings_id(tmp_path):
    words, intervals = timed(ARPABET, 10.0)
    (tmp_path / "call-A.TextGrid").write_text(
        textgrid_text({"word": words, "phone": intervals}, 20)
    )
    assert vowels(tmp_path, replace(SAID, start=10.0, end=12.0, recording_id="call-A")) == RIGHT


def test_a_ctm_keeps_the_clock_of_a_segment_that_is_named_as_its_file(tmp_path):
    (tmp_path / "phones.ctm").write_text(ctm("take", timed(ARPABET)[1]))
    assert vowels(tmp_path, replace(SAID, source_id="take", start=0.1, end=2.1)) == RIGHT


def test_one_speakers_file_is_never_taken_for_anothers_of_the_same_name(tmp_path):
    words, intervals = timed(ARPABET)
    (tmp_path / "grids/ann").mkdir(parents=True)
    (tmp_path / "grids/ann/take.TextGrid").write_text(
        textgrid_text({"word": words, "phone": intervals}, 2)
    )
    bob = replace(SAID, id="c-bob+u1", speaker="c-bob", audio=Path("/c/bob/take.wav"))
    assert list(find_alignments(tmp_path, [SAID, bob])) == [SAID.id]


def test_ctms_of_words_and_phones_or_of_phones_alone(tmp_path):
    words, intervals = timed(ARPABET)
    (tmp_path / "phones.ctm").write_text(";; a comment\n" + ctm("u1", intervals), newline="\r\n")
    assert vowels(tmp_path / "phones.ctm") == RIGHT
    (tmp_path / "words.ctm").write_text(ctm("u1", [words[0]._replace(label="<unk>"), *words[1:]]))
    assert vowels(tmp_path) == {1: RIGHT[1], 2: RIGHT[2]}


def test_a_ctms_key_may_stand_for_a_file_name_with_a_space(tmp_path):
    (tmp_path / "phones.ctm").write_text(ctm("ann/take%201", timed(ARPABET)[1]))
    assert vowels(tmp_path, replace(SAID, audio=Path("/c/Ann/Take 1.m4a"))) == RIGHT


def test_kaldis_numbered_phones_with_their_places_in_the_word(tmp_path):
    _, intervals = timed("AH0_S | W_B EH1_I L_I | N_I OW1_I N_E | B_B AH1_I D_I IH0_I N_E")
    numbers = {phone.label: number for number, phone in enumerate(intervals, 1)}
    lines = ctm("u1", [(a, b, numbers[name]) for a, b, name in intervals])
    (tmp_path / "1.ctm").write_text(f";; a comment of five words\n{lines}")
    with pytest.raises(LexstressError, match=r"put phones\.txt beside it"):
        vowels(tmp_path)
    (tmp_path / "phones.txt").write_text("".join(f"{name} {n}\n" for name, n in numbers.items()))
    assert vowels(tmp_path) == RIGHT


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ctm("other", timed(ARPABET)[1]), "none of its names, such as other"),
        (ctm("u1", timed(ARPABET, 5)[1]), "past the audio"),
        (ctm("u1", timed(ARPABET.replace("W", "WW"))[1]), "'WW' is not a phone"),
        (ctm("u1", timed(ARPABET.replace("W EH1", "EH1"))[1]), "not the lexicon's"),
        (ctm("u1", timed(ARPABET)[1]) * 2, "overlap"),
        ("u1 A 0,2 0,1 AH\n", "line 1: a CTM's line has"),
        ("", "holds no TextGrid"),
    ],
)
def test_what_does_not_fit_is_named(tmp_path, content, cause):
    (tmp_path / "phones.ctm").write_text(content)
    with pytest.raises(LexstressError, match=cause):
        vowels(tmp_path)


def test_a_recipe_runs_on_given_alignments_and_trains_no_aligner(
    run_sh, plain_run, undisturbed, tmp_path
):
    given = ("--alignments", undisturbed / "ali")
    run_sh(*plain_run, *given, "--exp", tmp_path, "--nj", 1, "--stop-stage", 4)
    assert not (tmp_path / "mfcc").exists()
    assert (tmp_path / "aligner/encoder.onnx").exists()
    ours, imported = (read_alignments(exp / "ali") for exp in (undisturbed, tmp_path))
    assert list(ours) == list(imported)
    for key, words in ours.items():
        spans = [
            [time for word in alignment for s in word.syllables for time in s.vowel_span]
            for alignment in (words, imported[key])
        ]
        assert spans[0] == pytest.approx(spans[1], abs=0.002)
