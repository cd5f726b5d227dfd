"""Reads a file of IR: its functions, and the types, variables and attributes that they refer to."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Mapping

from tdgen.backend.errors import check_limit, invalid, unsupported
from tdgen.backend.ir.module import Argument, Function, Module, Statement, Variable
from tdgen.backend.ir.operands import name_of, starts_type
from tdgen.backend.ir.statements import StatementReader
from tdgen.backend.ir.tokens import END, Tokens
from tdgen.backend.ir.types import VOID, Pointer, Type
from tdgen.base.diagnostics import TdgenError
from tdgen.base.limits import Limits
from tdgen.base.source import SourceFile, Span

_SHADER_CONVENTIONS = ("amdgpu_ps", "amdgpu_vs", "amdgpu_gs", "amdgpu_cs")
_SHADER_TYPES = {"0": "amdgpu_ps", "1": "amdgpu_vs", "2": "amdgpu_gs"}  # 3 was a compute kernel
_MAX_ERRORS = 1000
_IGNORED_LINES = ("declare", "target", "source_filename", "module", "uselistorder", "!", "$", "^")


def read_module(file: SourceFile, limits: Limits) -> Module:
    return _ModuleReader(Tokens(file), limits).module()


class _ModuleReader(StatementReader):
    def __init__(self, tokens: Tokens, limits: Limits) -> None:
        super().__init__(tokens, limits)
        self._attribute_groups: dict[str, dict[str, str]] = {}
        self._function_names: set[str] = set()

    def module(self) -> Module:
        tokens, module, failures = self.tokens, Module(), 0
        definition_ends = self._definitions()
        tokens.position = 0
        while tokens.next != END:
            try:
                if tokens.accept("define"):
                    module.append(self._function())
                elif tokens.position in definition_ends:
                    tokens.position = definition_ends[tokens.position]
                else:
                    self._skip_declaration()
            except TdgenError as failure:
                module.append(failure.with_traceback(None))
                failures += 1
                if failures == _MAX_ERRORS:
                    return [*module, invalid(f"stopping after {_MAX_ERRORS:,} errors", tokens.span())]
                while tokens.next not in ("define", END):
                    tokens.take()
        return module

    def _definitions(self) -> dict[int, int]:
        """Reads the types, variables and attribute groups, which may come after the functions that use them.

        Returns the position at which each ends, by that at which it starts.
        """
        tokens, ends = self.tokens, {}
        for position, before, name, after in tokens.assignments():
            if position < tokens.position:
                continue
            if before == "attributes":
                start, read = position - 2, self._attribute_group
            elif name.startswith("@"):
                start, read = position - 1, self._variable
            elif name.startswith("%") and after == "type":
                start, read = position - 1, self._type_definition
            else:
                continue
            tokens.position = position + 1
            try:
                read(name)
            except TdgenError as failure:
                self.unusable[name[0] + name_of(name)] = failure.diagnostics
            tokens.skip_line()
            ends[start] = tokens.position
        return ends

    def _skip_declaration(self) -> None:
        tokens = self.tokens
        if not tokens.next.startswith(_IGNORED_LINES):
            raise tokens.expected("'define' or another top-level item of LLVM's IR")
        tokens.take()
        while tokens.next != "(" and not tokens.at_line_start():
            tokens.take()
        if tokens.next == "(":  # a declaration's arguments may run over several lines
            tokens.skip()
        tokens.skip_line()

    def _attribute_group(self, name: str) -> None:
        self.tokens.expect("{")
        self._attribute_groups[name] = _string_attributes(self.attributes(lambda text: text in ("}", "define")))
        self.tokens.expect("}")

    def _type_definition(self, name: str) -> None:
        self.tokens.expect("type")
        self.define_type(name_of(name))

    def _variable(self, name: str) -> None:
        tokens = self.tokens
        self.attributes(lambda text: text in ("addrspace", "global", "constant") or tokens.at_line_start())
        pointer = Pointer(self.address_space())
        tokens.expect("global")
        content = self.type(in_memory=True)
        if not (tokens.accept("undef") or tokens.accept("poison") or tokens.next == "," or tokens.at_line_start()):
            raise unsupported("a variable with an initial value", tokens.span())
        self.attributes(lambda text: text == "align" or tokens.at_line_start())
        align = self.alignment() if tokens.accept("align") else None
        self.variables[name_of(name)] = Variable(pointer, name_of(name), content, align)

    def _function(self) -> Function:
        tokens = self.tokens
        prefixes = self.attributes(lambda text: starts_type(text) or text == "define")
        result = self.type()
        if not tokens.next.startswith("@"):
            raise tokens.expected("the name of the function")
        span, name = tokens.span(), name_of(tokens.take())
        if name in self._function_names:
            raise invalid(f"'@{name}' is defined twice", span)
        self._function_names.add(name)
        stated = _stated_convention(prefixes, span)
        self.locals = {}
        tokens.expect("(")
        arguments = self.listed(self._parameter, ")")
        words = self.attributes(lambda text: text in ("{", "define"))
        tokens.expect("{")
        attributes = ChainMap(_string_attributes(words), *(self._group(word) for word in words if word.startswith("#")))
        convention = stated or _older_convention(attributes, span)
        return Function(name, convention, arguments, self._body(result), tuple(prefixes), attributes, span)

    def _group(self, name: str) -> dict[str, str]:
        if name in self.unusable:
            raise TdgenError(self.unusable[name])
        return self._attribute_groups.get(name, {})

    def _parameter(self) -> Argument:
        type = self.type()
        words = self.attributes(lambda text: text in (",", ")") or text.startswith("%"))
        span = self.tokens.span()
        if self.tokens.next.startswith("%"):
            name = name_of(self.tokens.take())
        else:
            name = str(sum(map(str.isdigit, self.locals)))
        self._define(name, type, span)
        check_limit(self._limits, "type_size", len(self.locals), span)
        return Argument(type, name, "inreg" in words)

    def _body(self, result: Type) -> tuple[Statement, ...]:
        tokens = self.tokens
        if tokens.next.endswith(":"):
            tokens.take()
        body: list[Statement] = []
        while not body or body[-1].opcode != "ret":
            if tokens.next.startswith("#dbg_"):
                tokens.take()
                tokens.skip()
                continue
            statement = self.statement()
            if statement.name is not None:
                self._define(statement.name, statement.type, statement.span)
            body.append(statement)
        returned = body[-1].operands[0].type if body[-1].operands else VOID
        if returned != result:
            raise invalid(f"the function returns {result}, not {returned}", body[-1].span)
        if tokens.next.endswith(":"):
            raise unsupported("control flow (a second basic block)", tokens.span())
        tokens.expect("}")
        return tuple(body)

    def _define(self, name: str, type: Type, span: Span) -> None:
        if name in self.locals:
            raise invalid(f"'%{name}' is defined twice", span)
        if type == VOID:
            raise invalid(f"'%{name}' cannot be of type void", span)
        self.locals[name] = type


def _stated_convention(words: list[str], span: Span) -> str | None:
    convention = next((word for word in words if word.startswith(("amdgpu_", "spir_")) or word.endswith("cc")), None)
    if convention and convention not in _SHADER_CONVENTIONS:
        raise _no_shader(convention, span)
    return convention


def _older_convention(attributes: Mapping[str, str], span: Span) -> str:
    """Before shaders had calling conventions, an attribute gave their kind."""
    convention = _SHADER_TYPES.get(attributes.get("ShaderType", ""))
    if convention is None:
        raise _no_shader("ccc", span)
    return convention


def _no_shader(convention: str, span: Span) -> TdgenError:
    kind = "a compute kernel" if convention.endswith("_kernel") else "a function that is no shader"
    help = f"define it with one of {', '.join(_SHADER_CONVENTIONS)}"
    return unsupported(f"{kind} (calling convention '{convention}')", span, help)


def _string_attributes(words: list[str]) -> dict[str, str]:
    triples = zip(words, words[1:], words[2:], strict=False)
    return {key.strip('"'): value.strip('"') for key, equals, value in triples if equals == "="}
