"""Pairs the records of two versions, and finds the fields in which a pair differs."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, compress, takewhile
from operator import attrgetter, ne

from tdgen.base.source import Span
from tdgen.records import Bits, Record, RecordSet, Value, is_numbered, value_text
from tdgen.records.record import Layout
from tdgen.records.text import record_label
from tdgen.review.diff.alignment import equal_items
from tdgen.review.diff.content import Content, retyped
from tdgen.review.diff.edited_lines import Edits
from tdgen.review.diff.sameness import Sameness
from tdgen.review.grouping import grouped
from tdgen.review.wording import is_instance

CLASSES = "!superclasses"
"""Stands for a record's classes among its fields, as in `--dump-json`."""
_LABEL_WIDTH = 2_000


class Matching:
    """`pairs` leads from each old record to its new one. The others are `removed` and `added`.

    `reached` has the pairs that differ, or hold records that do: only their part of the model can have changed.
    `changed` has the fields in which a pair differs, by its old record. The record of a `Class<...>` value is in none
    of these, as it counts as a part of the fields that hold it.
    """

    def __init__(self, old: RecordSet, new: RecordSet, edits: Edits) -> None:
        self._edits = edits
        self._sameness = Sameness()
        self._same_fields: dict[tuple[Layout, Layout], tuple[bool, list[str]]] = {}
        (old_named, old_unnamed, old_values), (new_named, new_unnamed, new_values) = _split(old), _split(new)
        self._values = old_values, new_values
        self.pairs = {record: new_named[name] for name, record in old_named.items() if name in new_named}
        self.reached = {
            before: after for before, after in self.pairs.items() if not self._sameness.holds(before, after)
        }
        self.removed = [record for name, record in old_named.items() if name not in new_named]
        self.added = [record for name, record in new_named.items() if name not in old_named]
        self.renamed = _renames(self.removed, self.added)
        new_names = {record: twin.name for record, twin in self.renamed.items()}
        self.content = Content(old.classes.keys() & new.classes.keys(), new_names)
        gone, come = self._without_same(old_unnamed, new_unnamed)
        later = dict(self.renamed)
        for likeness in (self._pair_equals, self._pair_by_label, self._pair_by_place):
            later |= likeness(gone, come)
            paired = set(later.values())
            gone, come = [each for each in gone if each not in later], [each for each in come if each not in paired]
        self.pairs |= later
        self.reached |= {before: after for before, after in later.items() if not self._sameness.holds(before, after)}
        self.removed = _in_order(record for record in (*self.removed, *gone) if record not in later)
        self.added = _in_order(record for record in (*self.added, *come) if record not in paired)
        differences = ((record, self._differences(record, twin)) for record, twin in self.reached.items())
        self.changed = {record: fields for record, fields in differences if fields}

    @property
    def touched(self) -> tuple[list[Record], list[Record]]:
        """The records of each version that the change reaches."""
        return [*self.reached, *self.removed], [*self.reached.values(), *self.added]

    def concerns(self, *class_names: str, fields: Collection[str] | None = None) -> bool:
        """Whether the change reaches a record of one of the classes, or if `fields` are given, changes one of those."""

        def is_meant(record: Record) -> bool:
            return any(map(record.is_a, class_names))

        if any(map(is_meant, self._kinds[fields is None])):
            return True
        for names, record in self._kinds_changed if fields else ():
            if (CLASSES in names or not names.isdisjoint(fields or ())) and is_meant(record):
                return True
        olds, news = ([each for group in side if is_meant(group[0]) for each in group] for side in self._value_kinds)
        return len(olds) != len(news) or not all(map(self._sameness.holds, _in_order(olds), _in_order(news)))

    @cached_property
    def _kinds(self) -> tuple[list[Record], list[Record]]:
        """One record with each list of parents: among those that came, went or were renamed, and among all reached."""
        lone = [*self.added, *self.removed, *self.renamed]
        some, every = ({each.parents: each for each in records} for records in (lone, chain(*self.touched)))
        return list(some.values()), list(every.values())

    @cached_property
    def _kinds_changed(self) -> list[tuple[frozenset[str], Record]]:
        kinds = {
            (frozenset(fields), record.parents): record
            for old, fields in self.changed.items()
            for record in (old, self.pairs[old])
        }
        return [(fields, record) for (fields, _), record in kinds.items()]

    @cached_property
    def _value_kinds(self) -> list[list[list[Record]]]:
        return [list(grouped(values, lambda record: record.parents).values()) for values in self._values]

    def moved(self, is_meant: Callable[[Record], bool]) -> list[Record]:
        """The fewest old records of a kind that account for how their order has changed."""
        order = attrgetter("order")
        news = list(map(order, map(self.pairs.__getitem__, sorted(self.pairs, key=order))))
        if news == sorted(news):
            return []
        olds = _in_order(filter(is_meant, self.pairs))
        news = [self.pairs[record].order for record in olds]
        kept = {index for index, _ in equal_items(news, sorted(news))}
        return [record for index, record in enumerate(olds) if index not in kept]

    def _differences(self, old: Record, new: Record) -> list[str]:
        """The fields that differ, or that only one has."""
        key, layouts = self.content.key, (old._layout, new._layout)
        if layouts not in self._same_fields:
            self._same_fields[layouts] = list(old.fields) == list(new.fields), retyped(*layouts)
        has_same_fields, other_types = self._same_fields[layouts]
        if has_same_fields:
            # Most fields are plain values, which this compares without a step in Python.
            olds, news = old.values, new.values
            doubtful = compress(zip(new.fields, olds, news, strict=False), map(ne, olds, news))
            fields = [name for name, before, after in doubtful if key(before) != key(after)]
        else:
            fields = [name for name, after in new.items() if name not in old or key(old[name]) != key(after)]
            fields += [name for name, _ in old.items() if name not in new]
        fields += [name for name in other_types if name not in fields]
        return fields if self.content.classes(old) == self.content.classes(new) else [*fields, CLASSES]

    def _without_same(self, old: list[Record], new: list[Record]) -> tuple[list[Record], list[Record]]:
        """Pairs the anonymous records that a line makes just as it did, and gives the others."""
        pairs, holds = self.pairs, self._sameness.holds
        news = self._by_line(new)
        for line, before in self._by_line(old).items():
            after = news.get(line, [])
            if len(before) == len(after):
                pairs.update(compress(zip(before, after, strict=True), map(holds, before, after)))
                continue
            first = list(takewhile(lambda pair: holds(*pair), zip(before, after, strict=False)))
            rest = zip(before[len(first) :][::-1], after[len(first) :][::-1], strict=False)
            pairs.update([*first, *takewhile(lambda pair: holds(*pair), rest)])
        paired = set(pairs.values())
        return [record for record in old if record not in pairs], [record for record in new if record not in paired]

    def _by_line(self, records: list[Record]) -> dict[Hashable, list[Record]]:
        lines: dict[Hashable, list[Record]] = {}
        for group in grouped(records, attrgetter("span.file", "span.start")).values():
            lines.setdefault(self._edits.anchor(group[0].span), []).extend(group)
        return lines

    def _pair_equals(self, old: list[Record], new: list[Record]) -> Iterator[tuple[Record, Record]]:
        """Where one version has more copies of a record, those left over are the ones on edited lines."""
        news = grouped(new, self.content.key)
        for key, olds in grouped(old, self.content.key).items():
            ours, theirs = olds, news.get(key, [])
            if len(ours) != len(theirs):
                ours, theirs = sorted(ours, key=self._is_edited), sorted(theirs, key=self._is_edited)
            yield from zip(ours, theirs, strict=False)

    def _is_edited(self, record: Record) -> bool:
        return any(any(self._edits.within(span)) for span in _spans(record))

    def _pair_by_label(self, old: list[Record], new: list[Record]) -> Iterator[tuple[Record, Record]]:
        """One with the same class and arguments has only got other lets, wherever it now stands."""
        return _as_many(old, new, lambda record: record_label(record, _LABEL_WIDTH))

    def _pair_by_place(self, old: list[Record], new: list[Record]) -> Iterator[tuple[Record, Record]]:
        """Anonymous records that the same statements make are the same ones changed."""
        return _as_many(old, new, lambda each: (self.content.classes(each), *map(self._edits.anchor, _spans(each))))


