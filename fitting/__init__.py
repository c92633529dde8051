"""Fits the models that ncclust ships. Each script runs from the root: python -m fitting.NAME DATA."""
