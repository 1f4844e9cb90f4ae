"""From typed text to words, phones, syllables and stress targets."""