def _as_many(
    old: list[Record], new: list[Record], key: Callable[[Record], Hashable]
) -> Iterator[tuple[Record, Record]]:
    """Pairs in order the records that have a key, if both versions have as many."""
    news = grouped(new, key) if old else {}
    for each, olds in grouped(old, key).items() if new else ():
        if len(olds) == len(news.get(each, ())):
            yield from zip(olds, news[each], strict=True)


def _spans(record: Record) -> list[Span]:
    return [record.span, *(origin.span for origin in record.origins)]


def _in_order(records: Iterable[Record]) -> list[Record]:
    return sorted(records, key=attrgetter("order"))


def _split(records: RecordSet) -> tuple[dict[str, Record], list[Record], list[Record]]:
    """Those with a name of their own, the anonymous defs, and the records of `Class<...>` values."""
    named: dict[str, Record] = {}
    unnamed: list[Record] = []
    values: list[Record] = []
    for name, record in records.defs.items():
        if is_numbered(record):
            (values if is_instance(record) else unnamed).append(record)
        else:
            named[name] = record
    return named, unnamed, values


def _renames(removed: Sequence[Record], added: Sequence[Record]) -> dict[Record, Record]:
    """A record was renamed if just one new record is like it, and it is the only old one like that."""
    renamed: dict[Record, Record] = {}
    unsettled = {*removed, *added}

    def name_of(record: Record) -> str:
        return "" if record in unsettled or is_numbered(record) else record.name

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
