"""Compiling, threads, workers, clusters, shards, checkpoints, messages and errors."""
