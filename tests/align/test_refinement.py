import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stress.align.acoustic import PHONE_IDS
from stress.align.graph import NO_WORD
from stress.align.posterior_edges import posterior_edges
from stress.align.refine import FAR, landmark_edges
from stress.align.states import StatePath
from stress.align.word_graph import Node
from stress.lexicon.phones import PHONES
from stress.sound.audio import RATE
from stress.sound.log_mel import frame_grid, log_mel
from stress.sound.recording import Recording


def path_of(phones, lengths):
    nodes = [Node(PHONE_IDS[phone], PHONE_IDS[phone], None) for phone in phones]
    return StatePath(
        nodes, np.full(len(nodes), NO_WORD), np.array([[1, n - 2, 1] for n in lengths])
    )


def landmarks(sound, path):
    """The edges in seconds."""
    recording = Recording(sound)
    delay = frame_grid(recording).delay_seconds
    return landmark_edges(recording, path, FAR, 100 * delay) / 100


@pytest.mark.parametrize("lengths", [(26, 25, 29), (32, 17, 31)])
def test_a_vowels_edges_move_to_its_true_start_and_end(lengths):
    time = np.arange(round(0.8 * RATE)) / RATE
    vowel = sum(np.sin(2 * np.pi * 200 * k * time) / k for k in range(1, 12))
    hiss = np.random.default_rng(0).normal(0, 0.02, len(time))
    sound = np.where((time >= 0.303) & (time < 0.496), vowel, hiss).astype(np.float32)
    start, end = landmarks(sound, path_of(["S", "AA", "S"], lengths))
    assert start == pytest.approx(0.303, abs=0.008)
    assert end == pytest.approx(0.496, abs=0.012)


@pytest.mark.parametrize("lengths", [(20, 20, 20), (22, 16, 22), (19, 23, 18)])
def test_an_edge_lies_where_the_posteriors_cross_wherever_the_path_has_it(lengths):
    p_vowel = np.zeros(60)
    p_vowel[20:41] = [0.5, *[1] * 19, 0.5]
    posteriors = np.full((60, len(PHONES), 3), 1e-9)
    posteriors[:, PHONE_IDS["AA"], 1] += p_vowel
    posteriors[:, PHONE_IDS["S"], 1] += 1 - p_vowel
    edges = posterior_edges(np.log(posteriors), path_of(["S", "AA", "S"], lengths))
    assert edges == pytest.approx([20.5, 40.5], abs=0.01)


@settings(max_examples=30)
@given(st.integers(1, 700))
def test_leading_silence_leaves_the_frames_as_they_were(extra):
    burst = np.random.default_rng(0).normal(size=4000) * np.hanning(4000)
    sound = np.pad(burst - burst.mean(), 2000).astype(np.float32)
    first, later = Recording(sound), Recording(np.pad(sound, (extra, 0)))

    def around_the_anchor(recording):
        anchor = frame_grid(recording).anchor
        frames = log_mel(recording)[anchor - 8 : anchor + 8]
        return frames - frames.mean()

    np.testing.assert_allclose(around_the_anchor(later), around_the_anchor(first), atol=0.01)


@settings(max_examples=60)
@given(st.lists(st.tuples(st.sampled_from(PHONES), st.integers(3, 12)), min_size=1, max_size=20))
def test_no_phone_vanishes_or_changes_place(steps):
    phones, lengths = zip(*steps, strict=True)
    sound = np.random.default_rng(len(steps)).normal(size=sum(lengths) * 160).astype(np.float32)
    path = path_of(phones, lengths)
    posteriors = np.random.default_rng(0).normal(0, 5, (sum(lengths), len(PHONES), 3))
    for edges in (100 * landmarks(sound, path), posterior_edges(posteriors, path)):
        assert (np.diff([0, *edges, sum(lengths)]) > 0).all()
