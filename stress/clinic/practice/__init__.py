"""The practice page, and the JSON endpoint behind it."""
