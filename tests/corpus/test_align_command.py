"""`lexstress align`, with Praat reading what it writes."""

import shutil
import signal
from collections import defaultdict

import numpy as np
import parselmouth
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from parselmouth.praat import call

from stress.align import corpus as corpus_alignment
from stress.align.export import textgrid_text
from stress.checksums import checksum
from stress.cli import main
from stress.corpus.folders import walk
from stress.corpus.layouts.timit import Sentence, read_sentences
from stress.corpus.tiers import Interval
from stress.jobs import WORKER_DIED
from stress.score.scorer import SHIPPED_MODEL

TEXT = "a yellow banana"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def align(corpus, out, capsys):
    """Runs the command, and returns what it printed. With `fails`, that must be one line."""

    def run(*options, fails=False):
        status = main(["align", str(corpus), "--out", str(out), "--nj", "1", *map(str, options)])
        printed = capsys.readouterr()
        assert status == fails, printed.err
        assert len(printed.err.splitlines()) == fails
        return printed.err if fails else printed.out

    return run


def ctm(path):
    found = defaultdict(list)
    for key, channel, start, duration, label in map(str.split, path.read_text().splitlines()):
        assert channel == "1"
        found[key].append(Interval(float(start), float(start) + float(duration), label))
    return found


def table(path):
    return [line.split("\t") for line in path.read_text().splitlines()]


def in_praat(path):
    """Each tier's labelled intervals. They must cover the whole time, or Praat cannot edit them."""
    grid, tiers = parselmouth.read(str(path)), {}
    for tier in range(1, call(grid, "Get number of tiers") + 1):
        questions = (
            "Get start time of interval",
            "Get end time of interval",
            "Get label of interval",
        )
        intervals = [
            Interval(*(call(grid, question, tier, number) for question in questions))
            for number in range(1, call(grid, "Get number of intervals", tier) + 1)
        ]
        assert [0, *(i.end for i in intervals)] == [*(i.start for i in intervals), grid.xmax]
        tiers[call(grid, "Get tier name", tier)] = [i for i in intervals if i.label]
    return tiers


def times(intervals, shift=0):
    return [time + shift for interval in intervals for time in interval[:2]]


def labels(intervals):
    return " ".join(interval.label for interval in intervals)


@given(
    st.lists(st.integers(0, 10**7), unique=True, max_size=8),
    st.text('a "\n!<é你=[]', min_size=1, max_size=6),
)
def test_praat_reads_back_any_tier(tmp_path_factory, edges, label):
    edges = sorted(edge / 16000 for edge in edges)
    tier = [Interval(*pair, label) for pair in zip(edges[::2], edges[1::2], strict=False)]
    path = tmp_path_factory.getbasetemp() / "any.TextGrid"
    path.write_bytes(textgrid_text({label: tier, "empty": []}, 625).encode())
    assert in_praat(path) == {label: tier, "empty": []}


def test_a_folder_of_audio_and_text(put, align, out, speech):
    for name in ("ann/take 1", "bo/take 1"):
        put(f"{name}.wav"), put(f"{name}.txt", "A yellow - banana!")
    assert align().startswith("Aligned 2 of 2 utterances")
    found = {tier: ctm(out / f"{tier}.ctm") for tier in ("words", "syllables", "phones")}
    assert list(found["words"]) == ["ann/take%201", "bo/take%201"]
    assert labels(found["words"]["bo/take%201"]) == "A yellow banana!"
    assert labels(found["syllables"]["bo/take%201"][1:]) == "Y_EH L_OW B_AH N_AE N_AH"
    for tier, intervals in in_praat(out / "textgrids/bo/take 1.TextGrid").items():
        assert times(intervals) == pytest.approx(times(found.pop(tier)["bo/take%201"]), abs=0.0011)
    assert not found


