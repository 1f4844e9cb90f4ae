"""The reader is in the package, so that other recipes can join this corpus with others."""

from stress.corpus.layouts.librispeech import prepare

__all__ = ["prepare"]
