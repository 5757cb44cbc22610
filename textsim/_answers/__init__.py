"""Checking generated answers against their sources.

No saved model depends on this folder, so anything in it may be mended in any release.
"""