def test_segments_of_a_call_share_its_textgrid(put, corpus, align, out, speech, monkeypatch):
    monkeypatch.setattr(corpus_alignment, "_SHARD_SECONDS", 1)  # a part of the file for each
    length = len(speech) / 16000
    sides = np.zeros((8 * 16000, 2))
    sides[16000:, 0][: len(speech)] = sides[80000:, 1][: len(speech)] = speech
    sides[80000:, 0][: len(speech)] = 1.2 * speech[::-1]
    soundfile.write(corpus / "call.flac", sides, 16000)
    put("wav.scp", f"../call flac -cds call.flac |\nalone {put('alone.wav')}")
    put("segments", f"a ../call 5 {5 + length} 1\nb ../call 1 {1 + length}\nc alone 0 -1")
    put("text", "".join(f"{key} {TEXT}\n" for key in "abc"))
    put("utt2spk", "a ann\nb bo\nc cy")
    align("--nj", 2)
    words = ctm(out / "words.ctm")
    for key in "ab":
        assert times(words[key]) == pytest.approx(times(words["c"]), abs=0.011)
    tiers = in_praat(out / "textgrids/_/call.TextGrid")
    assert times(tiers["ann - words"]) == pytest.approx(times(words["a"], 5), abs=0.0011)
    assert times(tiers["bo - words"]) == pytest.approx(times(words["b"], 1), abs=0.0011)
    assert (out / "segments").read_text().startswith(f"b ../call 1.0000 {1 + length:.4f}\n")


def test_a_textgrid_of_utterances_as_the_transcript(put, corpus, align, out, speech):
    soundfile.write(corpus / "talk.wav", np.pad(speech, (32000, 8000)), 16000)
    end = 2 + len(speech) / 16000
    tiers = {"Mum": [Interval(2, end, TEXT)], "notes": [Interval(0, 1, "door slams")]}
    put("talk.TextGrid", textgrid_text(tiers, end + 0.5))
    assert align().startswith("Aligned 1 of 1")
    words = in_praat(out / "textgrids/talk.TextGrid")["words"]
    assert labels(words) == TEXT
    assert 2 <= words[0].start < 2.3


def test_no_bad_utterance_stops_the_rest(put, corpus, align, out, monkeypatch):
    soundfile.write(corpus / "silent.wav", np.zeros(16000), 16000)
    put("a.wav"), put("prose.wav", "hello" * 99)
    rows = {
        "backwards": ("a 1 0.5", TEXT, "before its end"),
        "crash": ("a 0 -1", "crash", "ZeroDivisionError"),
        "good": ("a 0 -1", TEXT, None),
        "late": ("a 0 99", TEXT, "outside the audio"),
        "missing": ("gone 0 1", TEXT, "No such file"),
        "other": ("a 0 -1", "six fish shook thick sticks", "do not fit the sound"),
        "prose": ("prose 0 1", TEXT, "not audio"),
        "run": ("run 0 1", TEXT, "commands are not run"),
        "silent": ("silent 0 1", TEXT, "no speech"),
        "untranscribed": ("a 0 1", "", "nothing is listed"),
        "wordless": ("a 0 -1", "?!", "no word"),
    }
    files = "".join(f"{name} {name}.wav\n" for name in ("a", "gone", "prose", "silent"))
    put("wav.scp", f"{files}run touch {corpus}/ran |")
    put("segments", "".join(f"{key} {row[0]}\n" for key, row in rows.items()))
    put("text", "".join(f"{key} {row[1]}\n" for key, row in rows.items()))
    read = corpus_alignment.Lexicon.words
    monkeypatch.setattr(
        corpus_alignment.Lexicon, "words", lambda self, t: 1 / 0 if t == "crash" else read(self, t)
    )
    assert align().startswith("Aligned 1 of 11")
    assert list(ctm(out / "words.ctm")) == ["good"]
    causes = {key: cause for key, _, cause in table(out / "failures.tsv")}
    assert {key: rows[key][2] in cause for key, cause in causes.items()} == dict.fromkeys(
        rows.keys() - {"good"}, True
    ), causes
    assert not (corpus / "ran").exists()


