from types import SimpleNamespace

import numpy as np
import pytest

from local.benchmark.inputs import sentences, write_drill
from stress.corpus.utterances import Utterance
from stress.sound.audio import RATE, read_audio, write_wav


@pytest.fixture
def tone(tmp_path):
    """One second of sound."""
    write_wav(tmp_path / "tone.wav", 0.5 * np.sin(np.arange(RATE) / 10))
    return tmp_path / "tone.wav"


def test_a_corpus_that_runs_out_is_said_again_under_new_ids(tone):
    bench = SimpleNamespace(librispeech=[Utterance(name, name, tone, "a") for name in "xyz"])
    said = list(sentences(bench, 7))
    assert sum(length for _, length in said) == 7
    assert len({utterance.id for utterance, _ in said}) == 7


def test_each_span_of_a_drill_holds_one_whole_imitation(tone, tmp_path):
    spans = write_drill(tmp_path / "drill.wav", [(tone, "a")] * 3)
    samples = read_audio(tmp_path / "drill.wav")
    assert len(spans) == 3
    for start, end in spans:
        loud = np.flatnonzero(np.abs(samples[round(start * RATE) : round(end * RATE)]) > 0.1) / RATE
        assert (loud[0], loud[-1] - loud[0]) == pytest.approx((0.2, 1 / 1.3), abs=0.01)
