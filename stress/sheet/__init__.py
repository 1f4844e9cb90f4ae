"""Trials as people list them: in a sheet, a TextGrid tier or the names of files."""
