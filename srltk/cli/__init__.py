"""The command line: the commands, and the options that they share."""
