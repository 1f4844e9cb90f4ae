"""Teaching a small, quick model to hear running speech as the full model does."""
