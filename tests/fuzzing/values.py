"""Random values of a given type. A type is its own text, and a rule is a template with `«type»` for each operand."""

import re

BASICS = """\
class Tag<int n, string s> { int num = n; string text = s; bits<4> nibble = n; list<int> row = [n, 2]; }
class Rare : Tag<3, "rare">;
def t0 : Tag<0, "">;
def t1 : Tag<9, "ab">;
def t2 : Rare;
def t10 : Rare { let text = "b_a"; }
"""
NUMBERS = ["int", "int", "bit", "bits<1>", "bits<2>", "bits<4>"]
TYPES = [*NUMBERS, "int", "bits<8>", "string", "string", "dag", "Tag", "list<int>", "list<string>", "list<Tag>"]
TYPES += ["list<bit>", "list<bits<2>>", "list<list<int>>", "list<dag>"]
_OPERAND = re.compile(r"«(.*?)»")

_LITERALS = {
    "int": [*"0112357", "-1", "-6", "12", "0x40", "0x7fffffffffffffff", "-9223372036854775807"],
    "small": [*"0123"],
    "bit": ["0", "1", "true", "false"],
    "string": ['""', '"a"', '"b"', '"ab"', '"A_b"', '"t1"', '"aba"', "[{c}]", '"x" "y"', r'"q\"\n"'],
    "Tag": ["t0", "t1", "t2", "t10"],
    "dag": ["(t0)", "(t0 1:$x)", '(t0 t1, "s":$y, $z)', "(t0 (t1 t2:$x), ?)", "(t0:$top 0b10)"],
    "regex": ['"a"', '"^a.*b$"', '"[[:upper:]]|_"', '"(ab)+"', '"^$"', '"t[0-9]{2}"', '"[^a-b]"'],
}

# In a rule, T is the type wanted and E its element. U and N are any type and a numeric one, the same all through.
# `«v:U»` names a new variable, which `«+T»` may read. `«!T»` must not take its type from where it stands,
# and `«=T»` is a constant.
_ANY_TYPE = [
    "!if(«condition», «T», «T»)",
    "!if(«condition», «T», «T»)",
    "!cond(«condition» : «!T», «condition» : «!T», true : «!T»)",  # LLVM can convert only a constant result
    "!head(!listconcat([«!T»]<T>, «!list<T>»))",
    "!foldl(«!T», «!list<U>», «v:T», «v:U», «+!T»)",
]
_RULES = {
    "int": [
        *(f"!{op}(«number», «number»)" for op in ("add", "sub", "mul", "and", "or", "xor")),
        *(f"!{op}(«int», !and(«int», 63))" for op in ("shl", "sra", "srl")),
        *(f"!{op}(«!{of}»)" for op in ("size", "empty") for of in ("string", "dag", "list<U>")),
        "!add(«int», «int», «number»)",
        "!div(«int», !or(«int», 1))",
        "!logtwo(!or(!and(«int», 255), 1))",
        "!not(«number»)",
        "!find(«string», «string»)",
        '!find("a" # «pasted», «string», !and(«int», 1))',
        "!cast<int>(«N»)",
        "«!Tag».num",
        "«!Tag».row[!and(«int», 1)]",
        "!getdagarg<int>(!con((t0 «!int»:$k), «dag»), 0)",
        '!getdagarg<int>((t0 «!U», «!int»:$k), "k")',
        "!initialized(«!U»)",
        "!if(«condition», «N», «int»)",
        "!cond(«condition» : «=N», true : «=int»)",
    ],
    "bit": [
        *(f"!{op}(«{of}», «{of}»)" for op in ("eq", "ne", "lt", "le", "gt", "ge") for of in ("N", "string")),
        "!eq(«!Tag», «!Tag»)",
        "!ne(«N», «int»)",
        "!not(«bit»)",
        "!and(«bit», «bit»)",
        "!or(«bit», «bit»)",
        "!isa<Rare>(«!Tag»)",
        "!isa<N>(«!U»)",
        '!exists<Rare>("t" # «small»)',
        "!exists<Tag>(«string»)",
        "!match(«string», «regex»)",
        "«!bits<4>»{2}",
        "!cast<bit>(«bits<1>»)",
    ],
    "string": [
        "!strconcat(«string», «string»)",
        '!strconcat(«string», "-", «string»)',
        "«string» # «pasted»",
        "«string» # word # «pasted»",
        *(f"!cast<string>(«!{of}»)" for of in ("int", "N", "Tag", "string")),
        *(f"!interleave(«!list<{of}>», «string»)" for of in ("string", "N")),
        *(f"!repr(«!{of}»)" for of in ("U", "Tag")),
        "!tolower(«string»)",
        "!toupper(«string»)",
        '!subst("a", «string», «string»)',
        '!substr("ab" # «pasted», !and(«int», 1), «small»)',
        "!substr(«string», 0)",
        "«!Tag».text",
        "!getdagname(!con((t0 1:$k), «dag»), 0)",
        "!getdagopname(!setdagopname(«dag», «string»))",
    ],
    "dag": [
        "(t0 «!U»:$x, «!dag»)",
        "(t0 «!Tag», «!U», $y)",
        "!con(«dag», «dag»)",
        "!con(«dag», (? «!U»), «dag»)",
        "!dag(t0, [«!U», «!U»], [«string», ?])",
        "!dag(t0, ?, «!list<string>»)",
        "!dag(t0, «!list<U>», ?)",
        "!setdagop((t1 «!dag»), t0)",
        "!setdagopname(«dag», «string»)",
        "!setdagarg(!con((t0 1:$k), «dag»), 0, «!U»)",
        '!setdagname(!con(«dag», (t0 1:$k)), "k", "n")',  # LLVM drops a name that is not yet known
        "!foreach(leaf«fresh», «dag», 7)",
    ],
    "Tag": [
        '!cast<Tag>("t" # !and(«int», 1))',
        "!cast<Tag>(«!Tag»)",
        "!getdagop<Tag>(«dag»)",
        "!subst(t1, «Tag», «!Tag»)",
        "!cast<Tag>(!getdagarg<Tag>((t0 «!Tag»), 0))",
    ],
    "list": [
        "[«E»]",
        "[«E», «E», «E»]",
        "!listconcat(«T», «T»)",
        "!listconcat(«T», [«E»], «T»)",
        "«!T» # «!T»",
        "!listsplat(«!E», !and(«int», 3))",
        "!listremove(«=T», «=T»)",  # LLVM folds it too early if an element is not yet known
        "!tail(!listconcat([«!E»]<E>, «!T»))",
        "!listflatten([«!T», «!T»])",
        "!foreach(«v:U», «!list<U>», «+E»)",
        "!filter(«v:E», «!T», «+condition»)",
        "!listconcat([«!E», «!E»]<E>, «!T»)[1, 0...1]",
        "!listconcat([«!E», «!E»]<E>, «!T»)[!and(«int», 1),]",
    ],
    "list<int>": ["!range(!and(«int», 3))", "!range(«!list<U>»)", "!range(«small», !and(«int», 7), 2)", "«!Tag».row"],
    "list<Tag>": ["!instances<Tag>()", "!instances<Rare>(«regex»)"],
}


