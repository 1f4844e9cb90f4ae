"""The graph and the search, on frames whose phones are known."""

from itertools import groupby, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stress.align.acoustic import PHONE_IDS, ContextFree, state_scores
from stress.align.confidence import WordEvidence, word_evidence
from stress.align.decoder import Decoder
from stress.align.graph import NO_WORD, Costs, PhoneGraph
from stress.align.hmms import free_columns, with_stand_ins
from stress.align.nuclei import holds_speech
from stress.align.openfst import claim
from stress.align.states import StateGraph
from stress.align.viterbi import best_path, best_path_of_words
from stress.align.word_graph import ADDED, OTHER_SOUND
from stress.errors import LexstressError
from stress.lexicon.dictionary import Lexicon
from stress.lexicon.phones import PHONES
from stress.lexicon.targets import read_targets

LEXICON = Lexicon()
MODEL = ContextFree()


def frames_of(said, lengths=None):
    phones = [PHONE_IDS[phone] for phone in said.split()]
    truth = np.repeat(phones, lengths or 10)
    frames = np.full((len(truth), len(PHONES), 3), -10, np.float32)
    frames[np.arange(len(truth)), truth] = 0
    return frames.reshape(len(truth), -1)


def search(text, said, costs, beams=(40, 400), lengths=None):
    frames, graph = frames_of(said, lengths), PhoneGraph.of(LEXICON.words(text), costs)
    return best_path(graph, MODEL, frames, beams, state_scores(MODEL, frames))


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
        ("giraffe", "JH AH R AE F", "JH AH R AE F"),
        ("gorilla", "D AH W IH W AH", "G AH R IH L AH"),
        ("spider", "P AY D ER", "P AY D ER"),
        ("hippopotamus", "P AA T AH M AH S", "P AA T AH M AH S"),
    ],
)
def test_departures_from_the_prompt(text, said, wanted, costs):
    assert found(search(text, said, costs)) == wanted


def test_a_dropped_syllable_leaves_the_others_their_numbers(costs):
    path = search("banana", "N AE N AH", costs)
    assert [node.place.syllable for node in path.nodes] == [1, 1, 2, 2]


@pytest.mark.parametrize(
    ("text", "said", "syllables"),
    [
        ("banana", "B AH N AE N AE N AH", [0, 1, ADDED, 2]),
        ("giraffe", "JH AH R AE F AH", [0, 1, ADDED]),
        ("tomato", "T AH M EY SH IY T OW", [0, 1, ADDED, 2]),
        ("banana", "B AH B AH N AE N AH", [0, 1, 2]),
        ("dinosaur", "D AY SIL D AY SIL D AY N AH S AO R", [0, 1, 2]),
        ("dinosaur", "D AY N AH SIL D AY N AH S AO R", [0, 1, 2]),
    ],
)
def test_an_extra_syllable_is_added_but_a_false_start_is_not(text, said, syllables, costs):
    places = [
        node.place.syllable for node in search(text, said, costs, lengths=14).nodes if node.place
    ]
    assert [number for number, _ in groupby(places)] == syllables


def test_the_dictionarys_stress_does_not_shape_the_graph(costs):
    def shape(phones):
        graph = PhoneGraph.of([read_targets(LEXICON, "x", None, phones)[0].word], costs)
        return [node[:2] for node in graph.nodes], np.array(graph.arcs).tolist()

    assert shape("B AH1 N AE0 N AH0") == shape("B AH0 N AE1 N AH0")


@settings(max_examples=30)
@given(st.lists(st.integers(3, 40), min_size=7, max_size=7))
def test_every_phone_gets_its_own_frames(lengths):
    path = search("tomato", "SIL T AH M EY T OW", Costs(), lengths=lengths)
    assert path.durations.sum(axis=1).tolist() == lengths


def test_a_repeated_word_keeps_each_of_its_places(costs):
    path = search("dog - dog big dog", "D AO G SIL D AO G B IH G D AO G", costs)
    assert path.words.tolist() == [0, 0, 0, NO_WORD, 2, 2, 2, 3, 3, 3, 4, 4, 4]
    assert path.word_spans.tolist() == [[0, 30], [40, 70], [70, 100], [100, 130]]


@pytest.mark.parametrize("text", ["[laugh] dog", "dog [laugh] [cough] dog", "dog [laugh]"])
def test_a_noise_that_the_text_names_is_free_to_come_or_not(text):
    costs = Costs(other_sound=1000, other_sound_per_frame=2)
    wanted = text.replace("dog", "D AO G").replace(" [cough]", "")
    noisy, quiet = (wanted.replace("[laugh]", noise) for noise in ("S", ""))
    assert found(search(text, noisy, costs)).replace("* *", "*") == noisy.replace("S", "*")
    assert found(search(text, quiet, costs)).split() == quiet.split()


