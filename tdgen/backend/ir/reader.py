"""Reads a file of IR: its functions, and the types, variables and attributes that they refer to."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from tdgen.backend.errors import check_limit, invalid, unsupported
from tdgen.backend.ir.module import Argument, BasicBlock, Function, Module, Setting, Statement, Variable
from tdgen.backend.ir.operands import name_of, starts_type
from tdgen.backend.ir.statements import TERMINATORS, StatementReader
from tdgen.backend.ir.tokens import END, Tokens
from tdgen.backend.ir.types import VOID, Pointer, Type
from tdgen.base.diagnostics import TdgenError
from tdgen.base.limits import Limits
from tdgen.base.source import SourceFile, Span
from tdgen.base.wording import suggest

_CONVENTIONS = ("amdgpu_kernel", "spir_kernel", "amdgpu_ps", "amdgpu_vs", "amdgpu_gs", "amdgpu_cs")
_SHADER_TYPES = {"0": "amdgpu_ps", "1": "amdgpu_vs", "2": "amdgpu_gs", "3": "amdgpu_kernel"}
_MAX_ERRORS = 1000
_IGNORED_LINES = ("declare", "target", "source_filename", "uselistorder", "!", "$", "^")
_VERSION = "amdhsa_code_object_version"


def read_module(file: SourceFile, limits: Limits) -> Module:
    return _ModuleReader(Tokens(file), limits).module()


class _ModuleReader(StatementReader):
    def __init__(self, tokens: Tokens, limits: Limits) -> None:
        super().__init__(tokens, limits)
        self._attribute_groups: dict[str, dict[str, str]] = {}
        self._function_names: set[str] = set()
        self._settings: dict[str, Setting] = {}
        self._metadata: dict[str, list[str]] = {}
        self._next_number = 0
        """The name of the next value or block that has none."""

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
        """Reads the types, variables, attribute groups and settings, which may come after the functions that use them.

        Returns the position at which each ends, by that at which it starts.
        """
        tokens, ends = self.tokens, {}
        assignments = list(tokens.assignments())
        self.type_positions = {name_of(name): at + 2 for at, _, name, after in assignments if after == "type"}
        for position, before, name, after in assignments:
            if position < tokens.position:
                continue
            if before == "attributes":
                start, read = position - 2, self._attribute_group
            elif before == "target":
                start, read = position - 2, self._setting
            elif name.startswith("!") and after == "!":
                start, read = position - 1, self._metadata_node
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
        if tokens.next == "module":
            raise unsupported("inline assembly", tokens.span())
        if not tokens.next.startswith(_IGNORED_LINES):
            raise tokens.expected("'define' or another top-level item of LLVM's IR")
        tokens.take()
        while tokens.next != "(" and not tokens.at_line_start():
            tokens.take()
        if tokens.next == "(":  # a declaration's arguments may run over several lines
            tokens.skip()
        tokens.skip_line()

    def _setting(self, name: str) -> None:
        span = self.tokens.span()
        self._settings[name] = Setting(self.tokens.take().strip('"'), span)

    def _metadata_node(self, name: str) -> None:
        span, words = self.tokens.span(), self.tokens.rest_of_line()
        numbers = self._metadata[name] = [word for word in words if word.isascii() and word.isdigit()]
        if f'!"{_VERSION}"' in words and numbers:
            self._settings[_VERSION] = Setting(numbers[-1], span)

    def _attribute_group(self, name: str) -> None:
        self.tokens.expect("{")
        self._attribute_groups[name] = _string_attributes(self.attributes(lambda text: text in ("}", "define")))
        self.tokens.expect("}")

    def _type_definition(self, name: str) -> None:
        self.tokens.expect("type")
        self.define_type(name_of(name))

    def _variable(self, name: str) -> None:
        tokens = self.tokens
        words = self.attributes(lambda text: text in ("addrspace", "global", "constant") or tokens.at_line_start())
        pointer = Pointer(self.address_space())
        tokens.accept("externally_initialized")
        if not tokens.accept("constant"):
            tokens.expect("global")
        content = self.type(in_memory=True)
        if not (tokens.accept("undef") or tokens.accept("poison") or tokens.next == "," or tokens.at_line_start()):
            raise unsupported("a variable with an initial value", tokens.span())
        span, suffixes = tokens.span(), self.attributes(lambda text: text == "align" or tokens.at_line_start())
        align = self.alignment() if tokens.accept("align") else None
        if "!absolute_symbol" in suffixes + tokens.rest_of_line():
            raise unsupported("a variable with a fixed address ('!absolute_symbol')", span)
        self.variables[name_of(name)] = Variable(pointer, name_of(name), content, align, "external" in words)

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
        self.locals, self.awaited, self.used_variables, self._next_number = {}, {}, {}, 0
        tokens.expect("(")
        arguments = self.listed(self._parameter, ")")
        words = self.attributes(lambda text: text in ("{", "define"))
        tokens.expect("{")
        attributes = ChainMap(_string_attributes(words), *(self._group(word) for word in words if word.startswith("#")))
        convention = stated or _older_convention(attributes, span)
        if extra := {"prefix", "prologue", "naked"} & {*words}:
            raise unsupported(f"a function with '{min(extra)}'", span)
        sizes = self._metadata.get(dict(pairwise(words)).get("!reqd_work_group_size", ""), [])
        size, blocks = tuple(int(size[:9]) for size in sizes), self._blocks(result)
        used, keywords = tuple(self.used_variables.values()), tuple(prefixes)
        return Function(
            name, convention, arguments, result, blocks, keywords, attributes, size, used, self._settings, span
        )

    def _group(self, name: str) -> dict[str, str]:
        if name in self.unusable:
            raise TdgenError(self.unusable[name])
        return self._attribute_groups.get(name, {})

    def _parameter(self) -> Argument:
        tokens, type = self.tokens, self.type()
        words, align, referent = list[str](), None, None
        while True:
            words += self.attributes(lambda text: text in (",", ")", "align", "byref") or text.startswith("%"))
            if tokens.accept("align"):
                align = self.alignment()
            elif tokens.accept("byref"):
                tokens.expect("(")
                referent = self.type(in_memory=True)
                tokens.expect(")")
            else:
                break
        span = tokens.span()
        name = self._numbered(name_of(tokens.take()) if tokens.next.startswith("%") else None)
        self._define(name, type, span)
        check_limit(self._limits, "type_size", len(self.locals), span)
        return Argument(type, name, frozenset(words), align, referent)

    def _numbered(self, name: str | None) -> str:
        """What has no name takes the next number."""
        name = str(self._next_number) if name is None else name
        if name.isascii() and name.isdigit():
            self._next_number = int(name[:20]) + 1
        return name

    def _blocks(self, result: Type) -> tuple[BasicBlock, ...]:
        tokens, blocks = self.tokens, dict[str, BasicBlock]()
        while not blocks or not tokens.accept("}"):
            span = tokens.span()
            label = self._numbered(tokens.take()[:-1].strip('"') if tokens.next.endswith(":") else None)
            if label in blocks:
                raise invalid(f"'%{label}' is defined twice", span)
            blocks[label] = BasicBlock(label, self._statements(result))
        for statement in (statement for block in blocks.values() for statement in block.statements):
            for label in (label for label in statement.labels if label not in blocks):
                raise invalid(f"there is no block '%{label[:40]}'", statement.span)
        for name, (type, span) in ((name, use) for name, uses in self.awaited.items() for use in uses):
            if name not in self.locals:
                nearby = [f"%{local}" for local in list(self.locals)[-100:]]
                raise invalid(f"'%{name[:40]}' is not defined", span, suggest(f"%{name[:40]}", nearby))
            if self.locals[name] != type:
                raise invalid(f"this is of type {self.locals[name]}, not {type}", span)
        return tuple(blocks.values())

    def _statements(self, result: Type) -> tuple[Statement, ...]:
        tokens, body = self.tokens, list[Statement]()
        while not body or body[-1].opcode not in TERMINATORS:
            if tokens.next.startswith("#dbg_"):
                tokens.take()
                tokens.skip()
                continue
            statement = self.statement()
            if statement.name is not None or statement.type != VOID:
                statement = statement if statement.name else replace(statement, name=str(self._next_number))
                self._define(self._numbered(statement.name), statement.type, statement.span)
            if statement.opcode == "phi" and body and body[-1].opcode != "phi":
                raise invalid("a phi must stand at the start of its block", statement.span)
            body.append(statement)
        returned = body[-1].operands[0].type if body[-1].operands else VOID
        if body[-1].opcode == "ret" and returned != result:
            raise invalid(f"the function returns {result}, not {returned}", body[-1].span)
        return tuple(body)

    def _define(self, name: str, type: Type, span: Span) -> None:
        if name in self.locals:
            raise invalid(f"'%{name}' is defined twice", span)
        if type == VOID:
            raise invalid(f"'%{name}' cannot be of type void", span)
        self.locals[name] = type


def _stated_convention(words: list[str], span: Span) -> str | None:
    convention = next((word for word in words if word.startswith(("amdgpu_", "spir_")) or word.endswith("cc")), None)
    if convention and convention not in _CONVENTIONS:
        raise _no_shader(convention, span)
    return convention


def _older_convention(attributes: Mapping[str, str], span: Span) -> str:
    """Before shaders had calling conventions, an attribute gave their kind."""
    convention = _SHADER_TYPES.get(attributes.get("ShaderType", ""))
    if convention is None:
        raise _no_shader("ccc", span)
    return convention


def _no_shader(convention: str, span: Span) -> TdgenError:
    help = f"define it with one of {', '.join(_CONVENTIONS)}"
    return unsupported(f"a function that is no shader or kernel (calling convention '{convention}')", span, help)


def _string_attributes(words: list[str]) -> dict[str, str]:
    padded = ["", *words, "", ""]
    return {
        key.strip('"'): value.strip('"') if equals == "=" else ""
        for before, key, equals, value in zip(padded, padded[1:], padded[2:], padded[3:], strict=False)
        if key.startswith('"') and before != "="
    }
