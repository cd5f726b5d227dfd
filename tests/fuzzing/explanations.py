"""The differences from llvm-tblgen that are meant."""

import re

# The reason, a pattern for the outcome, and one for the program. The latter may name what the former's group matched.
_EXPLANATIONS = [
    (
        "LLVM refuses a default or a condition that holds !exists, !instances or !foldl",
        r"only llvm-tblgen refuses: (?:value not specified|assert condition|unable to resolve if)",
        r"!(exists|instances|foldl)",
    ),
    ("LLVM refuses a default with ? inside an operator", r"only llvm.*value not specified.*:(p\d+)'", r"\1 = .*\?"),
    ("LLVM refuses !head and !tail of a list that starts with ?", r"only llvm.*untyped list element", r"\?"),
    ("LLVM reports an error in a value that nothing needs", r"only llvm.*Expected type.*!getdagop", ""),
    ("LLVM keeps a narrower type, and refuses a wider one", r"only llvm.*(?:!foldl|Element type) .*Rare", ""),
    (
        "LLVM confuses a loop variable with a field or a variable of its name",
        r"only llvm-tblgen refuses: (?:Recursion|def already exists)",
        r"foreach f\d = ",
    ),
    (
        "LLVM cannot leave an int unset that is declared again as bits",
        r"only llvm.*Initializer of '(f\d)'.*!cast<int>\(\{ \?",
        r"bits<4> \1( = \?)?;",
    ),
    ("LLVM leaves !exists unresolved in a field's bits", r"records differ: .*!(?:exists|instances).* became", ""),
    ("LLVM leaves Class<...> unresolved", r"only llvm.*fully resolved: .*C\d+<|records differ: .*C\d+<.* became", ""),
    (
        "LLVM's !cond drops a result that needs converting",
        r"records differ: \('\w+', '(f\d)', 'null'\)",
        r"\1 = .*!cond",
    ),
    ("LLVM takes a !cond on ? for resolved", r"only tdgen refuses: .*cannot be resolved: !cond\(", ""),
    (
        "LLVM leaves the bits that an !if gives for an int in a list of ints",
        r"records differ: \('\w+', '(f\d)', '\[.*\[[01](?:, [01])*\].* became",
        r"(?s)\A(?=.*[<,=] ?!if\().*list<int>>? \1\b",
    ),
]


def explanation(outcome, program):
    for reason, outcome_pattern, program_pattern in _EXPLANATIONS:
        match = re.match(outcome_pattern, outcome)
        if match and re.search(program_pattern.replace(r"\1", match[match.lastindex or 0]), program):
            return reason
    return None
