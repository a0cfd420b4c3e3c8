"""From the candidates' probabilities to whole labellings."""
