"""WordNet as arrays: the compiler, the data and the handle that estimators hold."""
