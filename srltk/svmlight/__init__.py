"""SVM-light-TK's flags, dialects, model files and printed lines."""
