"""The clinician's side: batches of trials, clinical measures, reports and the practice page."""
