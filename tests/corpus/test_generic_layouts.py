"""The three layouts that need no code."""

import json
import shutil
import sys

import pytest

from stress.corpus.layouts import generic
from stress.errors import LexstressError


def facts(utterances):
    return [(u.source_id, u.speaker, u.split, u.text, u.start, round(u.end, 3)) for u in utterances]


@pytest.fixture
def kaldi_corpus(put):
    """Paths start from the corpus's root, as they do from a Kaldi recipe's."""
    for folder, speaker in {"train_clean": "ann", "dev": "bo", "eval92": "cy"}.items():
        put(f"audio/{speaker} 1.wav")
        tables = {
            "wav.scp": f"{speaker}\taudio/{speaker} 1.wav",
            "segments": f"{speaker}2 {speaker} 0.5 1.0\n{speaker}1 {speaker} 0 0.5",
            "text": f"{speaker}1 yellow\n\n{speaker}2 banana ",
            "utt2spk": f"{speaker}1 {speaker}\n{speaker}2 {speaker}",
            "spk2gender": f"{speaker} F",
        }
        for name, table in tables.items():
            put(f"data/{folder}/{name}", table.replace("\n", "\r\n").encode("utf-8-sig"))
    return [
        (f"{speaker}{n}", f"mine-{speaker}", split, text, (n - 1) / 2, n / 2)
        for speaker, split in {"ann": "train", "bo": "dev", "cy": "eval92"}.items()
        for n, text in ((1, "yellow"), (2, "banana"))
    ]


def test_kaldi_directories_with_segments(kaldi_corpus, stage0, data, kaldi_durations):
    utterances = stage0()
    assert facts(utterances) == kaldi_corpus
    assert {u.gender for u in utterances} == {"f"}
    assert len(utterances[1].recording().samples) == 8000
    assert list(kaldi_durations(data / "kaldi/eval92").values()) == [0.5, 0.5]


def test_a_subset_directory_adds_no_duplicates(kaldi_corpus, stage0, corpus):
    shutil.copytree(corpus / "data/train_clean", corpus / "data/train_2k")
    assert facts(stage0()) == kaldi_corpus


def test_test_sets_stay_apart_and_may_share_speakers(kaldi_corpus, stage0, corpus, put):
    shutil.copytree(corpus / "data/eval92", corpus / "data/eval92_hires")
    shutil.copytree(corpus / "data/eval92", corpus / "data/test-other")
    tables = {"segments": "cy3 cy 0.2 0.8", "text": "cy3 yellow", "utt2spk": "cy3 cy"}
    for name, table in tables.items():
        put(f"data/test-other/{name}", table)
    assert facts(stage0()) == [*kaldi_corpus, ("cy3", "mine-cy", "test-other", "yellow", 0.2, 0.8)]


def test_a_split_by_speaker_needs_speakers(kaldi_corpus, stage0, corpus, faults):
    (corpus / "data/dev/utt2spk").unlink()
    assert len(stage0()) == 4
    assert faults()[0].endswith("utterance bo1: it names no speaker")


def test_kaldi_tables_that_disagree(kaldi_corpus, stage0, put, faults):
    put("data/dev/text", "bo1 yellow")
    put("data/eval92/segments", "cy1 cy 0 0.5\ncy2 cy 0.5 99")
    assert len(stage0()) == 4
    assert "data/dev/text: nothing is listed for bo2" in faults()[0]
    assert "cy 1.wav: utterance cy2: its times lie outside the audio" in faults()[1]


def test_commands_in_wav_scp_are_never_run(put, stage0, faults, tmp_path):
    wav = put("my file.wav")
    entries = [
        f"flac -c -d -s '{wav}' |",
        f"/opt/sph2pipe -f wav '{wav}' |",
        f"sox '{wav}' -r 16000 -t wav - |",
        f"sox '{wav}' -t wav - speed 0.9 |",
        f"touch {tmp_path}/ran |",
    ]
    put("wav.scp", "".join(f"{n} {entry}\n" for n, entry in enumerate(entries)))
    put("text", "".join(f"{n} banana\n" for n in range(5)))
    put("utt2spk", "".join(f"{n} ann\n" for n in range(5)))
    assert [u.source_id for u in stage0()] == ["0", "1", "2"]
    assert ["commands are not run" in line for line in faults()] == [True, True]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("form", ["supervisions", "cuts"])
