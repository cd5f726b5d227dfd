"""Control flow: the graph of blocks, which branches part a wave's lanes, and the code that follows them."""
