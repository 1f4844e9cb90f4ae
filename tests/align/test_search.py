"""The graph and the search, on frames whose phones are known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stress.align.acoustic import PHONE_IDS, ContextFree, state_scores
from stress.align.graph import OTHER_SOUND, Costs, PhoneGraph
from stress.align.openfst import claim
from stress.align.viterbi import best_path
from stress.errors import LexstressError
from stress.lexicon.dictionary import Lexicon
from stress.lexicon.phones import PHONES

LEXICON = Lexicon()


def search(text, said, costs, beams=(40, 400), lengths=None):
    phones = [PHONE_IDS[phone] for phone in said.split()]
    truth = np.repeat(phones, lengths or 10)
    frames = np.full((len(truth), len(PHONES), 3), -10, np.float32)
    frames[np.arange(len(truth)), truth] = 0
    frames, model = frames.reshape(len(truth), -1), ContextFree()
    graph = PhoneGraph.of(LEXICON.words(text), costs)
    return best_path(graph, model, frames, beams, state_scores(model, frames))


def found(path):
    return " ".join("*" if n.unit == OTHER_SOUND else PHONES[n.phone] for n in path.nodes)


@pytest.fixture
def costs(default_settings):
    return Costs(**default_settings["aligner"]["costs"])


@pytest.mark.parametrize(
    ("text", "said", "wanted"),
    [
        ("banana", "SIL B AH N AE N AH SIL", "SIL B AH N AE N AH SIL"),
        ("either", "AY DH ER", "AY DH ER"),
        ("either", "IY DH ER", "IY DH ER"),
        ("big dog", "B IH G SIL D AO G", "B IH G SIL D AO G"),
        ("banana", "B AE N AH N AA", "B AH N AE N AH"),
        ("banana", "B AH SIL N AE N AH", "B AH SIL N AE N AH"),
        ("banana", "SIL N AE N AH SIL", "SIL N AE N AH SIL"),
        ("elephant", "EH F AH N T", "EH F AH N T"),
        ("guitar", "G IH T AA SIL", "G IH T AA SIL"),
        ("banana", "S UW SIL B AH N AE N AH SIL OW K", "* SIL B AH N AE N AH SIL *"),
    ],
)
def test_departures_from_the_prompt(text, said, wanted, costs):
    assert found(search(text, said, costs)) == wanted


def test_a_dropped_syllable_leaves_the_others_their_numbers(costs):
    path = search("banana", "N AE N AH", costs)
    assert [node.place.syllable for node in path.nodes] == [1, 1, 2, 2]


def test_the_dictionarys_stress_does_not_shape_the_graph(costs):
    from stress.lexicon.targets import read_targets

    def shape(phones):
        graph = PhoneGraph.of([read_targets(LEXICON, "x", None, phones)[0].word], costs)
        return [node[:2] for node in graph.nodes], np.array(graph.arcs).tolist()

    assert shape("B AH1 N AE0 N AH0") == shape("B AH0 N AE1 N AH0")


@settings(max_examples=30)
@given(st.lists(st.integers(3, 40), min_size=7, max_size=7))
def test_every_phone_gets_its_own_frames(lengths):
    path = search("tomato", "SIL T AH M EY T OW", Costs(), lengths=lengths)
    assert path.durations.sum(axis=1).tolist() == lengths


def test_a_long_text_is_followed_across_blocks_of_frames(costs):
    path = search("big dog " * 120, "B IH G D AO G SIL " * 120, costs)
    assert found(path) == ("B IH G D AO G SIL " * 120).strip()


def test_a_wider_beam_is_tried_when_the_first_fails():
    # The last words were never said: only a wide beam keeps a path that hurries through them.
    text, said = "big dog " * 30, "B IH G D AO G " * 20
    with pytest.raises(LexstressError, match="does not match"):
        search(text, said, Costs(), beams=[5])
    assert len(search(text, said, Costs(), beams=[5, 5000]).nodes) == 180


def test_too_little_sound_for_the_text():
    with pytest.raises(LexstressError, match="too short"):
        search("hippopotamus", "HH", Costs())


def test_kalpy_is_refused_where_it_would_hang():
    with pytest.raises(ImportError, match="cannot share a process"):
        claim("_kalpy")
