"""Our features, likelihoods and search, each against Kaldi's own program."""

import shutil
import subprocess
from itertools import chain

import numpy as np
import pytest

from stress.align import viterbi
from stress.align.acoustic import state_scores
from stress.align.gmm import search
from stress.align.gmm.mfcc import cmvn_stats, delta_transform, mfcc, spliced
from stress.align.gmm.model import GmmModel
from stress.align.graph import Costs, PhoneGraph
from stress.align.word_graph import spoken_syllables
from stress.corpus.utterances import read_utterances
from stress.lexicon.dictionary import Lexicon
from stress.lexicon.phones import PHONES
from stress.recipe.data.ark import read_ark, write_ark
from stress.sound.audio import read_audio, write_wav

PAUSE = 1.0


@pytest.fixture
def kaldi(tmp_path):
    def run(command):
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", command], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="module")
def utterances(demo):
    return read_utterances(demo.exp / "data", "test")[:25]


@pytest.fixture
def model(demo, utterances, kaldi, tmp_path):
    """The demo's GMM, with `feats.ark` made from stage 2's files by Kaldi's programs alone."""
    for name in ("gmm/final.mdl", "gmm/final.mat", "gmm/tree", "mfcc/utt_cmvn.scp"):
        shutil.copy(demo.exp / name, tmp_path)
    lines = (demo.exp / "mfcc/feats.scp").read_text().splitlines(keepends=True)
    wanted = {utterance.id for utterance in utterances}
    (tmp_path / "feats.scp").write_text("".join(x for x in lines if x.split()[0] in wanted))
    kaldi(
        "apply-cmvn scp:utt_cmvn.scp scp:feats.scp ark:- | splice-feats ark:- ark:-"
        " | transform-feats final.mat ark:- ark:feats.ark"
    )
    return GmmModel.load(demo.exp / "gmm")


def test_mfcc_and_deltas(utterances, kaldi, tmp_path):
    write_wav(tmp_path / "a.wav", utterances[0].recording().original)
    ours = mfcc(read_audio(tmp_path / "a.wav") * 32768)
    write_ark(tmp_path / "cmvn.ark", [("a", cmvn_stats(ours))])
    kaldi(
        "echo a a.wav | compute-mfcc-feats --dither=0 --use-energy=false --snip-edges=false"
        " scp:- ark:mfcc.ark;"
        " apply-cmvn ark:cmvn.ark ark:mfcc.ark ark:- | add-deltas ark:- ark:d.ark"
    )
    np.testing.assert_allclose(ours, dict(read_ark(tmp_path / "mfcc.ark"))["a"], atol=0.02)
    deltas = spliced(ours) @ delta_transform().T
    np.testing.assert_allclose(deltas, dict(read_ark(tmp_path / "d.ark"))["a"], atol=0.02)


def test_likelihoods(model, utterances, kaldi, tmp_path):
    kaldi("gmm-compute-likes final.mdl ark:feats.ark ark:likes.ark")
    theirs = dict(read_ark(tmp_path / "likes.ark"))[utterances[0].id]
    pdfs = np.random.default_rng(0).permutation(theirs.shape[1])
    ours = model.scores(model.frames(utterances[0].recording()), pdfs) / model.scale
    # Ours has a floor, further below the frame's best than the beam reaches.
    theirs, floor = theirs[:, pdfs], theirs.max(axis=1, keepdims=True) - 150
    assert np.mean(theirs > floor) > 0.8
    np.testing.assert_allclose(np.maximum(ours, floor), np.maximum(theirs, floor), rtol=1e-3)


@pytest.mark.parametrize("rough", ["none", "right", "late"])
def test_alignment_matches_gmm_align_compiled(
    model, utterances, kaldi, tmp_path, monkeypatch, rough
):
    monkeypatch.setattr(search, "_ROUGH_FROM", np.inf if rough == "none" else 0)
    if rough == "late":
        places = search._rough_places
        monkeypatch.setattr(search, "_rough_places", lambda *given: places(*given) + 40)
    lexicon = Lexicon()
    texts = {utterance.id: lexicon.words(utterance.text) for utterance in utterances}
    numbers = {w: n for n, w in enumerate(dict.fromkeys(chain(*texts.values())), 1)}
    (tmp_path / "L.txt").write_text(lexicon_fst(numbers))
    (tmp_path / "text").write_text(
        "".join(f"{key} {' '.join(str(numbers[w]) for w in ws)}\n" for key, ws in texts.items())
    )
    scales = " ".join(f"--{k}-scale={model.scale}" for k in ("acoustic", "self-loop", "transition"))
    lines = kaldi(
        "fstcompile L.txt | fstarcsort --sort_type=olabel > L.fst;"
        " compile-train-graphs tree final.mdl L.fst ark,t:text ark:graphs;"
        f" gmm-align-compiled {scales} --beam=200 final.mdl ark:graphs ark:feats.ark ark:-"
        " | ali-to-phones --per-frame final.mdl ark:- ark,t:-"
    ).splitlines()
    theirs = {line.split()[0]: np.array(line.split()[1:], int) for line in lines}

    same = []
    for utterance in utterances:
        frames = model.frames(utterance.recording())
        graph = PhoneGraph.of(texts[utterance.id], Costs(pause=PAUSE))
        path = viterbi.best_path(graph, model, frames, [200], state_scores(model, frames))
        ours = np.repeat([node.phone + 1 for node in path.nodes], path.durations.sum(axis=1))
        same += list(ours == theirs[utterance.id])
    assert len(same) > 1000
    assert np.mean(same) > 0.999


def lexicon_fst(numbers):
    """State 0 may take a silence; words lead from state 1 back to it."""
    lines, free = ["0 1 0 0", f"0 1 1 0 {PAUSE}", "1"], 2
    for word, number in numbers.items():
        for pronunciation in word.pronunciations:
            phones = list(chain(*spoken_syllables(pronunciation.syllables)))
            states = [1, *range(free, free + len(phones) - 1), 0]
            free += len(phones)
            for i, phone in enumerate(phones):
                label = 0 if i else number
                lines.append(f"{states[i]} {states[i + 1]} {PHONES.index(phone) + 1} {label}")
    return "\n".join(lines) + "\n"
