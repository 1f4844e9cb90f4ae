"""Audio, and the measurements on it that every later step shares."""
