"""Reads the statements of a function, and checks their types."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias, cast

from tdgen.backend.errors import invalid, unsupported
from tdgen.backend.ir import types
from tdgen.backend.ir.module import Operand, Statement
from tdgen.backend.ir.operands import OperandReader, name_of, starts_type
from tdgen.backend.ir.types import Array, Float, Integer, Pointer, Scalar, Struct, Type, Vector, element_of

_Read: TypeAlias = tuple[Type, tuple[Operand, ...], dict[str, Any]]
"""A statement's type, its operands, and any other fields of `Statement`."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


INTEGER_OPCODES = _words("add sub mul udiv sdiv urem srem shl lshr ashr and or xor")
FLOAT_OPCODES = _words("fadd fsub fmul fdiv frem")
ORDERINGS = _words("unordered monotonic acquire release acq_rel seq_cst")
CASTS: dict[str, tuple[Any, Any]] = {
    **dict.fromkeys(["trunc", "zext", "sext"], (Integer, Integer)),
    **dict.fromkeys(["fptrunc", "fpext"], (Float, Float)),
    **dict.fromkeys(["fptoui", "fptosi"], (Float, Integer)),
    **dict.fromkeys(["uitofp", "sitofp"], (Integer, Float)),
    "ptrtoint": (Pointer, Integer),
    "inttoptr": (Integer, Pointer),
    "bitcast": (Scalar, Scalar),
    "addrspacecast": (Pointer, Pointer),
}
_PREDICATES = {
    "icmp": _words("eq ne ugt uge ult ule sgt sge slt sle"),
    "fcmp": _words("false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"),
}
_FLAGS = _words(
    "nuw nsw nusw exact disjoint nneg samesign inbounds volatile atomic weak "
    "fast nnan ninf nsz arcp contract afn reassoc"
)
TERMINATORS = _words("ret br switch unreachable")
_OTHER_OPCODES = _words("indirectbr callbr invoke va_arg resume landingpad")
_VALUE_WORDS = _words("true false null undef poison zeroinitializer splat getelementptr") | CASTS.keys()


