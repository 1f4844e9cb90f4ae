"""The one scoring path, from a recording and its text to verdicts."""
