"""The layouts that need no prepare.py: Kaldi, lhotse, or audio with text files beside it."""

from pathlib import Path

from stress.corpus.folders import walk
from stress.corpus.layouts import audio_and_text, kaldi, lhotse_manifests
from stress.corpus.splits import split_named
from stress.corpus.utterances import Findings
from stress.errors import LexstressError


def prepare(root: Path, speaker_pattern: str = "") -> Findings:
    files = list(walk(root))
    if directories := [path.parent for path in files if path.name == "wav.scp"]:
        # Kaldi's split2/1/ and the like repeat the directory above them.
        for folder in (d for d in directories if not set(directories) & set(d.parents)):
            yield from kaldi.prepare(
                folder, split_named(folder.name) if folder != root else "train"
            )
    elif manifests := [path for path in files if lhotse_manifests.is_manifest(path)]:
        yield from lhotse_manifests.prepare(manifests)
    elif any(map(audio_and_text.is_audio, files)):
        yield from audio_and_text.prepare(root, files, speaker_pattern)
    else:
        raise LexstressError(f"{root}: holds no wav.scp, no lhotse manifests and no audio")
