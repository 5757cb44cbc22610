class SentenceVectors:
    pass
