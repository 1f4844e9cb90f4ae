"""LibriSpeech and speechocean762 together. --corpus is the folder that holds both."""

from dataclasses import replace
from pathlib import Path

from stress.corpus.layouts import librispeech, speechocean762
from stress.corpus.utterances import Findings, Utterance


def prepare(root: Path) -> Findings:
    yield from librispeech.prepare(root)
    for found in speechocean762.prepare(root):
        # Learners are scored apart from native speakers.
        if isinstance(found, Utterance) and found.split == "test":
            found = replace(found, split="test_learners")
        yield found
