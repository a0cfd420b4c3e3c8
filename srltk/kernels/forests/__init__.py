"""Trees held as one DAG of distinct subtrees, read from brackets and written back."""
