"""Files and text as people bring them, through the command and through the API."""

import csv
import os
import struct
import subprocess

import av
import numpy as np
import openpyxl
import pytest
import soundfile
import soxr

from stress.score.scorer import Scorer
from stress.sound.audio import RATE, read_audio, write_wav

TIMES = ("start", "end", "vowel_start", "vowel_end")


@pytest.fixture(params=["synthetic", pytest.param("real", marks=pytest.mark.real_speech)])
def spoken(request, say):
    """A word and its clean 16 kHz samples. Its edges are clear, so they should not move."""
    if request.param == "synthetic":
        return "paper", say("paper")
    return "computer", read_audio(request.getfixturevalue("corpora") / "keywords/computer/009.wav")


@pytest.fixture(params=["command", "api"])
def hear(request, scorer, score, sheet_of, tmp_path):
    """For each (audio, text, phones), its words as dicts."""

    def by_command(*trials):
        results = score(sheet_of("audio,text,phones", *trials))
        found = [[] for _ in trials]
        for word in results.words:
            assert word["audio"] == trials[int(word["row"]) - 1][0]
            place = (word["row"], word["word_index"])
            own = [s for s in results.syllables if (s["row"], s["word_index"]) == place]
            times = [float(s[name]) for s in own for name in TIMES]
            extra = {"times": times, "guessed": word["guessed"] == "1"}
            found[int(word["row"]) - 1].append(word | extra | {"index": int(word["word_index"])})
        return found

    def by_api(*trials):
        results = [scorer.score(tmp_path / t[0], t[1], phones=(*t, None)[2]) for t in trials]
        return [
            [
                vars(word) | {"times": [getattr(s, name) for s in word.syllables for name in TIMES]}
                for word in result.words
            ]
            for result in results
        ]

    return by_command if request.param == "command" else by_api


def wav(rate, subtype):
    def write(path, samples):
        soundfile.write(path, soxr.resample(samples, RATE, rate), rate, subtype)

    return write


def encoded(codec, rate):
    def write(path, samples):
        with av.open(str(path), "w") as container:
            stream = container.add_stream(codec, rate, layout="mono", bit_rate=96_000)
            frame = av.AudioFrame.from_ndarray(
                soxr.resample(samples, RATE, rate)[None], "flt", "mono"
            )
            frame.sample_rate, frame.pts = rate, 0
            container.mux([*stream.encode(frame), *stream.encode(None)])

    return write


def channels(left, right):
    def write(path, samples):
        hiss = np.random.default_rng(0).normal(0, 1e-4, len(samples))
        pair = [gain * samples if gain else hiss for gain in (left, right)]
        soundfile.write(path, np.stack(pair, axis=1), RATE)

    return write


def peaking_at(peak, subtype):
    def write(path, samples):
        soundfile.write(path, samples * (peak / np.abs(samples).max()), RATE, subtype)

    return write


def claiming(length):
    def write(path, samples):
        write_wav(path, samples)
        data = bytearray(path.read_bytes())
        data[4:8] = data[40:44] = struct.pack("<I", length)
        path.write_bytes(data)

    return write


FORMS = {
    "24-bit 44.1 kHz.wav": wav(44_100, "PCM_24"),
    "float 48 kHz.wav": wav(48_000, "FLOAT"),
    "8 kHz.wav": wav(8_000, "PCM_16"),
    "lossy.mp3": encoded("libmp3lame", 44_100),
    "lossy.m4a": encoded("aac", 44_100),
    "lossy.mp4": encoded("aac", 48_000),
    "lossy.ogg": wav(44_100, "VORBIS"),
    "lossy.webm": encoded("libopus", 48_000),
    "stereo.wav": channels(1, 1),
    "left only.wav": channels(1, 0),
    "right only.wav": channels(0, 1),
    "out of phase.wav": channels(1, -1),
    "very quiet.wav": peaking_at(0.01, "PCM_16"),
    "very quiet float.wav": peaking_at(1e-4, "FLOAT"),
    "peak-normalised.wav": peaking_at(1, "FLOAT"),
    "length 0.wav": claiming(0),
    "length too short.wav": claiming(4000),
    "length unknown.wav": claiming(2**32 - 1),
}


