"""A short module per command: parse options, call, print."""