def test_manifests_that_lhotse_wrote(put, corpus, stage0, form):
    import lhotse

    for part, speaker in {"train": "ann", "test": "bo"}.items():
        recording = lhotse.Recording.from_file(put(f"audio/{speaker}.wav"))
        segment = lhotse.SupervisionSegment(
            "u", speaker, 0.25, 0.5, text="banana", speaker=speaker, custom={"stress": ["100"]}
        )
        manifests = {
            "recordings": lhotse.RecordingSet([recording]),
            "supervisions": lhotse.SupervisionSet([segment]),
        }
        if form == "cuts":
            manifests = {"cuts": lhotse.CutSet.from_manifests(**manifests).trim_to_supervisions()}
        for kind, manifest in manifests.items():
            manifest.to_file(corpus / f"mine_{kind}_{part}.jsonl.gz")
    utterances = stage0()
    assert facts(utterances) == [
        ("u", "mine-ann", "train", "banana", 0.25, 0.75),
        ("u", "mine-bo", "test", "banana", 0.25, 0.75),
    ]
    assert utterances[0].custom == {"stress": ["100"]}


def test_one_bad_line_costs_one_utterance(kaldi_corpus, stage0, put, faults):
    put("data/dev/text", "bo1 yellow\nbo2 banana\nbo1 mellow")
    assert len(stage0()) == 5
    assert faults()[0].endswith("data/dev/text: line 3: bo1 is listed twice")


def test_one_bad_entry_of_a_manifest_costs_one_utterance(put, stage0, faults):
    source = {"type": "file", "channels": [0], "source": str(put("a.wav"))}
    put("recordings.json", json.dumps([{"id": "a", "sources": [source]}]))
    row = {"id": "u", "recording_id": "a", "duration": 1, "text": "banana", "speaker": "ann"}
    put("supervisions.json", json.dumps([row, row | {"start": 0}]))
    assert len(stage0()) == 1
    assert faults()[0].endswith("entry 1: a field is missing or wrong: 'start'")


def test_a_damaged_manifest_is_named(put, stage0):
    put("supervisions.jsonl.gz", "not gzip")
    with pytest.raises(LexstressError, match=r"supervisions.jsonl.gz: not a lhotse manifest"):
        stage0()


def test_folders_give_splits_and_speakers(put, stage0):
    for name in ("Train/ann/visit 1/a", "dev/bo/a", "test/cy/a", "Tessa/a", "test_01/a"):
        put(f"{name}.wav"), put(f"{name}.lab", "banana")
    put("README.txt", "about"), put("Tessa/._a.wav", b"a Mac's resource fork")
    assert {u.speaker: u.split for u in stage0()} == {
        "mine-ann": "train",
        "mine-bo": "dev",
        "mine-cy": "test",
        "mine-Tessa": "train",
        "mine-test_01": "train",
    }


def test_a_flat_folder_is_one_speaker_unless_a_pattern_says(put, stage0):
    for name in ("c1_a", "c1_b", "c2_a"):
        put(f"{name}.wav"), put(f"{name}.txt", "banana")
    assert len({u.speaker for u in stage0()}) == 1
    found = stage0("prepare.speaker_pattern = '(c\\d)_'")
    assert [u.speaker for u in found] == ["mine-c1", "mine-c1", "mine-c2"]
    with pytest.raises(LexstressError, match="unexpected keyword argument 'speakers'"):
        stage0("prepare.speakers = 1")


def test_an_experiment_folder_inside_the_corpus_is_not_corpus(put, stage0):
    put("ann/a.wav"), put("ann/a.txt", "banana")
    put("exp/.run.lock", ""), put("exp/data/kaldi/train/wav.scp", "x y")
    assert len(stage0()) == 1


def test_a_folder_that_is_no_corpus(put, stage0):
    put("notes.docx", "x")
    with pytest.raises(LexstressError, match=r"no wav.scp, no lhotse manifests and no audio"):
        stage0()


def test_a_yaml_manifest_without_pyyaml_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "yaml", None)
    (tmp_path / "cuts.yaml").write_text("[]")
    with pytest.raises(LexstressError, match=r"cuts\.yaml: to read YAML, run: pip install PyYAML"):
        list(generic.prepare(tmp_path))