def test_every_form_of_audio_gives_the_clean_files_result(hear, spoken, record, tmp_path):
    text, samples = spoken
    record("clean.wav", samples)
    for name, write in FORMS.items():
        write(tmp_path / name, samples)
    (clean,), *others = hear(*((name, text) for name in ("clean.wav", *FORMS)))
    assert clean["verdict"] == "correct"
    differing = {
        name: (word["verdict"], word["times"])
        for name, (word,) in zip(FORMS, others, strict=True)
        if word["verdict"] != "correct"
        or word["times"] != pytest.approx(clean["times"], abs=0.0201)
    }
    assert not differing, clean["times"]


@pytest.mark.real_speech
def test_copies_of_unselected_recordings_mostly_agree(scorer, corpora, tmp_path):
    """Where an edge is unclear, losing part of the spectrum can move it by more than 20 ms."""

    def heard(path):
        (word,) = scorer.score(path, "computer").words
        return word.verdict, [getattr(s, name) for s in word.syllables for name in TIMES]

    verdicts, times = [], []
    for path in sorted((corpora / "keywords/computer").glob("*.wav"))[:20]:
        clean = heard(path)
        for name in ("float 48 kHz.wav", "8 kHz.wav", "lossy.m4a", "lossy.webm"):
            FORMS[name](tmp_path / name, read_audio(path))
            copy = heard(tmp_path / name)
            verdicts.append(copy[0] == clean[0])
            times.append(copy[1] == pytest.approx(clean[1], abs=0.0201))
    assert np.mean(verdicts) >= 0.95
    assert np.mean(times) >= 0.85


def test_awkward_paths_are_scored_under_their_own_names(hear, record):
    names = [
        "a/01.wav",
        "b/01.wav",
        "José's take.wav",
        'the "best" $HOME `x`; 1,2.wav',
        "http:x.wav",
    ]
    words = ["banana", "tiger", "banana", "tiger", "banana"]
    for name, word in zip(names, words, strict=True):
        record(name, word)
    found = hear(*zip(names, words, strict=True))
    assert [word["heard"] for (word,) in found] == ["WSW", "SW", "WSW", "SW", "WSW"]


def test_text_is_read_as_it_is_spoken(hear, record):
    record("a.wav", "didn't sixty three yellow bananas")
    plain, typed = hear(
        ("a.wav", "didn't sixty three yellow bananas"),
        ("a.wav", "“DIDN’T 63 — Yellow-Bananas?!”"),
    )
    assert [(word["index"], word["word"]) for word in typed] == [
        *enumerate(["“DIDN’T", "63", "—", "Yellow-Bananas?!”"])
    ]
    assert [len(word["heard"]) for word in typed] == [len(plain[0]["heard"]), 3, 0, 5]
    vowels = [[t for word in words for t in word["times"][2::4]] for words in (plain, typed)]
    assert vowels[1] == pytest.approx(vowels[0], abs=0.0201)


def test_an_unknown_word_is_guessed_and_flagged_unless_its_phones_are_given(hear, record):
    record("a.wav", "fanooga")
    (guessed,), (given,) = hear(("a.wav", "fanooga"), ("a.wav", "xq", "F AH0 N UW1 G AH0"))
    assert (guessed["guessed"], len(guessed["heard"])) == (True, 3)
    assert (given["guessed"], given["expected"], len(given["heard"])) == (False, "WSW", 3)


def test_the_users_lexicon_wins(score, record, tmp_path):
    lexicon = tmp_path / "mine.txt"
    lexicon.write_text("banana B AE1 N AH0 N AH0\n")
    audio = record("a.wav", "banana")
    assert score(audio, "banana", "--lexicon", lexicon).words[0]["expected"] == "SWW"
    assert Scorer(lexicon=lexicon).score(audio, "banana").words[0].expected == "SWW"


