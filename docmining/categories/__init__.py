"""Train, apply, save and load a category model."""