def element_of(type):
    return type[5:-1] if type.startswith("list<") else None


def width_of(type):
    return int(type[5:-1]) if type.startswith("bits<") else None


class Values:
    """`names` maps each name in reach to its type. `others(type)` may give a value that the caller knows of."""

    def __init__(self, draw, others):
        self._draw = draw
        self._others = others
        self._count = 0

    def fresh(self, prefix):
        self._count += 1
        return f"{prefix}{self._count}"

    def of(self, type, names, depth):
        draw = self._draw
        if type in ("condition", "number"):
            type = draw.choice(NUMBERS + ["bit"] * 3 * (type == "condition"))
        if type == "pasted":
            return self.of(draw.choice(["string", "int", "bits<2>", "Tag"]), names, 0)
        if type.startswith("!"):
            return self._exact(type[1:], names, depth)
        if depth <= 0 or draw.random() < 0.3 or type in ("small", "regex"):
            return self._name(type, names) or self._literal(type, names)
        return (draw.random() < 0.15 and self._others(type, names, depth - 1)) or self._operation(type, names, depth)

    def _name(self, type, names):
        found = [name for name, its_type in names.items() if its_type == type]
        return self._draw.choice(found) if found and self._draw.random() < 0.8 else None

    def _exact(self, type, names, depth):
        if name := self._name(type, names):
            return name
        value = self.of(type, names, depth)
        if type in ("string", "dag", "Tag"):
            return f"!cast<{type}>({value})" if " # " in value else value
        return f"!cast<{type}>({value})"

    def _literal(self, type, names):
        draw = self._draw
        if element := element_of(type):
            items = [self.of(element, names, 0) for _ in range(draw.choice([0, 1, 2, 2, 3]))]
            return f"[{', '.join(items)}]<{element}>"
        if width := width_of(type):
            return f"0b{draw.getrandbits(width):0{width}b}"
        return draw.choice(_LITERALS[type])

    def _bits_rules(self, width):
        """A space goes before a brace, as `[{` would open a code block."""
        low = self._draw.randrange(9 - width)
        high, cut = low + width - 1, self._draw.randrange(width)
        rules = [f"«!bits<8>»{{{high}...{low}}}", f"«!bits<8>»{{{low}-{high}}}", f"0xa5{{{high}...{low}}}"]
        rules += [f"!cast<T>(!and(«int», {2**width - 1}))", " {" + ", ".join(["«bit»"] * width) + "}"]
        rules += [f" {{«!bits<{cut}>»{{{cut - 1}...0}}, «!bits<{width - cut}>»{{0...{width - cut - 1}}}}}"] * bool(cut)
        return rules + ["«!Tag».nibble"] * (width == 4)

    def _operation(self, type, names, depth):
        element, width = element_of(type), width_of(type)
        rules = self._bits_rules(width) if width else _RULES.get(type, []) + _RULES["list"] * bool(element)
        rule = self._draw.choice(_ANY_TYPE if self._draw.random() < 0.3 else rules)
        types = {"T": type, "E": element, "U": self._draw.choice(TYPES), "N": self._draw.choice(NUMBERS)}
        bound = dict(names)

        def operand(match):
            wanted = match[1]
            if wanted == "fresh":
                return self.fresh("")
            if wanted.startswith("="):
                return self._literal(wanted[1:], {})
            if wanted.startswith("v:"):
                bound[name := self.fresh("v")] = wanted[2:]
                return name
            return self.of(wanted.lstrip("+"), bound if wanted[0] == "+" else names, depth - 1)

        return _OPERAND.sub(operand, re.sub(r"\b[TEUN]\b", lambda letter: types[letter[0]], rule))
