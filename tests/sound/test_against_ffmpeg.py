"""Files that are damaged or unusual, read by us and by FFmpeg's own command."""

import subprocess
from math import inf

import av
import numpy as np
import pytest
import soundfile
from scipy.signal import correlate

from stress.errors import LexstressError
from stress.score import trial_audio
from stress.sound import aac
from stress.sound import ffmpeg as decoder
from stress.sound.audio import RATE, audio_seconds, decode, read_audio, write_wav
from stress.sound.decimation import decimated

SECONDS = 6
FAST_START = "-movflags faststart"  # puts the index first, so that a part of the file still opens


def ffmpeg(*words):
    command = ["ffmpeg", "-nostdin", "-v", "quiet", *map(str, words)]
    return subprocess.run(command, capture_output=True).stdout


def reference(path, placed=True):
    """FFmpeg's samples: `placed` at the container's times, or else one after another."""
    options = f"-af aresample=16000{':async=1:first_pts=0' * placed} -ac 1 -f f32le -"
    return np.frombuffer(ffmpeg("-i", path, *options.split()), np.float32)


def lag(samples, other):
    """Seconds by which `samples` are later than `other`."""
    return (correlate(samples, other).argmax() - len(other) + 1) / RATE


def babble(seed):
    """Low noise that comes and goes, so that no two stretches are alike."""
    noise = np.convolve(np.random.default_rng(seed).normal(size=SECONDS * RATE), np.hanning(16))
    level = np.sin(np.arange(SECONDS * RATE) * 7 / RATE) ** 2
    return (0.03 * noise[: SECONDS * RATE] * (0.2 + level)).astype(np.float32)


@pytest.fixture
def encode(tmp_path):
    write_wav(tmp_path / "source.wav", babble(0))

    def write(name, options=""):
        ffmpeg("-i", tmp_path / "source.wav", *options.split(), tmp_path / name)
        return tmp_path / name

    return write


@pytest.mark.parametrize("name", ["a.flac", "a.mp3", "a.aac", "a.m4a", "a.opus", "a.webm", "a.caf"])
def test_a_whole_file_and_a_part_of_it(encode, name):
    path = encode(name, "-ar 48000")
    audio = decode(path)
    np.testing.assert_allclose(audio.mono(), reference(path), atol=1e-3)
    assert not audio.damage
    assert audio_seconds(path) == pytest.approx(SECONDS, abs=0.05)
    part = decode(path, 3, 4.5)
    assert (len(part.samples), part.offset, part.damage) == (1.5 * RATE, 3, ())
    assert lag(part.mono(), audio.mono(3, 4.5)) == pytest.approx(0, abs=0.002)


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.aiff"])
@pytest.mark.parametrize(("start", "end"), [(0, 1), (0.3, 4.7), (4.0625, None), (5.5, 9)])
def test_a_part_of_a_lossless_file_is_exact(encode, name, start, end):
    path = encode(name)
    expected = read_audio(path)[round(start * RATE) : end and round(end * RATE)]
    part = decode(path, start, end)
    np.testing.assert_array_equal(part.mono(), expected)
    assert part.file_duration == SECONDS


@pytest.mark.parametrize("name", ["a.mp3", "a.aac", "a.m4a", "a.flac", "a.webm"])
def test_the_sound_around_damage_is_kept(encode, name):
    path = encode(name, "-ar 48000" + " -cluster_time_limit 500" * (name == "a.webm"))
    data, middle = path.read_bytes(), path.stat().st_size // 2
    path.write_bytes(data[:middle] + bytes(700) + data[middle + 700 :])
    audio, theirs = decode(path), reference(path)
    assert audio.damage
    assert all(2.3 < lost.start <= lost.end < 3.7 for lost in audio.damage)
    np.testing.assert_allclose(audio.mono(0, 2.3), theirs[: round(2.3 * RATE)], atol=1e-3)
    # Where the container knows what was lost, the rest keeps its time. Elsewhere it moves up.
    later = theirs if name in ("a.mp3", "a.aac") else babble(0)
    assert lag(audio.mono(4, 5.5), later[4 * RATE :][:24_000]) == pytest.approx(0, abs=0.002)


@pytest.mark.parametrize(
    "name", ["a.wav", "a.caf", "a.aiff", "a.flac", "a.ogg", "a.mp3", "a.aac", "a.m4a", "a.webm"]
)
def test_a_file_that_is_cut_short(encode, name):
    path = encode(name, FAST_START if name == "a.m4a" else "")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 10 * 2])
    audio, theirs = decode(path), reference(path)
    assert audio.file_duration == pytest.approx(len(theirs) / RATE, abs=0.07)
    assert audio.damage[-1] == pytest.approx((audio.file_duration, inf), abs=0.07)