class StatementReader(OperandReader):
    def statement(self) -> Statement:
        tokens = self.tokens
        name = None
        if tokens.next.startswith("%") and tokens.after_next == "=":
            name = name_of(tokens.take())
            tokens.take()
        if tokens.next in ("tail", "musttail", "notail"):
            tokens.take()
        first, opcode = tokens.position, tokens.next
        read = self._reader()
        tokens.take()
        flags = self._flags()
        type, operands, fields = read(self, opcode)
        span = tokens.span(first)
        scope = self._scope()
        flags |= self._orderings()
        align, metadata = self._suffixes()
        return Statement(opcode, type, operands, span, name, flags=flags | metadata, align=align, scope=scope, **fields)

    def _reader(self) -> Callable[[StatementReader, str], _Read]:
        opcode, span = self.tokens.next, self.tokens.span()
        if opcode in _READERS:
            return _READERS[opcode]
        if opcode == "alloca":
            raise unsupported("scratch memory ('alloca')", span)
        if opcode in _OTHER_OPCODES:
            raise unsupported(f"the instruction '{opcode}'", span)
        raise self.tokens.expected("an instruction")

    def expression(self) -> Operand:
        tokens = self.tokens
        first, opcode = tokens.position, tokens.next
        if opcode != "getelementptr" and opcode not in CASTS:
            return super().expression()
        tokens.take()
        flags = self._flags()
        tokens.expect("(")
        type, operands, fields = _READERS[opcode](self, opcode)
        tokens.expect(")")
        return Statement(opcode, type, operands, tokens.span(first), flags=flags, **fields)

    def _flags(self) -> frozenset[str]:
        flags = []
        while self.tokens.next in _FLAGS:
            flags.append(self.tokens.take())
        return frozenset(flags)

    def _scope(self) -> str:
        if not self.tokens.accept("syncscope"):
            return ""
        self.tokens.expect("(")
        return "".join(self.listed(self.tokens.take, ")")).strip('"')

    def _orderings(self) -> frozenset[str]:
        orderings = []
        while self.tokens.next in ORDERINGS:
            orderings.append(self.tokens.take())
        return frozenset(orderings)

    def _suffixes(self) -> tuple[int | None, set[str]]:
        """A statement's alignment if it states one, and the names of its metadata."""
        tokens, align, metadata = self.tokens, None, set()
        while tokens.accept(","):
            if tokens.accept("align"):
                align = self.alignment()
            elif tokens.next.startswith("!"):
                metadata.add(tokens.take())
                tokens.accept("!")
                tokens.skip()
                if tokens.next == "(":
                    tokens.skip()
            else:
                raise tokens.expected("'align' or metadata")
        return align, metadata

    def alignment(self) -> int:
        bracketed = self.tokens.accept("(")
        span, align = self.tokens.span(), self.tokens.take_count()
        if bracketed:
            self.tokens.expect(")")
        if align.bit_count() != 1:
            raise invalid(f"the alignment {align} is not a power of two", span)
        return align

    def attributes(self, ends: Callable[[str], bool]) -> list[str]:
        """Steps over attributes, with their arguments, up to a token that `ends` them."""
        seen = []
        while not ends(self.tokens.next):
            seen.append(self.tokens.next)
            self.tokens.skip()
            if seen[-1] == "align":
                self.tokens.take()
        return seen

    def _operand_of(self, kind: Any, what: str, *, or_vector: bool = True) -> Operand:
        first = self.tokens.position
        operand = self.operand()
        if not isinstance(element_of(operand.type) if or_vector else operand.type, kind):
            raise invalid(f"expected {what}, found {operand.type}", self.tokens.span(first))
        return operand

    def _another(self, type: Type) -> Operand:
        """After a comma, an operand that must be of this type."""
        self.tokens.expect(",")
        first = self.tokens.position
        return self._checked(self.operand(), type, first)

    def _more_operands(self) -> bool:
        return self.tokens.next == "," and not self.tokens.after_next.startswith("!") and self.tokens.accept(",")

    def _pair(self, kind: Any, what: str) -> tuple[Operand, Operand]:
        left = self._operand_of(kind, what)
        self.tokens.expect(",")
        return left, self.value(left.type)

    def _binary(self, opcode: str) -> _Read:
        pair = self._pair(Float, "floats") if opcode in FLOAT_OPCODES else self._pair(Integer, "integers")
        return pair[0].type, pair, {}

    def _unary(self, opcode: str) -> _Read:
        operand = self._operand_of(Float, "a float") if opcode == "fneg" else self.operand()
        return operand.type, (operand,), {}

    def _comparison(self, opcode: str) -> _Read:
        if self.tokens.next not in _PREDICATES[opcode]:
            raise self.tokens.expected(f"a predicate of {opcode}")
        predicate = self.tokens.take()
        pair = self._pair(Float, "floats") if opcode == "fcmp" else self._pair(Integer | Pointer, "integers")
        return types.with_element(pair[0].type, types.I1), pair, {"detail": predicate}

    def _cast(self, opcode: str) -> _Read:
        first = self.tokens.position
        operand = self.operand()
        self.tokens.expect("to")
        type = self.type()
        if not _is_valid_cast(opcode, operand.type, type):
            raise invalid(f"{opcode} cannot turn {operand.type} into {type}", self.tokens.span(first))
        return type, (operand,), {}

    def _select(self, opcode: str) -> _Read:
        first = self.tokens.position
        condition = self.operand()
        span = self.tokens.span(first)
        self.tokens.expect(",")
        chosen = self.operand()
        if condition.type not in (types.I1, types.with_element(chosen.type, types.I1)):
            raise invalid(f"{condition.type} cannot choose between values of type {chosen.type}", span)
        return chosen.type, (condition, chosen, self._another(chosen.type)), {}

    def _element(self, opcode: str) -> _Read:
        vector = self._operand_of(Vector, "a vector", or_vector=False)
        inserted = (self._another(element_of(vector.type)),) if opcode == "insertelement" else ()
        self.tokens.expect(",")
        index = self._operand_of(Integer, "an integer", or_vector=False)
        return vector.type if inserted else element_of(vector.type), (vector, *inserted, index), {}

    def _shuffle(self, opcode: str) -> _Read:
        left = self._operand_of(Vector, "a vector", or_vector=False)
        right = self._another(left.type)
        self.tokens.expect(",")
        span, mask = self.tokens.span(), self.operand()
        if not isinstance(mask.type, Vector) or mask.type.element != types.I32:
            raise invalid(f"expected a vector of i32, found {mask.type}", span)
        return Vector(mask.type.count, types.scalars_of(left.type)[0]), (left, right, mask), {}

    def _member(self, opcode: str) -> _Read:
        tokens = self.tokens
        operands = [self._operand_of(Struct | Array, "a structure or an array", or_vector=False)]
        first = tokens.position + 1
        if opcode == "insertvalue":
            tokens.expect(",")
            operands.append(self.operand())
        tokens.expect(",")
        member, indices = operands[0].type, list[int]()
        while not indices or self._more_operands():
            span, index = tokens.span(), tokens.take_count()
            if isinstance(member, Vector) or index >= len(types.parts_of(member)):
                raise invalid(f"{member} has no member {index}", span)
            member = types.parts_of(member)[index]
            indices.append(index)
        if opcode == "insertvalue":
            self._checked(operands[1], member, first)
        return member if opcode == "extractvalue" else operands[0].type, tuple(operands), {"indices": tuple(indices)}

    def _address(self) -> Operand:
        return self._operand_of(Pointer, "a pointer", or_vector=False)

    def _element_pointer(self, opcode: str) -> _Read:
        pointee = self.type(in_memory=True)
        self.tokens.expect(",")
        first, operands = self.tokens.position, [self._operand_of(Pointer, "a pointer")]
        while self._more_operands():
            operands.append(self._operand_of(Integer, "an integer"))
        shapes = {types.with_element(operand.type, types.scalars_of(operands[0].type)[0]) for operand in operands}
        vectors = [shape for shape in shapes if isinstance(shape, Vector)]
        if len(vectors) > 1:
            raise invalid("these vectors differ in length", self.tokens.span(first))
        return vectors[0] if vectors else operands[0].type, tuple(operands), {"pointee": pointee}

    def _load(self, opcode: str) -> _Read:
        type = self.type()
        self.tokens.expect(",")
        return type, (self._address(),), {}

    def _store(self, opcode: str) -> _Read:
        value = self.operand()
        self.tokens.expect(",")
        return types.VOID, (self._address(), value), {}

    def _atomic(self, opcode: str) -> _Read:
        operation = self.tokens.take() if opcode == "atomicrmw" else opcode
        address = self._address()
        self.tokens.expect(",")
        value = self._operand_of(Scalar, "a scalar or a vector")
        if opcode == "atomicrmw":
            return value.type, (address, value), {"detail": operation}
        return Struct((value.type, types.I1)), (address, value, self._another(value.type)), {"detail": operation}

    def _call(self, opcode: str) -> _Read:
        tokens = self.tokens
        self.attributes(starts_type)
        type = self.type()
        if tokens.next == "(":  # the callee's own type
            tokens.skip()
        if tokens.next == "asm":
            raise unsupported("inline assembly", tokens.span())
        if not tokens.next.startswith("@llvm."):
            raise unsupported(f"a call of '{tokens.next[:40]}'", tokens.span(), "only intrinsics can be called")
        callee = name_of(tokens.take())
        if callee.startswith(("llvm.dbg.", "llvm.experimental.noalias.")):  # Its arguments are metadata.
            tokens.skip()
            return type, (), {"detail": callee}
        tokens.expect("(")
        arguments = self.listed(self._argument, ")")
        self.attributes(lambda text: text in (",", "}") or text in _READERS or tokens.at_line_start())
        operands, alignments = (tuple(argument[n] for argument in arguments) for n in (0, 1))
        return type, cast(tuple[Operand, ...], operands), {"detail": callee, "indices": alignments}

    def _argument(self) -> tuple[Operand, int]:
        """Its value, and the alignment of what it points to."""
        type, alignment = self.type(), 1
        while True:
            self.attributes(
                lambda text: text in _VALUE_WORDS or text == "align" or not (text[:1].isalpha() or text == "(")
            )
            if not self.tokens.accept("align"):
                return self.value(type), alignment
            alignment = self.alignment()

    def _return(self, opcode: str) -> _Read:
        return types.VOID, () if self.tokens.accept("void") else (self.operand(),), {}

    def _bare(self, opcode: str) -> _Read:
        return types.VOID, (), {}

    def _block_name(self) -> str:
        if not self.tokens.next.startswith("%"):
            raise self.tokens.expected("the name of a block")
        return name_of(self.tokens.take())

    def _target(self) -> str:
        """After a comma, a label."""
        self.tokens.expect(",")
        self.tokens.expect("label")
        return self._block_name()

    def _branch(self, opcode: str) -> _Read:
        if self.tokens.accept("label"):
            return types.VOID, (), {"labels": (self._block_name(),)}
        first = self.tokens.position
        condition = self._checked(self.operand(), types.I1, first)
        return types.VOID, (condition,), {"labels": (self._target(), self._target())}

    def _switch(self, opcode: str) -> _Read:
        tokens, operands = self.tokens, [self._operand_of(Integer, "an integer", or_vector=False)]
        labels = [self._target()]
        tokens.expect("[")
        while not tokens.accept("]"):
            first = tokens.position
            operands.append(self._checked(self.operand(), operands[0].type, first))
            labels.append(self._target())
        return types.VOID, tuple(operands), {"labels": tuple(labels)}

    def _phi(self, opcode: str) -> _Read:
        tokens, type = self.tokens, self.type()
        operands, labels = list[Operand](), []
        while self._more_operands() if operands else tokens.next == "[":
            tokens.expect("[")
            operands.append(self.value(type))
            tokens.expect(",")
            labels.append(self._block_name())
            tokens.expect("]")
        return type, tuple(operands), {"labels": tuple(labels)}


