"""Learners, and the estimators that join them to the features."""
