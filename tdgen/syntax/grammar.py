"""The grammar, for PLY. Actions build nodes and evaluate nothing.

They unpack `p.slice`, which is several times cheaper than PLY's `p[n]`. There a token is itself, and a
nonterminal holds its node in `value`. A body or a block also has `pos`, the place of its last character.

A record's `name` is a value too, except that a brace after it opens the body and not a bit range.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from tdgen.syntax import tree
from tdgen.syntax.tokens import KEYWORDS

Production: TypeAlias = Any
_Action = TypeVar("_Action")

start = "file"
tokens = (
    *sorted(set(KEYWORDS.values())),
    *(
        "ID",
        "LITERAL",
        "NEGATIVE",
        "VARIABLE",
        "BANG",
        "COND",
        "SWITCH",
        "ELLIPSIS",
    ),
    *("INCLUDE", "BEGIN", "END", "RESYNC"),
)
# A suffix binds tighter than a paste, and is not a dag's first argument; an `else` belongs to the nearest `if`.
precedence = (
    ("nonassoc", "THEN", "DAG_OPERATOR"),
    ("nonassoc", "ELSE"),
    ("right", "#"),
    ("left", ".", "[", "{"),
)


def production(*rules: str) -> Callable[[_Action], _Action]:
    """Gives an action its rules. PLY reads them from `__doc__`, which `python -OO` would strip from the source."""

    def attach(action: _Action) -> _Action:
        action.__doc__ = "\n".join(rules)
        return action

    return attach


def _value_and_name(*bodies: str) -> list[str]:
    return [f"{head} : {body.replace('SAME', head)}" for head in ("value", "name") for body in bodies]


def p_error(token: object) -> None:
    """PLY requires this function; each parse replaces it with its own."""


@production("file : BEGIN statements END")
def p_file(p: Production) -> None:
    p[0] = p[2]


# Lists


@production("statements :", "items :", "parameters :", "parents :")
def p_empty_list(p: Production) -> None:
    p.slice[0].value = []


@production("statements : statements statement", "items : items item")
def p_next_in_sequence(p: Production) -> None:
    out, sequence, item = p.slice
    out.value = sequence.value
    out.value.append(item.value)


@production(
    "values : value",
    "pieces : piece",
    "arguments : value",
    "arguments : named_argument",
    "references : reference",
    "declarations : declaration",
    "bindings : binding",
    "bindings : old_binding",
)
def p_first_in_list(p: Production) -> None:
    out, item = p.slice
    out.value = [item.value]


@production(
    "values : values ',' value",
    "pieces : pieces ',' piece",
    "arguments : arguments ',' value",
    "arguments : arguments ',' named_argument",
    "references : references ',' reference",
    "declarations : declarations ',' declaration",
    "bindings : bindings ',' binding",
    "bindings : bindings ',' old_binding",
)
def p_next_in_list(p: Production) -> None:
    out, items, _, item = p.slice
    out.value = items.value
    out.value.append(item.value)


@production("piece : value", "statement : common", "item : common", "item : declaration ';'")
def p_first_symbol(p: Production) -> None:
    symbols = p.slice
    symbols[0].value = symbols[1].value


@production("parameters : '<' declarations '>'", "parents : ':' references", "item : LET binding ';'")
def p_second_symbol(p: Production) -> None:
    symbols = p.slice
    symbols[0].value = symbols[2].value


# Statements


@production("statement : CLASS ID parameters parents body")
def p_class(p: Production) -> None:
    out, keyword, name, parameters, parents, body = p.slice
    out.value = tree.Class(name, parameters.value, parents.value, body.value, keyword.pos, body.pos + 1)


@production("statement : DEF name parents body", "statement : DEF parents body")
def p_def(p: Production) -> None:
    out, keyword, *name, parents, body = p.slice
    out.value = tree.Def(name[0].value if name else None, parents.value, body.value, keyword.pos, body.pos + 1)


@production("body : ';'")
def p_no_body(p: Production) -> None:
    out, last = p.slice
    out.value, out.pos = [], last.pos


@production("body : '{' items '}'", "block : '{' statements '}'")
def p_braces(p: Production) -> None:
    out, _, inside, last = p.slice
    out.value, out.pos, out.has_braces = inside.value, last.pos, True


@production(
    "statement : MULTICLASS ID parameters parents '{' statements '}'",
    "statement : MULTICLASS ID parameters parents ';'",
)
def p_multiclass(p: Production) -> None:
    out, keyword, name, parameters, parents, *rest, last = p.slice
    body = rest[1].value if rest else None
    out.value = tree.Multiclass(name, parameters.value, parents.value, body, keyword.pos, last.pos + 1)


@production("statement : DEFM name ':' references ';'", "statement : DEFM ':' references ';'")
def p_defm(p: Production) -> None:
    out, keyword, *name, _, parents, last = p.slice
    out.value = tree.Defm(name[0].value if name else None, parents.value, keyword.pos, last.pos + 1)


@production("block : statement")
def p_single_block(p: Production) -> None:
    out, statement = p.slice
    out.value, out.pos, out.has_braces = [statement.value], statement.value.end - 1, False


@production("statements : statements INCLUDE")
def p_include(p: Production) -> None:
    out, statements, token = p.slice
    out.value = statements.value
    out.value.append(tree.Include(token.text, token.pos, p.lexer.include_end(token.pos)))


@production("statement : LET bindings IN block")
def p_let(p: Production) -> None:
    out, keyword, bindings, _, block = p.slice
    out.value = tree.Let(bindings.value, block.value, block.has_braces, keyword.pos, block.pos + 1)


@production("statement : FOREACH ID '=' piece IN block")
def p_foreach(p: Production) -> None:
    out, keyword, variable, _, values, _, block = p.slice
    out.value = tree.Foreach(variable, values.value, block.value, keyword.pos, block.pos + 1)


@production("statement : IF value THEN block", "statement : IF value THEN block ELSE block")
def p_if(p: Production) -> None:
    out, keyword, condition, _, then, *rest = p.slice
    otherwise = rest[1].value if rest else []
    out.value = tree.If(condition.value, then.value, otherwise, keyword.pos, p.slice[-1].pos + 1)


@production("statement : DEFSET type ID '=' '{' statements '}'")
def p_defset(p: Production) -> None:
    out, keyword, type, name, _, _, body, last = p.slice
    out.value = tree.Defset(type.value, name, body.value, keyword.pos, last.pos + 1)


@production("statement : DEFTYPE ID '=' type ';'")
def p_deftype(p: Production) -> None:
    out, keyword, name, _, type, last = p.slice
    out.value = tree.Deftype(name, type.value, keyword.pos, last.pos + 1)


@production("common : DEFVAR ID '=' value ';'")
def p_defvar(p: Production) -> None:
    out, keyword, name, _, value, last = p.slice
    out.value = tree.Defvar(name, value.value, keyword.pos, last.pos + 1)


@production("common : ASSERT value ',' value ';'")
def p_assert(p: Production) -> None:
    out, keyword, condition, _, message, last = p.slice
    out.value = tree.Assert(condition.value, message.value, keyword.pos, last.pos + 1)


@production("common : DUMP value ';'")
def p_dump(p: Production) -> None:
    out, keyword, message, last = p.slice
    out.value = tree.Dump(message.value, keyword.pos, last.pos + 1)


@production("lost : error RESYNC")
def p_lost(p: Production) -> None:
    """Without this PLY would hide an error in the next three tokens."""
    p.parser.errok()
    p[0] = p.slice[2].pos


@production("common : lost RESYNC")
def p_broken(p: Production) -> None:
    out, first, last = p.slice
    out.value = tree.Broken(tuple(last.text.split()), first.value, last.pos)


# Parts of statements


@production("declaration : type ID", "declaration : type ID '=' value")
def p_declaration(p: Production) -> None:
    out, type, name, *value = p.slice
    out.value = tree.Declaration(False, type.value, name, value[1].value if value else None)


@production("declaration : FIELD type ID", "declaration : FIELD type ID '=' value")
def p_field_declaration(p: Production) -> None:
    out, _, type, name, *value = p.slice
    out.value = tree.Declaration(True, type.value, name, value[1].value if value else None)


@production("binding : ID '=' value")
def p_binding(p: Production) -> None:
    out, name, _, value = p.slice
    out.value = tree.Binding(None, name, None, value.value)


@production("binding : ID '{' pieces '}' '=' value", "old_binding : ID '<' pieces '>' '=' value")
def p_bits_binding(p: Production) -> None:
    out, name, bracket, pieces, _, _, value = p.slice
    out.value = tree.Binding(None, name, pieces.value, value.value, bracket.type == "<")


@production("binding : ID ID '=' value")
def p_binding_with_mode(p: Production) -> None:
    out, mode, name, _, value = p.slice
    out.value = tree.Binding(mode, name, None, value.value)


@production("type : TYPE", "type : ID")
def p_type(p: Production) -> None:
    out, name = p.slice
    out.value = tree.TypeName(name.text, None, name.pos)


@production("type : BITS '<' LITERAL '>'", "type : LIST '<' type '>'")
def p_type_with_argument(p: Production) -> None:
    out, name, _, argument, _ = p.slice
    out.value = tree.TypeName(name.text, argument if name.type == "BITS" else argument.value, name.pos)


@production("reference : ID", "reference : ID '<' '>'", *_value_and_name("ID '<' '>'"))
def p_bare_reference(p: Production) -> None:
    symbols = p.slice
    symbols[0].value = tree.Reference(symbols[1].text, [], symbols[1].pos)


@production("reference : ID '<' arguments '>'", *_value_and_name("ID '<' arguments '>'"))
def p_reference(p: Production) -> None:
    out, name, _, arguments, _ = p.slice
    out.value = tree.Reference(name.text, arguments.value, name.pos)


@production("named_argument : value '=' value")
def p_named_argument(p: Production) -> None:
    out, name, _, value = p.slice
    out.value = tree.NamedArgument(name.value, value.value, name.value.pos)


@production("piece : value ELLIPSIS value", "piece : value '-' value")
def p_range(p: Production) -> None:
    out, first, _, last = p.slice
    out.value = tree.Range(first.value, last.value, first.value.pos)


@production("piece : value NEGATIVE")
def p_hyphenated_range(p: Production) -> None:
    out, first, last = p.slice
    out.value = tree.Range(first.value, tree.Literal(-last.constant, last.pos + 1), first.value.pos)


# Values


@production(*_value_and_name("ID", "LITERAL", "NEGATIVE"))
def p_token(p: Production) -> None:
    out, token = p.slice
    out.value = token


@production("value : '{' pieces '}'", "value : '{' '}'")
def p_bits(p: Production) -> None:
    out, brace, *pieces, _ = p.slice
    out.value = tree.BitsLiteral(pieces[0].value if pieces else [], brace.pos)


@production("list : '[' ']'", "list : '[' values ']'", "list : '[' values ',' ']'")
def p_list(p: Production) -> None:
    symbols = p.slice
    symbols[0].value = tree.ListLiteral(symbols[2].value if len(symbols) > 3 else [], None, symbols[1].pos)


@production(*_value_and_name("list", "list '<' type '>'"))
def p_list_value(p: Production) -> None:
    out, items, *type = p.slice
    out.value = tree.ListLiteral(items.value.items, type[1].value, items.value.pos) if type else items.value


@production("dag_head : '(' value %prec DAG_OPERATOR", "dag_head : '(' value ':' VARIABLE")
def p_dag_head(p: Production) -> None:
    out, parenthesis, operator, *name = p.slice
    out.value = tree.DagLiteral(operator.value, name[1].text if name else None, [], parenthesis.pos)


@production("value : dag_head ')'", "value : dag_args ')'", "dag_rest : dag_args ','")
def p_dag(p: Production) -> None:
    out, dag, _ = p.slice
    out.value = dag.value


@production("dag_args : dag_head value", "dag_args : dag_rest value")
def p_dag_argument(p: Production) -> None:
    out, dag, value = p.slice
    out.value = dag.value
    out.value.args.append((value.value, None))


@production("dag_args : dag_head value ':' VARIABLE", "dag_args : dag_rest value ':' VARIABLE")
def p_named_dag_argument(p: Production) -> None:
    out, dag, value, _, name = p.slice
    out.value = dag.value
    out.value.args.append((value.value, name.text))


@production("dag_args : dag_head VARIABLE", "dag_args : dag_rest VARIABLE")
def p_unset_dag_argument(p: Production) -> None:
    out, dag, name = p.slice
    out.value = dag.value
    out.value.args.append((tree.Literal(None, name.pos), name.text))


@production(*_value_and_name("BANG '(' values ')'", "COND '(' cases ')'", "COND '(' cases ',' ')'"))
def p_bang(p: Production) -> None:
    symbols = p.slice
    symbols[0].value = tree.Bang(symbols[1].text, None, symbols[3].value, symbols[1].pos)


@production(*_value_and_name("BANG '<' type '>' '(' values ')'", "BANG '<' type '>' '(' ')'"))
def p_typed_bang(p: Production) -> None:
    out, bang, _, type, _, _, *values, _ = p.slice
    out.value = tree.Bang(bang.text, type.value, values[0].value if values else [], bang.pos)


@production(*_value_and_name("SWITCH '(' value ',' cases ',' value ')'", "SWITCH '(' value ',' value ')'"))
def p_switch(p: Production) -> None:
    out, bang, _, key, _, *cases, default, _ = p.slice
    out.value = tree.Bang(bang.text, None, [key.value, *(cases[0].value if cases else ()), default.value], bang.pos)


@production("cases : value ':' value", "cases : cases ',' value ':' value")
def p_cases(p: Production) -> None:
    out, *earlier, case, _, result = p.slice
    out.value = earlier[0].value if earlier else []
    out.value += case.value, result.value


@production(*_value_and_name("SAME '.' ID"))
def p_field_access(p: Production) -> None:
    out, base, _, field = p.slice
    out.value = tree.FieldAccess(base.value, field, base.value.pos)


@production("value : value '{' pieces '}'")
def p_bit_slice(p: Production) -> None:
    out, base, _, pieces, _ = p.slice
    out.value = tree.BitSlice(base.value, pieces.value, base.value.pos)


@production(*_value_and_name("SAME '[' pieces ']'", "SAME '[' pieces ',' ']'"))
def p_list_slice(p: Production) -> None:
    out, base, _, pieces, *closing = p.slice
    out.value = tree.ListSlice(base.value, pieces.value, len(closing) > 1, base.value.pos)


@production(*_value_and_name("SAME '#' SAME"))
def p_paste(p: Production) -> None:
    out, left, _, right = p.slice
    out.value = tree.Paste(left.value, right.value, left.value.pos)
