"""CoNLL-2005 counts and reports, and significance."""
