"""The diff of two texts, the reasons that it gives for any model's verdict, and their display.

No saved model depends on this folder, so anything in it may be mended in any release.
"""