def test_a_file_that_kills_its_worker_costs_only_itself(put, corpus, align, out, monkeypatch):
    for name in "abc":
        put(f"{name}.wav"), put(f"{name}.txt", TEXT)
    decode = corpus_alignment.decode

    def crashing(path, *span):
        return signal.raise_signal(signal.SIGKILL) if path.stem == "b" else decode(path, *span)

    monkeypatch.setattr(corpus_alignment, "decode", crashing)  # Forked workers inherit it.
    align("--nj", 2)
    assert list(ctm(out / "words.ctm")) == ["a", "c"]
    assert table(out / "failures.tsv") == [["b", str(corpus / "b.wav"), WORKER_DIED]]


def test_a_recordings_utterances_come_together_in_order_of_time(put, align, out):
    put("wav.scp", f"x {put('x.wav')}\ny {put('y.wav')}")
    put("segments", "a y 0.02 -1\nb x 0 -1\nc y 0 -1\nd y 0.01 -1")
    put("text", "".join(f"{key} {TEXT}\n" for key in "abcd"))
    align()
    assert list(ctm(out / "words.ctm")) == ["c", "d", "a", "b"]


def test_guessed_and_doubtful_words_are_listed(put, align, out, tmp_path):
    put("a.wav"), put("a.txt", "a yelloh banana")
    put("b.wav"), put("b.txt", "sick fish")
    align("--model", SHIPPED_MODEL / "aligner")
    assert [word for word, _ in table(out / "guessed.tsv")] == ["yelloh"]
    assert ["b", "2", "fish"] in [row[:3] for row in table(out / "doubtful.tsv")]
    (tmp_path / "mine.txt").write_text("yelloh Y EH1 L OW0")
    align("--lexicon", tmp_path / "mine.txt")
    assert not table(out / "guessed.tsv")


def test_a_second_run_replaces_only_its_own_files(put, corpus, align, out):
    for name in "abc":
        put(f"{name}.wav"), put(f"{name}.txt", TEXT)
    align()
    corrected = out / "textgrids/a.TextGrid"
    corrected.write_text(corrected.read_text().replace("yellow", "mellow"))
    (out / "textgrids/notes.txt").write_text("mine")
    (corpus / "c.wav").unlink(), (corpus / "c.txt").unlink()
    assert "that were kept: 1" in align()
    assert "mellow" in corrected.read_text()
    assert sorted(p.name for p in out.glob("textgrids/*")) == [
        "a.TextGrid",
        "b.TextGrid",
        "notes.txt",
    ]

    before = {path: checksum(path) for path in walk(out)}
    put("a.wav", b""), put("b.wav", b"")
    assert "a.wav: the file is empty (none of 2 could be aligned)" in align(fails=True)
    assert before == {path: checksum(path) for path in walk(out)}

    (out / "words.ctm").write_text("mine")
    assert "words.ctm: holds your own work" in align(fails=True)


def test_a_folder_that_is_no_model_or_no_corpus(put, corpus, align, tmp_path):
    assert "holds no wav.scp" in align(fails=True)
    assert "not a model folder" in align("--model", tmp_path, fails=True)
    put("wav.scp", "a a.wav")
    assert "is a Kaldi data directory" in align("--out", corpus, fails=True)
    shutil.rmtree(corpus)
    assert "no such folder" in align(fails=True)


@pytest.mark.real_speech
def test_words_lie_where_timits_labellers_put_them(corpora, put, corpus, align, out):
    sentences = [s for s in read_sentences(corpora / "TIMIT") if isinstance(s, Sentence)][:6]
    for number, sentence in enumerate(sentences):
        shutil.copy(sentence.audio, corpus / f"{number}.wav")
        put(f"{number}.lab", labels(sentence.words))
    align()
    words = ctm(out / "words.ctm")
    ours = [time for number in range(6) for time in times(words[str(number)])]
    theirs = [time for sentence in sentences for time in times(sentence.words)]
    assert np.mean(np.abs(np.subtract(ours, theirs)) < 0.05) > 0.8
