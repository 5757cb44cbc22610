"""A batch of word pairs, which lets metrics share the work that they have in common."""

from textsim._base.arrays import Array
from textsim._base.cache import Memo
from textsim._text.corpus import WordTable


class WordPairs(Memo):
    """Pairs of rows of a word table."""

    def __init__(self, table: WordTable, left: Array, right: Array) -> None:
        super().__init__()
        self.table = table
        self.left = left
        self.right = right

    def __len__(self) -> int:
        return len(self.left)

    def subset(self, chosen: Array) -> "WordPairs":
        return WordPairs(self.table, self.left[chosen], self.right[chosen])
