"""The layouts that need no prepare.py: Kaldi, lhotse, or audio with text files beside it."""

from pathlib import Path

from stress.corpus.folders import is_audio, walk
from stress.corpus.layouts import audio_and_text, kaldi, lhotse_manifests
from stress.corpus.splits import splits_of
from stress.corpus.utterances import Findings
from stress.errors import LexstressError


def prepare(root: Path, speaker_pattern: str = "", *, whole_paths: bool = False) -> Findings:
    """Yield the utterances under `root`, in the first of the three layouts that is found there.

    The options are those of `audio_and_text.prepare`.
    """
    directories, manifests, has_audio = set(), [], False
    for path in walk(root):  # Its paths are not kept, as a large corpus has millions.
        if path.name == "wav.scp":
            directories.add(path.parent)
        elif lhotse_manifests.is_manifest(path):
            manifests.append(path)
        has_audio = has_audio or is_audio(path)
    if directories:
        # Kaldi's split2/1/ and the like repeat the directory above them.
        folders = sorted(folder for folder in directories if directories.isdisjoint(folder.parents))
        splits = splits_of([folder.relative_to(root).parts for folder in folders])
        for folder, split in zip(folders, splits, strict=True):
            yield from kaldi.prepare(folder, split)
    elif manifests:
        yield from lhotse_manifests.prepare(root, manifests)
    elif has_audio:
        yield from audio_and_text.prepare(root, speaker_pattern, whole_paths)
    else:
        raise LexstressError(f"{root}: holds no wav.scp, no lhotse manifests and no audio")
