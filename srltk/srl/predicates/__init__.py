"""Which words are predicates, and their lemmas, particles and senses."""
