"""Accuracy and speed, measured through the commands users run."""
