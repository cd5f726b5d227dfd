"""The bang operators, and the constructs that work like them. Each one's type rule stands beside its meaning.

A *type rule* (see `call`) checks the operands where they are written, and gives an expression. A *meaning* (see
`folding`) takes the run, that expression and the operands' values. It raises `Stuck` where LLVM would leave the
expression unresolved, and `Failure` where LLVM reports an error. Lists and dags may hold unresolved parts.
"""

from tdgen.evaluate.operators import choices, dags, integers, lists, loops, records, strings

__all__ = ["choices", "dags", "integers", "lists", "loops", "records", "strings"]
