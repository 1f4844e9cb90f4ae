import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stress.align.acoustic import PHONE_IDS
from stress.align.graph import Node
from stress.align.refine import FAR, timed_phones
from stress.align.states import StatePath
from stress.lexicon.phones import PHONES
from stress.sound.audio import RATE
from stress.sound.recording import Recording


def path_of(phones, lengths):
    nodes = [Node(PHONE_IDS[phone], PHONE_IDS[phone], None) for phone in phones]
    return StatePath(nodes, np.array([[1, length - 2, 1] for length in lengths]))


@pytest.mark.parametrize("lengths", [(26, 25, 29), (32, 17, 31)])
def test_a_vowels_edges_move_to_its_true_start_and_end(lengths):
    time = np.arange(round(0.8 * RATE)) / RATE
    vowel = sum(np.sin(2 * np.pi * 200 * k * time) / k for k in range(1, 12))
    hiss = np.random.default_rng(0).normal(0, 0.02, len(time))
    sound = np.where((time >= 0.303) & (time < 0.496), vowel, hiss).astype(np.float32)
    _, found, _ = timed_phones(Recording(sound), path_of(["S", "AA", "S"], lengths), FAR)
    assert found.start == pytest.approx(0.303, abs=0.008)
    assert found.end == pytest.approx(0.496, abs=0.012)


@settings(max_examples=60)
@given(st.lists(st.tuples(st.sampled_from(PHONES), st.integers(3, 12)), min_size=1, max_size=20))
def test_no_phone_vanishes_or_changes_place(steps):
    phones, lengths = zip(*steps, strict=True)
    sound = np.random.default_rng(len(steps)).normal(size=sum(lengths) * 160).astype(np.float32)
    timed = timed_phones(Recording(sound), path_of(phones, lengths), FAR)
    assert all(phone.end > phone.start for phone in timed)
    assert (timed[0].start, timed[-1].end) == (0, sum(lengths) / 100)
