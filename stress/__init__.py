"""lexstress hears which syllables a speaker stressed."""
