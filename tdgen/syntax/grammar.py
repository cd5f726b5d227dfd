"""The grammar, for PLY. Actions build nodes and evaluate nothing.

They unpack `p.slice`, which is several times cheaper than PLY's `p[n]`. There a token is itself, and a
nonterminal holds its node in `value`. A body or a block also has `pos`, the place of its last character.

PLY's time goes into reductions, so the commonest rules have none that only passes a node on: `ANY` in a rule stands
for each of the things that a `value` can be.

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
    *("LIST_PHRASE", "DAG_PHRASE"),
    *("INCLUDE", "BEGIN", "END", "RESYNC"),
)
# A suffix binds tighter than a paste, and is not a dag's first argument; an `else` belongs to the nearest `if`.
# A def's plain name goes straight to its parents.
precedence = (
    ("nonassoc", "THEN", "DAG_OPERATOR", "PLAIN_NAME"),
    ("nonassoc", "ELSE", ":"),
    ("right", "#"),
    ("left", ".", "[", "{", "LIST_PHRASE"),
)
_KINDS_OF_VALUE = "ID", "LITERAL", "LIST_PHRASE", "DAG_PHRASE", "compound"


def production(*rules: str) -> Callable[[_Action], _Action]:
    """Gives an action its rules. PLY reads them from `__doc__`, which `python -OO` would strip from the source."""

    def attach(action: _Action) -> _Action:
        variants = [rule.replace("ANY", kind) for rule in rules for kind in _KINDS_OF_VALUE]
        action.__doc__ = "\n".join(dict.fromkeys(variants))
        return action

    return attach


def _value_and_name(*bodies: str) -> list[str]:
    return [
        f"{head} : {body.replace('SAME', same)}"
        for head, same in (("compound", "value"), ("name", "name"))
        for body in bodies
    ]


def p_error(token: object) -> None:
    """PLY requires this function; each parse replaces it with its own."""


@production("file : BEGIN statements END")
def p_file(p: Production) -> None:
    p[0] = p[2]


# Lists


@production("statements :", "items :", "parameters :", "any_parents :")
def p_empty_list(p: Production) -> None:
    p.slice[0].value = []


@production("statements : statements statement", "items : items common")
def p_next_in_sequence(p: Production) -> None:
    out, sequence, item = p.slice
    out.value = sequence.value
    out.value.append(item.value)


@production("items : items declaration ';'", "items : items LET binding ';'")
def p_next_item(p: Production) -> None:
    symbols = p.slice
    items = symbols[0].value = symbols[1].value
    items.append(symbols[-2].value)


@production(
    "values : ANY",
    "pieces : piece",
    "arguments : ANY",
    "arguments : named_argument",
    "declarations : declaration",
    "bindings : binding",
    "bindings : old_binding",
)
def p_first_in_list(p: Production) -> None:
    out, item = p.slice
    out.value = [item.value]


@production(
    "values : values ',' ANY",
    "pieces : pieces ',' piece",
    "arguments : arguments ',' ANY",
    "arguments : arguments ',' named_argument",
    "declarations : declarations ',' declaration",
    "bindings : bindings ',' binding",
    "bindings : bindings ',' old_binding",
)
def p_next_in_list(p: Production) -> None:
    out, items, _, item = p.slice
    out.value = items.value
    out.value.append(item.value)


@production(
    "value : ANY",
    "any_parents : parents",
    "piece : value",
    "statement : common",
)
def p_first_symbol(p: Production) -> None:
    symbols = p.slice
    symbols[0].value = symbols[1].value


@production("parameters : '<' declarations '>'")
def p_second_symbol(p: Production) -> None:
    symbols = p.slice
    symbols[0].value = symbols[2].value


# Statements


@production("statement : CLASS ID parameters any_parents body", "statement : CLASS ID parameters any_parents ';'")
def p_class(p: Production) -> None:
    out, keyword, name, parameters, parents, body = p.slice
    out.value = tree.Class(name, parameters.value, parents.value, _items(body), keyword.pos, body.pos + 1)


@production("statement : DEF ID parents ';'")
def p_plain_def(p: Production) -> None:
    out, keyword, name, parents, last = p.slice
    out.value = tree.Def(name, parents.value, [], keyword.pos, last.pos + 1)


@production("statement : DEF parents ';'")
def p_anonymous_def(p: Production) -> None:
    out, keyword, parents, last = p.slice
    out.value = tree.Def(None, parents.value, [], keyword.pos, last.pos + 1)


@production(
    "statement : DEF name parents ';'", *[f"statement : DEF {name} parents body" for name in ("", "ID", "name")]
)
def p_def(p: Production) -> None:
    out, keyword, *name, parents, body = p.slice
    out.value = tree.Def(name[0].value if name else None, parents.value, _items(body), keyword.pos, body.pos + 1)


@production(*[f"statement : DEF {name} {body}" for name in ("", "name") for body in ("';'", "body")])
def p_def_without_parents(p: Production) -> None:
    out, keyword, *name, body = p.slice
    out.value = tree.Def(name[0].value if name else None, [], _items(body), keyword.pos, body.pos + 1)


def _items(body: Any) -> list[tree.Item]:
    return [] if body.type == ";" else body.value


@production("body : '{' items '}'", "block : '{' statements '}'")
def p_braces(p: Production) -> None:
    out, _, inside, last = p.slice
    out.value, out.pos, out.has_braces = inside.value, last.pos, True


@production(
    "statement : MULTICLASS ID parameters any_parents '{' statements '}'",
    "statement : MULTICLASS ID parameters any_parents ';'",
)
def p_multiclass(p: Production) -> None:
    out, keyword, name, parameters, parents, *rest, last = p.slice
    body = rest[1].value if rest else None
    out.value = tree.Multiclass(name, parameters.value, parents.value, body, keyword.pos, last.pos + 1)


@production("statement : DEFM name parents ';'", "statement : DEFM parents ';'")
def p_defm(p: Production) -> None:
    out, keyword, *name, parents, last = p.slice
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


@production("binding : ID '=' ANY")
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


@production(*_value_and_name("ID '<' '>'"))
def p_bare_reference(p: Production) -> None:
    out, name, _, _ = p.slice
    out.value = tree.Reference(name.text, [], name.pos)


@production(*_value_and_name("ID '<' arguments '>'"))
def p_reference(p: Production) -> None:
    out, name, _, arguments, _ = p.slice
    out.value = tree.Reference(name.text, arguments.value, name.pos)


_PARENT = "ID", "ID '<' '>'", "ID '<' arguments '>'"


@production(*[f"parents : ':' {parent}" for parent in _PARENT])
def p_first_parent(p: Production) -> None:
    symbols = p.slice
    symbols[0].value = [tree.Reference(symbols[2].text, symbols[4].value if len(symbols) > 5 else [], symbols[2].pos)]


@production(*[f"parents : parents ',' {parent}" for parent in _PARENT])
def p_next_parent(p: Production) -> None:
    out, parents, _, name, *rest = p.slice
    out.value = parents.value
    out.value.append(tree.Reference(name.text, rest[1].value if len(rest) > 2 else [], name.pos))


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


@production("name : ID %prec PLAIN_NAME", "name : LITERAL", *_value_and_name("NEGATIVE"))
def p_token(p: Production) -> None:
    out, token = p.slice
    out.value = token


@production("compound : '{' pieces '}'", "compound : '{' '}'")
def p_bits(p: Production) -> None:
    out, brace, *pieces, _ = p.slice
    out.value = tree.BitsLiteral(pieces[0].value if pieces else [], brace.pos)


_LISTS = "'[' ']'", "'[' values ']'", "'[' values ',' ']'"


@production(*_value_and_name(*_LISTS))
def p_list(p: Production) -> None:
    symbols = p.slice
    symbols[0].value = tree.ListLiteral(symbols[2].value if len(symbols) > 3 else [], None, symbols[1].pos)


@production(*_value_and_name(*[f"{items} '<' type '>'" for items in _LISTS]))
def p_typed_list(p: Production) -> None:
    out, bracket, *items, _, _, type, _ = p.slice
    out.value = tree.ListLiteral(items[0].value if items else [], type.value, bracket.pos)


@production("dag_head : '(' value %prec DAG_OPERATOR", "dag_head : '(' value ':' VARIABLE")
def p_dag_head(p: Production) -> None:
    out, parenthesis, operator, *name = p.slice
    out.value = tree.DagLiteral(operator.value, name[1].text if name else None, [], parenthesis.pos)


@production("compound : dag_head ')'", "compound : dag_args ')'")
def p_dag(p: Production) -> None:
    out, dag, _ = p.slice
    out.value = dag.value


@production("dag_args : dag_head ANY", "dag_args : dag_args ',' ANY")
def p_dag_argument(p: Production) -> None:
    symbols = p.slice
    dag = symbols[0].value = symbols[1].value
    dag.args.append((symbols[-1].value, None))


@production("dag_args : dag_head ANY ':' VARIABLE", "dag_args : dag_args ',' ANY ':' VARIABLE")
def p_named_dag_argument(p: Production) -> None:
    symbols = p.slice
    dag = symbols[0].value = symbols[1].value
    dag.args.append((symbols[-3].value, symbols[-1].text))


@production("dag_args : dag_head VARIABLE", "dag_args : dag_args ',' VARIABLE")
def p_unset_dag_argument(p: Production) -> None:
    symbols = p.slice
    dag = symbols[0].value = symbols[1].value
    dag.args.append((tree.Literal(None, symbols[-1].pos), symbols[-1].text))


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


@production("compound : value '{' pieces '}'")
def p_bit_slice(p: Production) -> None:
    out, base, _, pieces, _ = p.slice
    out.value = tree.BitSlice(base.value, pieces.value, base.value.pos)


@production(*_value_and_name("SAME '[' pieces ']'", "SAME '[' pieces ',' ']'"))
def p_list_slice(p: Production) -> None:
    out, base, _, pieces, *closing = p.slice
    out.value = tree.ListSlice(base.value, pieces.value, len(closing) > 1, base.value.pos)


@production(*_value_and_name("SAME LIST_PHRASE"))
def p_list_slice_phrase(p: Production) -> None:
    out, base, phrase = p.slice
    out.value = tree.ListSlice(base.value, p.lexer.subscripts(phrase), False, base.value.pos)


@production(*_value_and_name("SAME '#' SAME"))
def p_paste(p: Production) -> None:
    out, left, _, right = p.slice
    out.value = tree.Paste(left.value, right.value, left.value.pos)
