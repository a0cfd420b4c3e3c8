"""SST and ST in explicit form: features that stand for tree fragments."""