def test_an_untidy_sheet_gives_the_clean_sheets_result(score, record, say, tmp_path):
    record("a.wav", np.pad(say("banana"), (RATE, 0)))
    (tmp_path / "clean.csv").write_text("audio,text,start\na.wav,banana,0.75\n")
    untidy = "Probe;;\r\n;;\r\nAudio ;TEXT;Start\r\n\r\na.wav; banana;0,75\r\n;;\r\n"
    (tmp_path / "untidy.csv").write_bytes(untidy.encode("utf-8-sig"))
    clean, other = (score(tmp_path / f"{name}.csv", out=name) for name in ("clean", "untidy"))
    assert len(clean.syllables) == 3
    assert other.syllables == clean.syllables


def test_one_word_in_minutes_of_silence(hear, spoken, record):
    text, samples = spoken
    room = np.random.default_rng(0).normal(0, samples[:1600].std(), 120 * RATE)
    room[70 * RATE :][: len(samples)] = samples
    record("short.wav", samples)
    record("long.wav", room)
    (short,), (long,) = hear(("short.wav", text), ("long.wav", text))
    assert long["verdict"] == short["verdict"] == "correct"
    assert np.array(long["times"]) - 70 == pytest.approx(short["times"], abs=0.05)


def test_silence_noise_and_another_word_are_unscorable(hear, spoken, record):
    record("silence.wav", np.zeros(2 * RATE))
    record("noise.wav", np.random.default_rng(0).normal(0, 0.1, 2 * RATE))
    record("hum.wav", 0.3 * np.sin(np.arange(2 * RATE) * 2 * np.pi * 120 / RATE))
    record("other.wav", spoken[1])
    for (word,) in hear(
        *((f"{name}.wav", "giraffe") for name in ("silence", "noise", "hum", "other"))
    ):
        assert word["verdict"] == "unscorable"
        assert word["reason"]


def test_bad_files_among_good_ones(hear, record, tmp_path):
    good = record("good.wav", "banana").read_bytes()
    bad = {"empty.wav": b"", "header.wav": good[:30], "cut.wav": good[:3000], "text.wav": b"hello"}
    for name, content in bad.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "folder.wav").mkdir()
    names = [*bad, "folder.wav", "missing.wav", "x" * 300]
    first, *rest, last = hear(*((name, "banana") for name in ("good.wav", *names, "good.wav")))
    assert first[0]["verdict"] == last[0]["verdict"] == "correct"
    assert [word["verdict"] for (word,) in rest] == ["unscorable"] * len(names)
    assert "empty" in rest[0][0]["reason"]
    assert "missing.wav: No such file" in rest[-2][0]["reason"]


def ffmpeg(*words):
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *map(str, words)], check=True)


