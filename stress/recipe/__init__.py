"""The recipe: corpus-independent steps, and the stamps that make them resumable."""
