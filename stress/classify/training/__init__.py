"""Training each family of methods. Scoring imports nothing from here."""
