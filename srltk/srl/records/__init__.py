"""The edge of the labeller: between records and the tables of a batch."""
