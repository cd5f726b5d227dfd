"""Pairs the records of two versions, and finds the fields in which a pair differs."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from itertools import compress
from operator import ne

from tdgen.base.source import Span
from tdgen.records import Bits, Record, RecordSet, Value, value_text
from tdgen.review.diff.content import Content, is_unnamed
from tdgen.review.diff.edits import Edits
from tdgen.review.grouping import grouped
from tdgen.review.wording import is_instance

CLASSES = "!superclasses"
"""Stands for a record's classes among its fields, as in `--dump-json`."""


class Matching:
    """`pairs` leads from old records to new ones, those of `renamed` among them.

    Anonymous records with equal content are in none of the attributes. Neither is the record of a `Class<...>` value,
    which counts as a part of the fields that hold it.
    """

    def __init__(self, old: RecordSet, new: RecordSet, edits: Edits) -> None:
        self._edits = edits
        self._same_fields: dict[tuple[int, int], bool] = {}
        old_named, old_unnamed = _split(old)
        new_named, new_unnamed = _split(new)
        self.pairs = {record: new[record.name] for record in old_named if record.name in new}
        self.removed = [record for record in old_named if record.name not in new]
        self.added = [record for record in new_named if record.name not in old]
        self.renamed = _renames(self.removed, self.added)
        new_names = {record: twin.name for record, twin in self.renamed.items()}
        self.content = Content(old.classes.keys() & new.classes.keys(), new_names)
        gone, come = self._without_equals(old_unnamed, new_unnamed)
        self.pairs |= self.renamed | self._by_place(gone, come)
        paired = set(self.pairs.values())
        self.removed = _in_order(record for record in (*self.removed, *gone) if record not in self.pairs)
        self.added = _in_order(record for record in (*self.added, *come) if record not in paired)

    def differences(self, old: Record, new: Record) -> list[str]:
        """The fields that differ, or that only one has."""
        key, layouts = self.content.key, (id(old.fields), id(new.fields))
        if layouts not in self._same_fields:
            self._same_fields[layouts] = list(old.fields) == list(new.fields)
        if self._same_fields[layouts]:
            # Most fields are plain values, which this compares without a step in Python.
            triples = zip(new.fields, old.values, new.values, strict=False)
            doubtful = compress(triples, map(ne, old.values, new.values))
            fields = [name for name, before, after in doubtful if key(before) != key(after)]
        else:
            fields = [name for name, after in new.items() if name not in old or key(old[name]) != key(after)]
            fields += [name for name, _ in old.items() if name not in new]
        return fields if self.content.classes(old) == self.content.classes(new) else [*fields, CLASSES]

    def _without_equals(self, old: list[Record], new: list[Record]) -> tuple[list[Record], list[Record]]:
        """Where one version has more copies of a record, those left over are the ones on edited lines."""
        olds, news = grouped(old, self.content.key), grouped(new, self.content.key)

        def surplus(ours: dict[Hashable, list[Record]], theirs: dict[Hashable, list[Record]]) -> list[Record]:
            larger = ((group, len(theirs.get(key, ()))) for key, group in ours.items())
            return [each for group, n in larger if len(group) > n for each in sorted(group, key=self._is_edited)[n:]]

        return _in_order(surplus(olds, news)), _in_order(surplus(news, olds))

    def _is_edited(self, record: Record) -> bool:
        return any(any(self._edits.within(span)) for span in _spans(record))

    def _by_place(self, old: list[Record], new: list[Record]) -> dict[Record, Record]:
        """Anonymous records that the same statements make, as many as before, are the same ones changed."""

        def place(record: Record) -> Hashable:
            return self.content.classes(record), *map(self._edits.anchor, _spans(record))

        news = grouped(new, place)
        pairs: dict[Record, Record] = {}
        for key, olds in grouped(old, place).items():
            if len(olds) == len(news.get(key, ())):
                pairs.update(zip(olds, news[key], strict=True))
        return pairs


def _spans(record: Record) -> list[Span]:
    return [record.span, *(origin.span for origin in record.origins)]


def _in_order(records: Iterable[Record]) -> list[Record]:
    return sorted(records, key=lambda record: record.order)


def _split(records: RecordSet) -> tuple[list[Record], list[Record]]:
    groups = grouped(records.values(), is_unnamed)
    return groups.get(False, []), [record for record in groups.get(True, ()) if not is_instance(record)]


def _renames(removed: Sequence[Record], added: Sequence[Record]) -> dict[Record, Record]:
    """A record was renamed if just one new record is like it, and it is the only old one like that."""
    renamed: dict[Record, Record] = {}
    unsettled = {*removed, *added}

    def name_of(record: Record) -> str:
        return "" if record in unsettled or is_unnamed(record) else record.name

    for likeness in (_as_it_is, _without_own_name, _without_text, _word_and_text) if removed and added else ():
        taken, like = {*renamed, *renamed.values()}, partial(likeness, name_of=name_of)
        olds, news = (grouped((each for each in records if each not in taken), like) for records in (removed, added))
        renamed |= {olds[key][0]: news[key][0] for key in olds if key and len(olds[key]) == len(news.get(key, ())) == 1}
    return renamed


def _as_it_is(record: Record, name_of: Callable[[Record], str]) -> Hashable:
    """A record with no fields is like no other."""
    return (record.parents, *[value_text(value, name_of) for value in record.values]) if record.values else None


def _without_own_name(record: Record, name_of: Callable[[Record], str]) -> Hashable:
    """Its fields, less its name and those of its `defm`s."""
    names = [record.name, *(str(origin.values[0]) for origin in record.origins if origin.kind == "defm")]

    def text(value: Value) -> str:
        if not isinstance(value, str):
            return value_text(value, name_of)
        for name in filter(None, names):
            value = value.replace(name, "\0").replace(name.lower(), "\0")
        return value

    return (record.parents, *map(text, record.values)) if record.values else None


def _without_text(record: Record, name_of: Callable[[Record], str]) -> Hashable:
    """An instruction that keeps its encoding is the same one, even with another mnemonic."""
    if not isinstance(inst := record.get("Inst"), Bits) or not inst.known_mask:
        return None
    return tuple((field, value_text(value, name_of)) for field, value in record.items() if not isinstance(value, str))


def _word_and_text(record: Record, name_of: Callable[[Record], str]) -> Hashable:
    """So is one that keeps its encoding and its assembly text, whatever else changes."""
    inst, text = record.get("Inst"), record.get("AsmString")
    return (value_text(inst), text) if isinstance(inst, Bits) and isinstance(text, str) and text else None