def test_only_the_word_that_damage_touches_is_unscorable(scorer, record, say, tmp_path):
    words = ["paper", "banana", "tiger"]
    clean = record("a.wav", np.concatenate([np.pad(say(word), RATE // 4) for word in words]))
    before = scorer.score(clean, " ".join(words)).words
    path = tmp_path / "a.m4a"
    ffmpeg("-i", clean, "-ar", 48000, path)
    with av.open(path) as container:
        middle = before[1].syllables[1].vowel_start
        packet = next(p for p in container.demux() if p.pts * p.time_base > middle)
    with path.open("r+b") as file:
        file.seek(packet.pos)
        file.write(bytes(packet.size))
    after = scorer.score(path, " ".join(words)).words
    assert [word.verdict for word in after] == ["correct", "unscorable", "correct"]
    assert after[1].reason.startswith("damaged")
    assert after[2].syllables[1].start == pytest.approx(before[2].syllables[1].start, abs=0.0201)


@pytest.mark.parametrize("name", ["a.wav", "a.caf", "a.aac"])
def test_a_file_cut_short_spoils_only_a_word_that_it_cuts(scorer, record, say, tmp_path, name):
    clean, path = record("clean.wav", np.tile(np.pad(say("banana"), RATE // 2), 2)), tmp_path / name
    last = scorer.score(clean, "banana banana").words[1].syllables[-1]
    ffmpeg("-i", clean, "-t", last.vowel_start + 0.1, path)
    whole = path.read_bytes()
    path.write_bytes(whole[: -150 if name == "a.aac" else -1000])
    first, second = scorer.score(path, "banana banana").words
    assert (first.verdict, second.verdict) == ("correct", "unscorable")
    assert second.reason.startswith("truncated")


def test_bad_cells_among_good_ones(score, record, sheet_of):
    record("a.wav", "banana")
    rows = [
        ("WXW", "", "", ""),
        ("WSWSW", "", "", ""),
        ("", "Q", "", ""),
        ("", "", 9, ""),
        ("", "", 0.5, 0.2),
    ]
    rows += [("", "", 0.3, 0.301), ("", "", "x", ""), ("", "", "", "")]
    sheet = sheet_of(
        "audio,text,pattern,phones,start,end", *(("a.wav", "banana", *r) for r in rows)
    )
    *bad, good = score(sheet).words
    assert all(word["verdict"] == "unscorable" and word["reason"] for word in bad)
    assert (len(bad), good["verdict"]) == (7, "correct")


def test_a_trial_scores_the_same_alone_in_a_batch_and_with_any_nj(
    score, start, record, sheet_of, scorer, tmp_path
):
    for word in ("banana", "tiger"):
        record(f"{word}.wav", word)
    alone = score(sheet_of("audio,text,speaker", ("banana.wav", "banana", 1)), out="alone", nj=20)
    sheet = sheet_of(
        "audio,text,speaker", *[("tiger.wav", "tiger", 13), ("banana.wav", "banana", 1)] * 20
    )
    batch = score(sheet)
    for word in batch.words[1::2]:
        assert word | {"row": "1"} == alone.words[0]
    process = start(
        "score", sheet, "--out", tmp_path / "many", "--nj", 20, env=os.environ | {"LC_ALL": "C"}
    )
    assert process.wait() == 0
    for name in ("words.csv", "syllables.csv", "summary.csv", "reports/report-1.html"):
        assert (tmp_path / "many" / name).read_bytes() == (batch.folder / name).read_bytes()
    by_api = scorer.score(tmp_path / "banana.wav", "banana").words[0].syllables
    assert [float(s["p_strong"]) for s in alone.syllables] == pytest.approx(
        [s.p_strong for s in by_api], abs=1e-6
    )


def test_repaired_audio_is_seen_by_the_next_run(hear, record, say):
    for sound, verdict in ((np.zeros_like(say("banana")), "unscorable"), ("banana", "correct")):
        record("a.wav", sound)
        assert hear(("a.wav", "banana"))[0][0]["verdict"] == verdict


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_short_textgrid_with_an_empty_tier(score, record, say, tmp_path, encoding):
    audio = record("visit.wav", np.pad(say("banana"), (2 * RATE, RATE)))
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", 0, 4, "<exists>", 2]
    lines += ['"IntervalTier"', '"notes"', 0, 4, 1, 0, 4, '""']
    lines += ['"IntervalTier"', '"child"', 0, 4, 2, 0, 1.9, '""', 1.9, 4, '"banana"']
    (tmp_path / "marked.TextGrid").write_text("\r\n".join(map(str, lines)), encoding)
    results = score(audio, tmp_path / "marked.TextGrid")
    assert [(word["word"], word["verdict"]) for word in results.words] == [("banana", "correct")]
    assert float(results.syllables[0]["start"]) > 2


def test_text_stays_text_in_every_table(score, record, sheet_of):
    record("@a.wav", "banana")
    sheet = sheet_of(
        "audio,text,speaker,set,=rater,notes",
        ("@a.wav", "=banana", "=SUM(A1)", "+1+1", "right", "-2+3"),
        ("@a.wav", "banana", "<b>", "https://example.invalid", "right", "{=A1}"),
        ("@a.wav", "banana", "<r>&</r>", "", "", ""),
    )
    results = score(sheet)
    assert (results.words[0]["word"], results.words[1]["speaker"]) == ("'=banana", "<b>")
    for path in results.folder.glob("*.csv"):
        cells = [cell for row in csv.reader(path.read_text().splitlines()) for cell in row]
        assert not [c for c in cells if c[:1] in "=+@-" and c.strip("-.0123456789")], path
    workbook = openpyxl.load_workbook(results.folder / "results.xlsx")
    cells = [cell for tab in workbook for row in tab.iter_rows() for cell in row]
    assert "=SUM(A1)" in [cell.value for cell in cells]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