def _is_valid_cast(opcode: str, source: Type, target: Type) -> bool:
    old, new = element_of(source), element_of(target)
    if not isinstance(old, CASTS[opcode][0]) or not isinstance(new, CASTS[opcode][1]):
        return False
    if opcode == "bitcast":
        if isinstance(old, Pointer) or isinstance(new, Pointer):
            return source == target
        return bool(old.bits * len(types.scalars_of(source)) == new.bits * len(types.scalars_of(target)))
    if types.with_element(source, new) != target:
        return False
    if opcode in ("trunc", "fptrunc"):
        return bool(new.bits < old.bits)
    return opcode not in ("zext", "sext", "fpext") or new.bits > old.bits


_READERS: dict[str, Callable[[StatementReader, str], _Read]] = {
    **dict.fromkeys(INTEGER_OPCODES | FLOAT_OPCODES, StatementReader._binary),
    **dict.fromkeys(["fneg", "freeze"], StatementReader._unary),
    **dict.fromkeys(_PREDICATES, StatementReader._comparison),
    **dict.fromkeys(CASTS, StatementReader._cast),
    **dict.fromkeys(["extractelement", "insertelement"], StatementReader._element),
    **dict.fromkeys(["extractvalue", "insertvalue"], StatementReader._member),
    **dict.fromkeys(["atomicrmw", "cmpxchg"], StatementReader._atomic),
    "select": StatementReader._select,
    "shufflevector": StatementReader._shuffle,
    "getelementptr": StatementReader._element_pointer,
    "load": StatementReader._load,
    "store": StatementReader._store,
    "call": StatementReader._call,
    "ret": StatementReader._return,
    "br": StatementReader._branch,
    "switch": StatementReader._switch,
    "phi": StatementReader._phi,
    **dict.fromkeys(["fence", "unreachable"], StatementReader._bare),
}
