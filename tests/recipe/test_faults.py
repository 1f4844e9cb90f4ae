"""Whole runs that are killed, starved of disk, or given damaged files."""

import os
import shutil
import signal
import subprocess

import pytest

from stress.recipe.data.synthesiser import EspeakVoice
from stress.sound.audio import write_wav
from tests.waiting import wait_until

FOLDERS = ["data", "lexicon", "mfcc", "gmm", "ali", "features/shahin", "models/raw4", "results"]


def being_made(folder):
    return any(folder.parent.glob(f".{folder.name}.partial*"))


@pytest.fixture
def start(root):
    started = []

    def begin(*arguments):
        command = [root / "run.sh", *map(str, arguments)]
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, start_new_session=True, **pipes))
        return started[-1]

    yield begin
    for run in started:
        if run.poll() is None:
            os.killpg(run.pid, signal.SIGKILL)
        run.wait()
        run.stderr.close()


def test_a_run_killed_in_every_stage_resumes_to_the_same_result(
    start, run_sh, plain_run, undisturbed, outcome, tmp_path
):
    arguments, midway = (*plain_run, "--exp", tmp_path, "--nj", 2), 0
    for folder in (tmp_path / name for name in FOLDERS):
        run = start(*arguments)
        wait_until(lambda run=run, f=folder: being_made(f) or f.exists() or run.poll(), every=0.005)
        assert not run.poll(), run.stderr.read()
        os.killpg(run.pid, signal.SIGKILL)
        run.communicate()
        midway += not folder.exists()
    # The quickest stages can finish between two looks.
    assert midway >= len(FOLDERS) - 3
    run_sh(*arguments)
    assert outcome(tmp_path) == outcome(undisturbed)
    assert not list(tmp_path.rglob("*.partial*"))


@pytest.mark.parametrize("kind", [signal.SIGTERM, signal.SIGKILL])
def test_killing_run_sh_alone_stops_its_step(start, run_sh, tmp_path, kind):
    run = start("--exp", tmp_path)
    wait_until(lambda: being_made(tmp_path / "corpus"), every=0.005)
    run.send_signal(kind)
    assert "interrupted" in run.communicate()[1]
    assert not being_made(tmp_path / "corpus")
    assert "run --stage 0 first" in run_sh("--exp", tmp_path, "--stage", 1, fails=True)


def test_a_truncated_ark_is_refused_then_made_again(
    run_sh, plain_run, undisturbed, outcome, tmp_path
):
    arguments = (*plain_run, "--exp", tmp_path, "--nj", 1)
    run_sh(*arguments, "--stop-stage", 3)
    os.truncate(tmp_path / "mfcc/feats.ark", 1000)
    assert "feats.ark: the archive is damaged" in run_sh(*arguments, "--stage", 3, fails=True)
    assert "gmm is up to date" in run_sh(*arguments)
    assert outcome(tmp_path) == outcome(undisturbed)


def test_a_changed_setting_gets_a_warning_and_another_corpus_is_refused(
    run_sh, plain_run, undisturbed, tmp_path
):
    arguments = (*plain_run, "--exp", undisturbed, "--stage", 1, "--stop-stage", 1)
    assert "the setting seed changed; --stage 0" in run_sh(*arguments, "--set", "seed=2")
    assert "holds no" in run_sh(*arguments, "--corpus", tmp_path, "--stage", 0, fails=True)
    assert "another corpus" in run_sh(*arguments, "--corpus", tmp_path, fails=True)


def test_a_full_disk_then_room(root, unshare, plain_run, undisturbed, tmp_path):
    script = """
        mount -t tmpfs -o size=400k none "$0" || exit
        "$@" 2>&1 >/dev/null && exit 1
        ls -A "$0" | grep mfcc | grep -v lock && exit 1
        mount -o remount,size=50m "$0" && "$@" >/dev/null && cat "$0"/mfcc/*.ark | cksum
    """
    run = [root / "run.sh", *plain_run, "--exp", tmp_path, "--stop-stage", "2"]
    done = subprocess.run([*unshare, "bash", "-c", script, tmp_path, *run], capture_output=True)
    assert done.returncode == 0, done
    message, made = done.stdout.decode().splitlines()
    assert "No space left on device" in message
    assert "log: " in message
    whole = subprocess.check_output(
        "cat mfcc/*.ark | cksum", shell=True, cwd=undisturbed, text=True
    )
    assert made == whole.strip()


def test_a_folder_that_cannot_be_written(root, run_sh, unshare, undisturbed, tmp_path):
    read_only = [*unshare, "bash", "-c", 'mount -t tmpfs -o ro none "$0" && "$@"', tmp_path]
    assert "cannot write" in run_sh("--exp", tmp_path / "exp", prefix=read_only, fails=True)
    step = [root / "steps/make_mfcc.sh", undisturbed / "data", tmp_path / "mfcc"]
    done = subprocess.run([*read_only, *step], capture_output=True, text=True)
    assert done.stderr == f"lexstress: {tmp_path}/log: Read-only file system\n"


def test_one_speaker_and_twenty_jobs(run_sh, plain_run, spoken_corpus, tmp_path):
    corpus = shutil.copytree(spoken_corpus / "f1", tmp_path / "corpus/f1").parent
    arguments = (*plain_run, "--corpus", corpus, "--exp", tmp_path / "exp", "--nj", 20)
    assert "aligned 16 of 16 utterances" in run_sh(*arguments, "--stop-stage", 4)
    assert "too little to train on" in run_sh(*arguments, "--stage", 5, fails=True)


def test_a_corpus_of_one_file_is_aligned(run_sh, plain_run, sentences, tmp_path):
    (tmp_path / "corpus").mkdir()
    write_wav(tmp_path / "corpus/a.wav", EspeakVoice("f1").say(" ".join(sentences).split()))
    (tmp_path / "corpus/a.txt").write_text("\n".join(sentences))
    arguments = (*plain_run, "--corpus", tmp_path / "corpus", "--exp", tmp_path / "exp", "--nj", 20)
    assert "aligned 1 of 1 utterances" in run_sh(*arguments, "--stop-stage", 5)
