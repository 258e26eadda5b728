"""The plain, immutable values that pass between the stages and out to users."""