@pytest.mark.parametrize("seed", range(5))
def test_the_path_scores_what_a_plain_viterbi_search_does(seed, costs):
    scores = np.random.default_rng(seed).normal(-5, 4, (90, len(PHONES), 3)).astype(np.float32)
    graph = PhoneGraph.of(LEXICON.words("either banana [laugh] either"), costs)
    columns = free_columns(graph.units, 3)
    sources, targets, arc_costs = graph.arcs
    # The last row is the start, and then the end.
    totals = np.full((len(graph.nodes) + 1, 3), -np.inf)
    totals[-1, -1] = 0

    def entering():
        best = np.full(len(totals), -np.inf)
        np.maximum.at(best, targets, totals[sources, -1] - arc_costs)
        return best

    for frame in with_stand_ins(scores, costs):
        totals = np.maximum(totals, np.column_stack([entering(), totals[:, :-1]]))
        totals[:-1] += frame[columns]
        totals[-1] = -np.inf

    states = StateGraph(graph, MODEL)
    decoder = Decoder(states, columns)
    visited = decoder.search(lambda block: with_stand_ins(scores[block], costs), 90, [1e4]) - 1
    passed = visited[np.diff(visited, prepend=-1) != 0][::3] // 3
    steps = pairwise([len(graph.nodes), *passed, len(graph.nodes)])
    paid = sum(arc_costs[(sources == a) & (targets == b)].min() for a, b in steps)
    gained = with_stand_ins(scores, costs)[np.arange(90), columns.ravel()[visited]].sum()
    assert gained - paid == pytest.approx(entering()[-1], abs=0.01)


@settings(max_examples=40)
@given(st.integers(3, 400), st.integers(1, 6))
def test_speech_is_40_ms_of_vowel_wherever_it_lies(before, vowel):
    frames = frames_of("SIL AA SIL", [before, vowel, 5])
    assert holds_speech(state_scores(MODEL, frames)) == (vowel >= 4)


def test_evidence_is_each_words_own(costs):
    said, lengths = "SIL B AE G SIL N AE SIL N AH", [10, 3, 10, 5, 10, 10, 10, 20, 10, 10]
    path, frames = search("big banana", said, costs, lengths=lengths), frames_of(said, lengths)
    evidence = WordEvidence(*word_evidence(path, state_scores(MODEL, frames)).T)
    assert evidence.vowel_fit.tolist() == [-10, 0]
    assert evidence.any_vowel_fit.tolist() == evidence.consonant_fit.tolist() == [0, 0]
    assert evidence.share_of_shortest_phones == pytest.approx([1 / 3, 0])
    assert evidence.share_of_syllables_dropped == pytest.approx([0, 1 / 3])
    assert evidence.log_frames_per_phone == pytest.approx(np.log([6, 10]))
    assert evidence.log_longest_pause == pytest.approx(np.log1p([0, 20]))
    assert evidence.neighbours_peak_fit == pytest.approx([0, -10 / 3])


def test_a_long_text_is_followed_across_blocks_of_frames(costs):
    path = search("big dog " * 120, "B IH G D AO G SIL " * 120, costs)
    assert found(path) == ("B IH G D AO G SIL " * 120).strip()


def test_a_wider_beam_is_tried_when_the_first_fails():
    # The last words were never said: only a wide beam keeps a path that hurries through them.
    text, said = "big dog " * 30, "B IH G D AO G " * 20
    with pytest.raises(LexstressError, match="does not match"):
        search(text, said, Costs(), beams=[5])
    assert len(search(text, said, Costs(), beams=[5, 5000]).nodes) == 180


def test_a_long_silence_keeps_its_length(costs):
    lengths = [300, 8, 9, 10, 2000, 7, 11, 6, 40]
    path = search("big dog", "SIL B IH G SIL D AO G SIL", costs, lengths=lengths)
    assert path.durations.sum(axis=1).tolist() == lengths


def test_words_that_were_never_said_lie_in_the_silence_and_displace_none():
    text, lengths = "big " + "hippopotamus " * 4 + "dog", [10, 10, 10, 200, 10, 10, 10]
    path = search(text, "B IH G SIL D AO G", Costs(), [5000], lengths)
    ends = path.durations.sum(axis=1).cumsum()
    assert (ends[:2].tolist(), ends[-3:].tolist()) == ([10, 20], [240, 250, 260])


def test_a_kept_graph_serves_only_its_own_words_place_and_costs(costs):
    frames = frames_of("N AE N AH")

    def places(text, first_index, costs):
        words, scores = LEXICON.words(text), state_scores(MODEL, frames)
        path = best_path_of_words(words, first_index, costs, MODEL, frames, [40], scores)
        return sorted(set(zip(path.words, (n.place.syllable for n in path.nodes), strict=True)))

    assert places("banana", 0, costs) == places("banana", 0, costs) == [(0, 1), (0, 2)]
    assert places("banana", 5, costs) == [(5, 1), (5, 2)]
    assert places("banana", 0, Costs()) == [(0, 0), (0, 1), (0, 2)]
    assert places("nana", 0, costs) == [(0, 0), (0, 1)]


def test_too_little_sound_for_the_text():
    with pytest.raises(LexstressError, match="too short"):
        search("hippopotamus", "HH", Costs())


def test_kalpy_is_refused_where_it_would_hang():
    with pytest.raises(ImportError, match="cannot share a process"):
        claim("_kalpy")
