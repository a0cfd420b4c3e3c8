"""The two papers' experiments, on any training, development and test records."""