def packet_by_packet(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(aac, "has_runs", lambda _: False)
        return decode(path)


@pytest.mark.parametrize(
    "options",
    [
        "-ar 48000",
        "-ar 48000 -ac 2",
        "-ar 44100",
        "-ar 48000 -ac 6",
        "-ar 48000 -output_ts_offset -0.0227",  # Apple's delay, which ends inside a packet
        "-ar 48000 -use_editlist 0",
        "-ar 48000 -movflags empty_moov -frag_duration 2000000",  # as Safari records
        r"-af aresample=48000,asetnsamples=1024,asetpts=PTS+mod(N\,7)",  # a clock that strays
        r"-ar 48000 -af asetpts=PTS+gte(T\,2)*1.5/TB",  # a pause
    ],
)
def test_runs_of_aac_packets_give_what_single_packets_give(encode, monkeypatch, options):
    # Noise substitution is random, so it would differ wherever a packet is decoded twice.
    path = encode("a.m4a", f"{options} -aac_pns 0")
    expected, runs = packet_by_packet(path, monkeypatch), []
    decoded = aac._decoded
    monkeypatch.setattr(aac, "_decoded", lambda *run: runs.append(decoded(*run)) or runs[-1])
    audio = decode(path)
    assert any(runs)
    assert audio.damage == expected.damage
    np.testing.assert_allclose(audio.samples, expected.samples, atol=1e-6)


@pytest.mark.parametrize("fault", ["zeros", "noise", "cut"])
def test_runs_of_aac_packets_hide_no_damage(encode, monkeypatch, fault):
    path = encode("a.m4a", f"-ar 48000 {FAST_START}")
    data, random = path.read_bytes(), np.random.default_rng(0)
    found = 0
    for at in random.integers(data.index(b"mdat") + 2000, len(data) - 300, 12):
        patch = random.bytes(60) if fault == "noise" else bytes(300)
        path.write_bytes(
            data[:at] if fault == "cut" else data[:at] + patch + data[at + len(patch) :]
        )
        audio, expected = decode(path), packet_by_packet(path, monkeypatch)
        assert (audio.damage, audio.file_duration) == (expected.damage, expected.file_duration)
        found += bool(audio.damage)
    assert found >= 6


def test_a_run_that_fails_leaves_no_trace_in_the_decoder(encode, monkeypatch):
    # An ADTS header names a rate and channels of its own, and the decoder takes them on.
    stray = encode("stereo.aac", "-ar 22050 -ac 2 -frames:a 1").read_bytes()
    path = encode("a.m4a", "-ar 48000 -aac_pns 0")
    expected = decode(path)

    def fail(_file, stream, *_):
        assert stream.codec_context.decode(av.Packet(stray))[0].layout.name == "stereo"

    monkeypatch.setattr(aac, "_decoded", fail)
    np.testing.assert_allclose(decode(path).samples, expected.samples, atol=1e-6)


@pytest.mark.parametrize("length", [120, 3000, 3001, 3002])
@pytest.mark.parametrize("block", [50, 1024, 4000])
def test_decimation_gives_the_samples_of_ffmpegs_resampler(length, block):
    sound = np.random.default_rng(length).uniform(-1, 1, (2, length)).astype(np.float32)
    blocks = (sound[:, start : start + block] for start in range(0, length, block))
    expected = [decoder.at_our_rate(channel, 48_000) for channel in sound]
    np.testing.assert_allclose(np.hstack(list(decimated(blocks))), expected, atol=2e-5)


def test_a_sphere_file_that_is_cut_short(tmp_path):
    path = tmp_path / "a.sph"
    soundfile.write(path, babble(0), RATE, format="NIST")
    assert not decode(path).damage
    path.write_bytes(path.read_bytes()[: 1024 + 2 * RATE])
    assert decode(path).damage == ((1, inf),)


@pytest.mark.parametrize("second", ["-ar 44100", "-ar 48000 -ac 2"])
@pytest.mark.parametrize("suffix", ["mp3", "aac"])
def test_joined_files(encode, suffix, second):
    path, other = encode(f"a.{suffix}", "-ar 44100"), encode(f"b.{suffix}", second)
    path.write_bytes(path.read_bytes() + other.read_bytes())
    theirs = reference(path, placed=False)
    audio = decode(path)
    assert audio.file_duration == pytest.approx(len(theirs) / RATE, abs=0.005)
    assert lag(audio.mono(8, 10), theirs[8 * RATE : 10 * RATE]) == pytest.approx(0, abs=0.005)
    assert all(lost == pytest.approx((SECONDS, SECONDS), abs=0.2) for lost in audio.damage)


@pytest.mark.parametrize(("name", "delay"), [("a.mp4", 1.5), ("a.mkv", 0.08)])
def test_sound_that_starts_after_the_picture(encode, tmp_path, name, delay):
    picture = "-f lavfi -i color=size=16x16:rate=2:duration=8"
    sound = ["-itsoffset", delay, "-i", encode("a.wav")]
    ffmpeg(*picture.split(), *sound, "-c:v", "mpeg4", "-c:a", "aac", tmp_path / name)
    audio = decode(tmp_path / name)
    assert lag(audio.mono(), reference(tmp_path / name)) == pytest.approx(0, abs=0.002)
    assert lag(audio.mono(), babble(0)) == pytest.approx(delay, abs=0.002)
    assert not audio.damage


@pytest.mark.parametrize("name", ["a.webm", "a.ts"])
def test_a_clock_that_does_not_start_at_zero(encode, name):
    path = encode(name, "-output_ts_offset 5")
    audio = decode(path)
    assert lag(audio.mono(), reference(path, placed=False)) == 0
    assert not audio.damage


def test_a_pause_in_the_timestamps_is_silence(encode):
    path = encode("a.webm", r"-af asetpts=PTS+gte(T\,2)*1.5/TB")
    audio = decode(path)
    assert lag(audio.mono(), reference(path)) == pytest.approx(0, abs=0.002)
    assert lag(audio.mono(4), babble(0)[40_000:]) == pytest.approx(0, abs=0.02)
    (lost,) = audio.damage
    assert lost.end - lost.start == pytest.approx(1.5, abs=0.02)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
@pytest.mark.parametrize("default", [0, 1])
def test_the_default_track(encode, tmp_path, name, default):
    write_wav(tmp_path / "other.wav", babble(1))
    tracks = f"-map 0 -map 1 -c:a flac -disposition:{default} default -disposition:{1 - default} 0"
    ffmpeg("-i", encode("a.wav"), "-i", tmp_path / "other.wav", *tracks.split(), tmp_path / name)
    np.testing.assert_allclose(read_audio(tmp_path / name), babble(default), atol=1e-4)
    np.testing.assert_allclose(reference(tmp_path / name), babble(default), atol=1e-4)


@pytest.mark.parametrize("name", ["a.wav", "a.ogg", "a.m4a"])
def test_tags_that_are_not_utf8(encode, name):
    path = encode(name, "-metadata title=Zo\udceb")
    assert b"Zo\xeb" in path.read_bytes()
    assert decode(path).file_duration == pytest.approx(SECONDS, abs=0.05)


def test_a_codec_with_no_decoder(tmp_path):
    fields = "channel_count -i 1\nsample_rate -i 8000\nsample_n_bytes -i 1\nsample_count -i 8000"
    header = (
        f"NIST_1A\n   1024\n{fields}\nsample_coding -s27 ulaw,embedded-shorten-v2.00\nend_head\n"
    )
    (tmp_path / "a.sph").write_bytes(header.encode().ljust(1024) + bytes(range(256)) * 20)
    assert not len(reference(tmp_path / "a.sph"))
    with pytest.raises(LexstressError, match=r"a.sph: FFmpeg has no decoder"):
        read_audio(tmp_path / "a.sph")


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.flac", ""), ("a.mp3", ""), ("a.aac", ""), ("a.m4a", ""), ("a.webm", "-live 1")],
)
def test_a_file_past_the_limit_is_refused_undecoded(encode, monkeypatch, name, options):
    path = encode(name, options)
    assert decode(path, max_seconds=SECONDS + 1).file_duration == pytest.approx(SECONDS, abs=0.1)
    monkeypatch.delattr(decoder.Track, "blocks")
    with pytest.raises(LexstressError, match="longer than the limit"):
        decode(path, max_seconds=3)


