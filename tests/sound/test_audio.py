import numpy as np
import pytest
import soundfile

from stress.align.encoder import sound_windows
from stress.errors import LexstressError
from stress.sound.audio import RATE, decode, from_array, read_audio
from stress.sound.log_mel import band_levels, log_mel
from stress.sound.recording import Recording


def burst(rate, seconds=1.0):
    time = np.arange(round(rate * seconds)) / rate
    return 0.5 * np.sin(2 * np.pi * 220 * time) * np.exp(-(((time - 0.5) / 0.1) ** 2))


@pytest.mark.parametrize("rate", [8000, 16000, 44100, 48000])
@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24", "FLOAT"])
def test_any_rate_and_depth_gives_the_same_samples(tmp_path, rate, subtype):
    soundfile.write(tmp_path / "a.wav", burst(rate), rate, subtype)
    np.testing.assert_allclose(read_audio(tmp_path / "a.wav"), burst(RATE), atol=2e-3)


@pytest.mark.parametrize("other", ["silent", "inverted", "louder hum"])
def test_the_channel_with_the_speech_is_kept_whole(tmp_path, other):
    hum = 0.4 * np.sin(np.arange(RATE) / 20)
    left = {"silent": 0 * hum, "inverted": -burst(RATE), "louder hum": hum}[other]
    soundfile.write(tmp_path / "a.wav", np.column_stack([left, burst(RATE)]), RATE)
    np.testing.assert_allclose(abs(read_audio(tmp_path / "a.wav")), abs(burst(RATE)), atol=1e-3)


@pytest.mark.parametrize("length", [0, 100, 0x7FFFFFFF, 0xFFFFFFFF])
def test_a_wrong_length_in_the_header(tmp_path, length):
    soundfile.write(tmp_path / "a.wav", burst(RATE), RATE)
    data, wrong = (tmp_path / "a.wav").read_bytes(), length.to_bytes(4, "little")
    (tmp_path / "a.wav").write_bytes(data[:4] + wrong + data[8:40] + wrong + data[44:])
    assert len(read_audio(tmp_path / "a.wav")) == RATE


@pytest.mark.parametrize("length", [1, 64_000, 64_001])
def test_a_plain_wav_gives_exactly_the_samples_of_its_flac_copy(tmp_path, length):
    samples = np.random.default_rng(0).integers(-(2**15), 2**15, length, np.int16)
    for name in ("a.wav", "a.flac"):
        soundfile.write(tmp_path / name, samples, RATE)
        np.testing.assert_array_equal(read_audio(tmp_path / name), samples / 32768)


def test_a_comment_is_not_taken_for_the_samples(tmp_path):
    with soundfile.SoundFile(tmp_path / "a.wav", "w", RATE, 1) as file:
        file.comment = "probe data for March"
        file.write(burst(RATE))
    assert len(read_audio(tmp_path / "a.wav")) == RATE
    assert not decode(tmp_path / "a.wav").damage


def test_tags_after_the_samples_are_not_sound(tmp_path):
    soundfile.write(tmp_path / "a.wav", burst(RATE) / 100, RATE)
    tags = b"LIST" + (4000).to_bytes(4, "little") + b"INFO" + b"xxzz" * 999
    data = (tmp_path / "a.wav").read_bytes() + tags
    (tmp_path / "a.wav").write_bytes(b"RIFF" + (len(data) - 8).to_bytes(4, "little") + data[8:])
    assert len(read_audio(tmp_path / "a.wav")) == RATE


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "empty"),
        (b"not sound" * 99, "not audio"),
        (b"RIFF", "damaged"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(LexstressError, match=f"a.wav: .*{cause}"):
        read_audio(tmp_path / "a.wav")


def test_a_playlist_opens_no_other_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    soundfile.write("other.wav", burst(RATE), RATE)
    (tmp_path / "a.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(LexstressError, match="not audio"):
        read_audio(tmp_path / "a.wav")


def test_a_recording_past_the_limit_is_refused(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.zeros(70 * RATE), RATE)
    with pytest.raises(LexstressError, match="limit of 1 minutes"):
        read_audio(tmp_path / "a.wav", max_seconds=60)


def test_arrays_of_any_type_and_layout():
    whole = (burst(48000) * 32768).astype(np.int16)
    for array in (whole, np.stack([whole, whole]), np.stack([whole, whole], 1), burst(48000)):
        np.testing.assert_allclose(from_array(array, 48000), burst(RATE), atol=2e-3)


def test_the_level_ignores_gain_and_surrounding_silence():
    word = burst(RATE).astype(np.float32)
    quiet = np.pad(word / 1000, 60 * RATE)
    np.testing.assert_allclose(
        Recording(quiet).samples[60 * RATE : 61 * RATE], Recording(word).samples, atol=1e-4
    )


@pytest.mark.parametrize(("hertz", "band"), [(372, 9), (1005, 26), (4008, 62)])
def test_a_tone_falls_in_its_band_of_slaneys_mel_scale(hertz, band):
    tone = np.sin(2 * np.pi * hertz * np.arange(RATE) / RATE).astype(np.float32)
    assert log_mel(Recording(tone))[50].argmax() == band


@pytest.mark.parametrize("seconds", [1, 301])
def test_band_levels_tell_how_much_weaker_a_tone_is(seconds):
    time = np.arange(RATE) / RATE
    tones = np.sin(2 * np.pi * 400 * time) + np.sin(2 * np.pi * 800 * time) / 10
    recording = Recording(np.tile(tones.astype(np.float32), seconds))
    low, high = band_levels(recording, slice(0, 15), slice(15, 30))
    assert len(low) == recording.frames
    np.testing.assert_allclose((low - high)[5:-5], 20, atol=0.5)


def test_only_the_sound_in_a_long_silence_is_encoded():
    hiss = np.random.default_rng(0).normal(0, 1e-3, 61 * RATE)
    sound = (np.pad(burst(RATE), 30 * RATE) + hiss).astype(np.float32)
    (window,) = sound_windows(Recording(sound))
    assert 2990 < window.first < 3030 < 3070 < window.last < 3110
