"""The report: one HTML file for each child, which needs nothing else to be read or heard."""