def test_a_header_that_overstates_the_length_is_no_reason_to_refuse(encode):
    path = encode("a.flac")
    data = bytearray(path.read_bytes())
    data[22:26] = (3 * 3600 * RATE).to_bytes(4, "big")  # the number of samples
    path.write_bytes(data)
    with av.open(path) as container:
        assert container.duration == 3 * 3600 * av.time_base
    assert len(read_audio(path)) == SECONDS * RATE


def test_many_trials_of_one_file_read_it_once_even_to_refuse_it(tmp_path, monkeypatch):
    read = []
    monkeypatch.setattr(trial_audio, "decode", lambda p: read.append(p) or decode(p, max_seconds=1))
    write_wav(tmp_path / "a.wav", babble(0))
    trials = trial_audio.TrialAudio()
    for start in range(3):
        with pytest.raises(LexstressError, match="longer than the limit"):
            trials.recording(tmp_path / "a.wav", None, start, start + 1)
    assert len(read) == 1


@pytest.mark.parametrize("channels", [2, 9])
def test_each_trial_takes_the_channel_that_is_speaking(tmp_path, channels):
    sound = np.zeros((SECONDS * RATE, channels), np.float32)
    sound[: 3 * RATE, 0], sound[3 * RATE :, -1] = babble(0)[: 3 * RATE], babble(1)[3 * RATE :] / 8
    soundfile.write(tmp_path / "a.wav", sound, RATE, "FLOAT")
    trials = trial_audio.TrialAudio()
    for audio in (tmp_path / "a.wav", sound):
        for start, channel in ((0, 0), (3, -1)):
            heard = trials.recording(audio, RATE, start, start + 3).original
            np.testing.assert_allclose(heard, sound[start * RATE :, channel][: 3 * RATE], atol=1e-6)
