"""Clustering methods: arrays in, labels out."""
