"""Forced alignment: where each word, syllable and vowel lies in a recording."""
