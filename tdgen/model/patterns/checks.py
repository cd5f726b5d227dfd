"""What a fragment asks of its node: the declared conditions, and whether it has a hook."""

from __future__ import annotations

from tdgen.model.patterns.trees import PatternError
from tdgen.model.reading import optional_record
from tdgen.records import Record
from tdgen.runtime.rows.selection import Check

_ACCESSES = ("IsLoad", "IsStore", "IsAtomic")
_EXTENSIONS = {"IsNonExtLoad": "none", "IsAnyExtLoad": "any", "IsSignExtLoad": "sign", "IsZeroExtLoad": "zero"}
_ORDERINGS = ("unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst")
# A field and the value that it is set to, with the orderings that this allows.
_ORDERING_FIELDS = {
    ("IsAtomicOrderingMonotonic", 1): ("monotonic",),
    ("IsAtomicOrderingAcquire", 1): ("acquire",),
    ("IsAtomicOrderingRelease", 1): ("release",),
    ("IsAtomicOrderingAcquireRelease", 1): ("acq_rel",),
    ("IsAtomicOrderingSequentiallyConsistent", 1): ("seq_cst",),
    ("IsAtomicOrderingAcquireOrStronger", 1): ("acquire", "acq_rel", "seq_cst"),
    ("IsAtomicOrderingAcquireOrStronger", 0): ("unordered", "monotonic", "release"),
    ("IsAtomicOrderingReleaseOrStronger", 1): ("release", "acq_rel", "seq_cst"),
    ("IsAtomicOrderingReleaseOrStronger", 0): ("unordered", "monotonic", "acquire"),
}
CHECK_FIELDS = (
    *("PredicateCode", "ImmediateCode", "HasNoUse", "HasOneUse", "MemoryVT", "ScalarMemoryVT", "IsTruncStore"),
    *("AddressSpaces", "MinAlignment", "IsUnindexed", *_ACCESSES, *_EXTENSIONS),
    *dict.fromkeys(field for field, _ in _ORDERING_FIELDS),
)
"""All that `read_check` looks at."""


def read_check(fragment: Record) -> Check | None:
    """None if the fragment asks nothing. An empty `Check` still counts towards a rule's complexity."""
    on_node, on_value = fragment.get_str("PredicateCode", ""), fragment.get_str("ImmediateCode", "")
    if on_node and on_value:
        raise PatternError(f"the fragment '{fragment.label}' has both PredicateCode and ImmediateCode")
    accesses_memory = any(fragment.get_int(field, 0) for field in _ACCESSES)
    uses = 0 if fragment.get_int("HasNoUse", 0) else 1 if fragment.get_int("HasOneUse", 0) else None
    if not (on_node or on_value or accesses_memory) and uses is None:
        return None
    return (_memory_check(fragment) if accesses_memory else Check())._replace(
        uses=uses,
        hook="node" if on_node else "value" if on_value else None,
        code=" ".join((on_node or on_value).split()),
    )


def _memory_check(fragment: Record) -> Check:
    extensions = [extension for field, extension in _EXTENSIONS.items() if fragment.get_int(field, 0)]
    allowed = [orderings for (field, value), orderings in _ORDERING_FIELDS.items() if fragment.get(field) == value]
    orderings = tuple(name for name in _ORDERINGS if allowed and all(name in names for names in allowed))
    if len(extensions) > 1 or (allowed and not orderings):
        raise PatternError(f"the fragment '{fragment.label}' asks for kinds of access that exclude each other")
    whole, element = optional_record(fragment, "MemoryVT"), optional_record(fragment, "ScalarMemoryVT")
    truncating = fragment.get("IsTruncStore")
    return Check(
        memory_type=whole.name if whole else None,
        memory_element_type=element.name if element else None,
        address_spaces=fragment.get_list("AddressSpaces", int, ()),
        min_alignment=fragment.get_int("MinAlignment", 0) or None,
        unindexed=bool(fragment.get_int("IsUnindexed", 0)),
        extension=extensions[0] if extensions else None,
        truncating=bool(truncating) if isinstance(truncating, int) else None,
        orderings=orderings,
    )
