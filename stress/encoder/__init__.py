"""The frozen Whisper encoder that the neural aligner and the default classifier share."""
