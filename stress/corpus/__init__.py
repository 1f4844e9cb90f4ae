"""Corpora: their layouts, checks, splits and manifests."""
