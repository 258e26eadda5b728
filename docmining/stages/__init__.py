"""The stages of clustering a collection, which pipeline.py runs in order."""
