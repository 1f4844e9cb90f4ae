"""Readers of corpus folders. Each `prepare(root)` yields utterances, faults and notes."""
