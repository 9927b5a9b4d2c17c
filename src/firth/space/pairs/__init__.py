"""All pairs of rows: exact searches, and approximate ones that report their recall."""
