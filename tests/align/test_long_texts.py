"""A long recording whose transcript parts from it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stress import Scorer
from stress.align.acoustic import PHONE_IDS
from stress.align.anchors import pieces
from stress.corpus.layouts import librispeech
from stress.corpus.utterances import Utterance
from stress.lexicon.dictionary import Lexicon, cmudict_lines
from stress.sound.recording import Recording

WORDS = Lexicon().words(" ".join(line.split()[0] for line in cmudict_lines()[99::400]))


def scores_of(words):
    """Four frames for each phone, and the frame at which each word begins."""
    phones = [[PHONE_IDS[phone] for phone in word.pronunciations[0].phones] for word in words]
    scores = np.eye(len(PHONE_IDS))[np.concatenate(phones).repeat(4)]
    return scores[..., None].repeat(3, axis=2), 4 * np.cumsum([0, *map(len, phones)])


def test_a_text_that_was_said_stays_whole():
    scores, _ = scores_of(WORDS)
    assert pieces(WORDS, scores) == [(slice(0, len(WORDS)), slice(0, len(scores)))]


@settings(max_examples=25)
@given(st.integers(0, len(WORDS) - 60), st.integers(15, 60))
def test_words_that_were_not_said_get_a_piece_of_their_own(first, count):
    said = WORDS[:first] + WORDS[first + count :]
    scores, starts = scores_of(said)
    found = pieces(WORDS, scores)
    assert [WORDS[piece.words.start] in said for piece in found[1:]] == [True] * (len(found) - 1)
    for piece in found[1:]:
        assert piece.frames.start == starts[said.index(WORDS[piece.words.start])]
    (own,) = [piece.words for piece in found if piece.words.start <= first < piece.words.stop]
    assert first + count <= own.stop < own.start + count + 12


@pytest.fixture(scope="module")
def reading(corpora):
    """A scorer, some sentences, and the first twelve as one recording with the end of each."""
    found = librispeech.prepare(corpora)
    sentences = [u for u in found if isinstance(u, Utterance) and u.split == "dev"][:20]
    sounds = [sentence.recording().samples for sentence in sentences[:12]]
    ends = np.cumsum([len(sound) / 16000 for sound in sounds])
    return Scorer(), sentences, Recording(np.concatenate(sounds)), ends


@pytest.mark.real_speech
@pytest.mark.parametrize(
    "listed",
    [
        [*range(12), 15, 16],
        [15, 16, *range(12)],
        [*range(5), 15, 16, *range(5, 12)],
        [*range(5), 15, 16, *range(7, 12)],
        [*range(4), *range(7, 12)],
    ],
    ids=["stopped early", "began late", "skipped", "said otherwise", "left out of the text"],
)
def test_the_rest_is_scored_in_its_place(reading, listed):
    scorer, sentences, recording, ends = reading
    words = scorer.score(recording, " ".join(sentences[i].text for i in listed)).words
    sentence_of = np.repeat(listed, [len(sentences[i].text.split()) for i in listed])
    scored_in = np.array(
        [
            -1 if word.verdict == "unscorable" else ends.searchsorted(word.syllables[0].vowel_start)
            for word in words
        ]
    )
    assert np.mean((scored_in == sentence_of)[sentence_of < 12]) > 0.9
    assert np.mean((scored_in != sentence_of) & (scored_in >= 0)) < 0.02
