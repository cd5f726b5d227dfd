"""Seeded, well-typed `.td` programs. Most evaluate; a few meet an error such as a field that depends on itself."""

import random
from dataclasses import dataclass, field

from .values import BASICS, TYPES, Values, width_of

_FIELD_COUNT = 10
_CONVERTIBLE = {
    "int": ["number"],
    "bit": ["bits<1>"],
    "list<int>": ["list<bit>", "list<bits<2>>"],
}
_OPERANDS = {"ra": "bits<4>", "rb": "bits<4>", "flag": "bit"}
"""Fields that are often left unset, and that only `Inst` reads."""


@dataclass
class _Template:
    """A class or a multiclass. A multiclass's `fields` are those that all of its records have."""

    name: str
    parameters: list = field(default_factory=list)  # (name, type, whether it has a default)
    fields: list = field(default_factory=list)
    ancestors: list = field(default_factory=list)
    reads_name: bool = False


def program(seed):
    return _Program(seed).text()


class _Program:
    def __init__(self, seed):
        self.draw = random.Random(seed)
        self.values = Values(self.draw, self._field_of_a_record)
        self.depth = self.draw.choice([1, 1, 2, 2, 3])
        # A field reads only those before it here, which keeps cycles rare.
        self.types = {f"f{number}": self.draw.choice(TYPES) for number in range(_FIELD_COUNT)}
        self.classes, self.multiclasses, self.defs = [], [], []
        self.globals = {}
        self.inherited = []
        """The classes that some record has. A defm must not add one to a record that has it."""

    def text(self):
        lines = [self._class() for _ in range(self.draw.randint(1, 4))]
        lines += [self._multiclass() for _ in range(self.draw.choice([0, 1, 1, 2, 3]))]
        lines += [self._class() for _ in range(self.draw.randint(0, 1))]
        lines += [self._top_level() for _ in range(self.draw.randint(1, 3))]
        return BASICS + "class Written;\n" + "\n".join(lines) + "\n"

    def _chance(self, share):
        return self.draw.random() < share

    def _value(self, type, names, depth=None):
        """For a place that converts, so a number may be of another type."""
        depth = self.depth if depth is None else depth
        if self._chance(0.8):
            return self.values.of(type, names, depth)
        if width := width_of(type):
            return f"!and({self.values.of('number', names, depth)}, {2**width - 1})"
        return self.values.of(self.draw.choice(_CONVERTIBLE.get(type, [type])), names, depth)

    def _field_of_a_record(self, type, names, depth):
        owners = [*self.defs, *(each for each in self.classes if not each.reads_name)]
        choices = [(owner, name) for owner in owners for name in owner.fields if self.types.get(name) == type]
        if not choices:
            return None
        owner, name = self.draw.choice(choices)
        return f"{owner.name if owner in self.defs else self._reference(owner, names, depth, '<>')}.{name}"

    # Templates

    def _parameters(self, template, names):
        texts, has_default = [], False
        for _ in range(self.draw.choice([0, 1, 2, 3])):
            name, type = self.values.fresh("p"), self.draw.choice([*self.types.values()])
            has_default = has_default or self._chance(0.3)
            texts.append(f"{type} {name}" + (f" = {self._value(type, names)}" if has_default else ""))
            template.parameters.append((name, type, has_default))
            names[name] = type
        return f"<{', '.join(texts)}>" if texts else ""

    def _reference(self, template, names, depth=1, if_empty="", converts=True):
        arguments, by_name = [], False
        for name, type, has_default in template.parameters:
            is_left_out = has_default and self._chance(0.5)
            by_name = by_name or is_left_out or self._chance(0.1)
            if not is_left_out:
                value = "?" if not by_name and self._chance(0.01) else self._value(type, names, depth)
                value = value if converts or value == "?" else f"!cast<{type}>({value})"
                arguments.append(f"{name} = " * by_name + value)
        return template.name + (f"<{', '.join(arguments)}>" if arguments else if_empty)

    def _parents(self, child, names, count):
        texts = []
        for parent in self.draw.sample(self.classes, min(count, len(self.classes))):
            if parent.name not in child.ancestors:
                readable = self._readable(child.fields, "f2") if self._chance(0.3) else {}
                texts.append(self._reference(parent, names | readable))
                child.ancestors += [*parent.ancestors, parent.name]
                child.fields += [name for name in parent.fields if name not in child.fields]
                child.reads_name |= parent.reads_name
        return texts

    def _class(self):
        template, names = _Template(self.values.fresh("C"), reads_name=self._chance(0.2)), {}
        head = f"class {template.name}{self._parameters(template, names)}"
        names |= {"NAME": "string"} if template.reads_name else {}
        parents = self._parents(template, names, self.draw.choice([0, 1, 1, 2]))
        text = head + _after_colon(parents) + self._body(template, names, self.draw.randint(1, 4))
        self.classes.append(template)
        return text

    def _multiclass(self):
        template, names = _Template(self.values.fresh("M")), {}
        head = f"multiclass {template.name}{self._parameters(template, names)}"
        made = []
        parents = self.draw.sample(self.multiclasses, 1) if self.multiclasses and self._chance(0.25) else []
        # LLVM does not convert the arguments of a multiclass's parent.
        head += _after_colon([self._reference(parent, names, converts=False) for parent in parents])
        made += [parent.fields for parent in parents]
        template.ancestors = [template.name, *(name for parent in parents for name in parent.ancestors)]
        body = self._block(names | {"NAME": "string"}, "", made, 2)
        template.fields = _in_all(made)
        self.multiclasses.append(template)
        return f"{head} {body}"

    # Bodies

    def _readable(self, fields, before):
        return {name: self.types[name] for name in fields if name in self.types and name < before}

    def _body(self, owner, names, count):
        names = dict(names)
        items = [self._item(owner, names) for _ in range(count)]
        return " {\n" + "".join(f"  {item}\n" for item in items) + "}" if items else ";"

    def _item(self, owner, names):
        kind = self.draw.choices(["declare", "let", "defvar", "assert", "encode"], [10, 5, 1, 1, 3])[0]
        if kind == "defvar":
            return self._defvar(names)
        if kind == "assert":
            return self._assert(names | self._readable(owner.fields, "g"))
        if kind == "encode":
            return self._encoding(owner, names)
        if kind == "let" and owner.fields:
            return f"let {self._binding(owner.fields, names, owner.fields, '{}')};"
        name = self.draw.choice([*self.types])
        type, reach = self.types[name], names | self._readable(owner.fields, name)
        if name not in owner.fields:
            owner.fields.append(name)
        elif type == "int" and self._chance(0.3):
            type = "bits<4>"  # the first type stays
        value = self.draw.choice(["", " = ?"]) if self._chance(0.04) else f" = {self._value(type, reach)}"
        return f"{'field ' * self._chance(0.1)}{type} {name}{value};"

    def _binding(self, fields, names, readable, brackets):
        name = self.draw.choice(fields)
        type = self.types.get(name) or _OPERANDS.get(name, "bits<8>")
        names = names | self._readable(readable, name)
        if (width := width_of(type)) and self._chance(0.5):
            first, last = self.draw.randrange(width), self.draw.randrange(width)
            name, type = f"{name}{brackets[0]}{first}...{last}{brackets[1]}", f"bits<{abs(first - last) + 1}>"
        return f"{name} = {'?' if self._chance(0.03) else self._value(type, names)}"

    def _encoding(self, owner, names):
        if "Inst" not in owner.fields or self._chance(0.1):
            owner.fields += [name for name in ("Inst", *_OPERANDS) if name not in owner.fields]
            declarations = "".join(f"{type} {name}; " for name, type in _OPERANDS.items())
            return f"{declarations}field bits<8> Inst = {{{self._nibble(owner, names)}, ?, flag, rb{{1...0}}}};"
        low = self.draw.randrange(5)
        return f"let Inst{{{low + 3}...{low}}} = {self._nibble(owner, names, may_choose=True)};"

    def _nibble(self, owner, names, may_choose=False):
        names = names | self._readable(owner.fields, "g") if self._chance(0.3) else names
        if may_choose and self._chance(0.4):
            condition, other = self.values.of("condition", names, 1), self._nibble(owner, names)
            return self.draw.choice([f"!if({condition}, ra, {other})", f"!cond({condition} : {other}, true : rb)"])
        known = self.values.of("bit", names, 1)
        choices = ["ra", "rb", "ra{0...3}", "{ra{3...2}, rb{0}, flag}", f"{{{known}, ?, rb{{3-2}}}}"]
        return self.draw.choice([*choices, f"{{!if({known}, ra{{1}}, 0), rb{{2...0}}}}", "0b1001"])

    def _defvar(self, names):
        name, type = self.values.fresh("x"), self.draw.choice(TYPES)
        value = self.values.of(f"!{type}", names, self.depth)
        names[name] = type
        return f"defvar {name} = {value};"

    def _assert(self, names):
        holds = f"!or({self.values.of('bit', names, 1)}, {int(self._chance(0.95))})"
        return f"assert {holds}, {self.values.of('string', names, 1)};"

    # Statements. `suffix` keeps the names in a loop apart, and `made` gathers the fields of each record.

    def _top_level(self):
        if self._chance(0.15):
            return self._defvar(self.globals) + "\n" + self._top_level()
        if self._chance(0.1):
            name, block = self.values.fresh("set"), self._block(self.globals, "", [], 1)
            return f"defset list<Written> {name} = {block}\ndef {name}_ {{ list<Written> all = {name}; }}"
        if self._chance(0.3):
            return self._def(self.globals, "", [], is_top_level=True)
        return self._statement(dict(self.globals), "", [], 2)

    def _block(self, names, suffix, made, depth):
        names = dict(names)
        lines = [self._defvar(names)] if depth > 1 and self._chance(0.2) else []
        lines += [self._statement(names, suffix, made, depth) for _ in range(self.draw.choice([1, 1, 2]))]
        lines += [self._assert(names)] if self._chance(0.05) else []
        return "{\n" + "\n".join(lines) + "\n}"

    def _statement(self, names, suffix, made, depth):
        kind = self.draw.choices(["def", "defm", "let", "foreach", "if"], [3, 4, depth, depth, depth / 2])[0]
        if kind == "let":
            inner = []
            block = self._block(names, suffix, inner, depth - 1)
            made += inner
            fields = _in_all(inner)
            if not fields:
                return f"if true then {block}"
            bindings = [self._binding(fields, names, [], "<>") for _ in range(self.draw.choice([1, 1, 2]))]
            return f"let {', '.join(bindings)} in {block}"
        if kind == "foreach":
            return self._foreach(names, suffix, made, depth - 1)
        if kind == "if":
            then = self._block(names, suffix, made, depth - 1)
            otherwise = f" else {self._block(names, suffix, made, depth - 1)}" if self._chance(0.5) else ""
            return f"if {self.values.of('condition', names, 1)} then {then}{otherwise}"
        if kind == "defm" and self.multiclasses:
            return self._defm(names, suffix, made)
        return self._def(names, suffix, made)

    def _foreach(self, names, suffix, made, depth):
        variable, type = self.values.fresh("i"), self.draw.choice(["int", "int", "string", "Tag"])
        if self._chance(0.2):  # a variable with a field's name takes that field's place in the records
            variable = next((name for name, its in self.types.items() if its == type and name not in names), variable)
        choices = {
            "int": ["0...1", "{3, 1-0}", "[2]", f"!range(!and({self.values.of('int', names, 1)}, 3))"],
            "string": ['["a", "b"]', f"[{self.values.of('string', {}, 0)}]"],
            "Tag": ["[t0, t2]", "!instances<Rare>()"],
        }
        block = self._block(names | {variable: type}, f'{suffix} # "_" # {variable}', made, depth)
        return f"foreach {variable} = {self.draw.choice(choices[type])} in {block}"

    def _name(self, prefix, names, suffix):
        name = self.values.fresh(prefix)
        return f"{name} # NAME{suffix}" if "NAME" in names and self._chance(0.2) else name + suffix

    def _def(self, names, suffix, made, is_top_level=False):
        record = _Template(self._name("d", names, suffix))
        parents = self._parents(record, names, self.draw.choice([1, 1, 2]))
        made.append(list(record.fields))
        self.inherited += record.ancestors
        body = self._body(record, names, self.draw.choice([0, 0, 1, 2, 3]))
        if not record.reads_name and self._chance(0.1):
            record.name = ""
        elif is_top_level:
            self.defs.append(record)
        return f"def {record.name}{_after_colon([*parents, 'Written'])}{body}"

    def _defm(self, names, suffix, made):
        first, second = self.draw.choices(self.multiclasses, k=2)
        chosen = [first] if {*first.ancestors} & {*second.ancestors} else [first, second]
        extra = _Template("", ancestors=self.inherited)
        texts = [self._reference(multiclass, names) for multiclass in chosen]
        texts += self._parents(extra, names, self.draw.choice([0, 1, 2]))
        made += [[*multiclass.fields, *extra.fields] for multiclass in chosen]
        return f"defm {self._name('m', names, suffix)} : {', '.join(texts)};"


def _after_colon(parents):
    return " : " + ", ".join(parents) if parents else ""


def _in_all(lists):
    return [name for name in lists[0] if all(name in other for other in lists)] if lists else []
