"""Learners, and the estimator that joins them to the features."""
