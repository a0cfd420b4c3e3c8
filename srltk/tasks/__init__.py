"""Classification, regression and ranking of any examples, for the commands and the estimators."""
