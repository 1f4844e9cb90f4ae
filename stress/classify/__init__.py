"""Stress classifiers and their model folders. Only the `training` folder imports torch."""
