"""The textbook methods that `--method` offers besides the default, and their scikit-learn estimators."""
