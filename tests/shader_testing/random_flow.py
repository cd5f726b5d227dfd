"""Random functions with branches, loops and switches, and an interpreter that runs them one lane at a time.

A function assigns to a few variables, and `break` and `continue` may leave any enclosing construct. Each kind has one
thing more: a kernel exchanges values across barriers, one pixel shader kills, and another takes derivatives.
"""

import operator
import random
from dataclasses import dataclass, field

from .numbers import from_float, signed, to_float
from .world import LANES, World

KINDS = ("plain", "kernel", "killing", "sampling")
OUTPUT, LOCAL_SIZE, SLOTS = 0x7_0000_0000 - 64, 3 * LANES, 8
IMAGE, SAMPLER = [1, 2, 3, 4, 5, 6, 7, 8], [9, 10, 11, 12]
# `s` and `t` start the same in all lanes.
VARIABLES = {"a": "i32", "b": "i32", "s": "i32", "t": "i32", "wide": "i64", "flag": "i1", "real": "float"}
OPERATIONS = {name: getattr(operator, f"__{name}__") for name in ("add", "sub", "mul", "xor", "and", "or")}
TESTS = {"eq": operator.eq, "ne": operator.ne, "ult": operator.lt, "sgt": lambda a, b: signed(a) > signed(b)}


@dataclass(eq=False)
class Block:
    name: str
    arrivals: list = field(default_factory=list)  # each a block, and the variables' values at its end
    phis: dict = field(default_factory=dict)  # by name: the variable
    steps: list = field(default_factory=list)  # each a name, a text, a function and its operands
    end: tuple = ()  # a text, an operand, and the successor for each of its values, with None for the rest


class RandomFlow:
    def __init__(self, seed, kind, size=14):
        self.random, self.kind, self.budget, self.count = random.Random(seed), kind, size, 0
        self.blocks, self.exits = [], []  # where `break` and `continue` may go
        self.together = kind in ("kernel", "sampling")  # all lanes are here, and must stay together
        self.keeps_shared = self.together
        self.inputs = [self.random.getrandbits(self.random.choice([2, 32])) for _ in range(2)]
        self.block = self.place(self.new_block())
        if kind == "kernel":
            self.step("call i32 @llvm.amdgcn.workitem.id.x()", None, name="%id")
        mixed = self.binary("add", self.binary("mul", "%id", self.random.getrandbits(32) | 1), "%x")
        self.values = {"a": "%id", "b": mixed, "s": "%x", "t": "%y", "wide": 5, "flag": 0, "real": self.real("%y")}
        last = self.new_block()
        self.exits += [] if self.together else [last]
        while self.budget > 0 and self.block:
            self.statement()
        self.enter(last)
        for slot, variable in enumerate(VARIABLES):
            self.store(slot, variable)
        self.block.end = ("ret void", 0, {None: None})

    # The text.

    def new_block(self):
        self.count += 1
        return Block(f"b{self.count}")

    def place(self, block):
        self.blocks.append(block)
        return block

    def step(self, text, function, *operands, name=None):
        self.count += 1
        name = name or f"%v{self.count}"
        prefix = "" if text.startswith(("store", "call void", "fence")) else f"{name} = "
        self.block.steps.append((name, prefix + text, function, operands))
        return name

    def binary(self, op, a, b, bits=32):
        return self.step(f"{op} i{bits} {a}, {b}", lambda a, b: OPERATIONS[op](a, b) % 2**bits, a, b)

    def real(self, value):
        small = self.binary("and", value, 255)
        return self.step(f"uitofp i32 {small} to float", lambda x: from_float(float(x)), small)

    def leave(self, text, operand, targets):
        self.block.end = (text, operand, targets)
        for target in targets.values():
            target.arrivals.append((self.block, dict(self.values)))
        self.block = None

    def branch(self, condition, if_true, if_false):
        if self.random.random() < 0.3:
            condition, if_true, if_false = self.binary("xor", condition, 1, 1), if_false, if_true
        self.leave(
            f"br i1 {condition}, label %{if_true.name}, label %{if_false.name}", condition, {1: if_true, 0: if_false}
        )

    def jump(self, target):
        if self.block:
            self.leave(f"br label %{target.name}", 0, {None: target})

    def enter(self, block, changing=()):
        """Goes on in a block, if anything comes to it. Only the variables whose values differ get a phi."""
        self.jump(block)
        if block.arrivals:
            self.block, self.values = self.place(block), dict(block.arrivals[0][1])
            for variable in [*VARIABLES, *changing[len(VARIABLES) :]]:
                if variable in changing or len({values[variable] for _, values in block.arrivals}) > 1:
                    self.values[variable] = f"%{block.name}.{variable}"
                    block.phis[self.values[variable]] = variable

    def text(self):
        parameters = "ptr addrspace(1) inreg %out, i32 inreg %x, i32 inreg %y"
        if self.kind != "kernel":
            parameters += ", <8 x i32> inreg %image, <4 x i32> inreg %sampler, i32 %id"
        convention = {"plain": "cs", "kernel": "kernel"}.get(self.kind, "ps")
        lines = ['target triple = "amdgcn-amd-amdhsa"'] * (self.kind == "kernel")
        lines += [
            f"@shared = addrspace(3) global [{LOCAL_SIZE} x i32] poison",
            f"define amdgpu_{convention} void @f({parameters}) {{",
        ]
        for block in self.blocks:
            lines.append(f"{block.name}:")
            for name, variable in block.phis.items():
                pairs = ", ".join(f"[{values[variable]}, %{source.name}]" for source, values in block.arrivals)
                lines.append(f"{name} = phi {VARIABLES.get(variable, 'i32')} {pairs}")
            lines += [*(text for _, text, _, _ in block.steps), block.end[0]]
        return "\n".join([*lines, "}\n"])

    # The statements.

    def pick(self, shared):
        return self.values[self.random.choice("st" if shared else "aabbst")]

    def condition(self, shared):
        if not shared and self.random.random() < 0.2:
            return self.binary(self.random.choice(["and", "or", "xor"]), self.condition(False), self.values["flag"], 1)
        test, a = self.random.choice(list(TESTS)), self.binary("and", self.pick(shared), self.random.choice([1, 3, 6]))
        b = self.random.choice([0, 1, 2, self.binary("and", self.pick(shared), 3)])
        return self.step(f"icmp {test} i32 {a}, {b}", lambda a, b: int(TESTS[test](a, b)), a, b)

    def statement(self):
        choices = [self.assign] * 3 + [self.assign_other, self.effect, self.choose, self.choose, self.loop, self.switch]
        choices += [self.escape] * 2 * bool(self.exits) + [self.exchange] * 2 * self.together
        self.budget -= 1
        self.random.choice(choices if self.budget > 0 else choices[:5])()

    def statements(self):
        for _ in range(self.random.randrange(4)):
            if self.block:
                self.statement()

    def assign(self):
        variable = self.random.choice("ab" if self.keeps_shared and not self.together else "abst")
        other = self.random.choice([self.pick(variable in "st"), self.random.randrange(200)])
        roll = self.random.random()
        if roll < 0.15:  # Phis that exchange their values.
            partner = {"a": "b", "b": "a", "s": "t", "t": "s"}[variable]
            self.values |= {variable: self.values[partner], partner: self.values[variable]}
        else:
            op = self.random.choice(["add", "add", "sub", "mul", "xor"])
            self.values[variable] = other if roll < 0.3 else self.binary(op, self.pick(variable in "st"), other)

    def assign_other(self):
        values, source, roll = self.values, self.pick(False), self.random.randrange(5)
        if roll == 4:  # A pair of registers that is put together from a phi's, and may outlive its value.
            pair = self.step(f"zext i32 {source} to i64", lambda x: x, source)
            self.assign()
            values = self.values
            values["wide"] = self.step(f"shl i64 {pair}, 3", lambda x: x << 3, pair)
        elif roll == 0:
            wide = self.step(f"sext i32 {source} to i64", lambda x: signed(x) % 2**64, source)
            values["wide"] = self.binary(self.random.choice(["add", "sub"]), values["wide"], wide, 64)
        elif roll == 1:
            values["flag"] = self.condition(self.random.random() < 0.5)
        elif roll == 2:
            a, b = values["real"], self.real(source)
            values["real"] = self.step(f"fadd float {a}, {b}", lambda a, b: from_float(to_float(a) + to_float(b)), a, b)
        else:
            operands = values["flag"], source, values["b"]
            text = "select i1 {}, i32 {}, i32 {}".format(*operands)
            values["b"] = self.step(text, lambda test, a, b: a if test else b, *operands)

    def address(self, slot):
        text = f"getelementptr [{SLOTS} x i64], ptr addrspace(1) %out, i32 %id, i32 {slot}"
        return self.step(text, lambda id: OUTPUT + 8 * (SLOTS * id + slot), "%id")

    def store(self, slot, variable):
        type, value, address = VARIABLES[variable], self.values[variable], self.address(slot)
        size = {"i1": 1, "i64": 8}.get(type, 4)
        self.step(f"store {type} {value}, ptr addrspace(1) {address}", "store", "global", address, size, value)

    def effect(self):
        roll = self.random.random()
        if self.kind == "killing" and roll < 0.4:
            stays = self.binary("or", self.condition(roll < 0.1), self.condition(roll < 0.1), 1)
            self.step(f"call void @llvm.amdgcn.kill(i1 {stays})", "kill", stays)
        elif roll < 0.7 and self.kind != "sampling":  # A helper pixel would not see its own stores.
            address = self.address(SLOTS - 1)
            self.values["b"] = self.step(f"load i32, ptr addrspace(1) {address}", "load", "global", address)
        else:
            self.store(SLOTS - 1, self.random.choice("abst"))

    def exchange(self):
        if self.kind == "sampling":
            arguments = f"i32 1, float {(u := self.real(self.values['a']))}, <8 x i32> %image, <4 x i32> %sampler"
            self.values["b"] = self.step(
                f"call i32 @llvm.amdgcn.image.sample.1d({arguments}, i1 0, i32 0, i32 0)", "sample", u
            )
            return
        distance = self.binary("add", "%id", self.random.randrange(LOCAL_SIZE))
        other = self.step(f"urem i32 {distance}, {LOCAL_SIZE}", lambda n: n % LOCAL_SIZE, distance)
        mine, theirs = (
            self.step(f"getelementptr i32, ptr addrspace(3) @shared, i32 {n}", lambda n: 4 * n, n)
            for n in ("%id", other)
        )
        self.step(f"store i32 {self.values['a']}, ptr addrspace(3) {mine}", "store", "local", mine, 4, self.values["a"])
        self.barrier()
        self.values["b"] = self.step(f"load i32, ptr addrspace(3) {theirs}", "load", "local", theirs)
        self.barrier()

    def barrier(self):
        self.step('fence syncscope("workgroup") release', None)
        self.step("call void @llvm.amdgcn.s.barrier()", "barrier")
        self.step('fence syncscope("workgroup") acquire', None)

    def construct(self, build):
        """Lanes that must stay together may part only within a construct that they all leave at its end."""
        shared, before, after = self.random.random() < 0.4, (self.together, self.exits), self.new_block()
        self.together, self.exits = (
            self.together and shared,
            [*(self.exits if shared or not self.together else []), after],
        )
        build(shared, after)
        self.together, self.exits = before
        self.enter(after)

    def arms(self, blocks, after, fall_through):
        for block in blocks:
            self.enter(block)
            self.statements()
            if self.random.random() >= fall_through:
                self.jump(after)

    def choose(self):
        def build(shared, after):
            arms = [self.new_block() for _ in range(self.random.choice([1, 2]))]
            self.branch(self.condition(shared), *[*arms, after][:2])
            self.arms(arms, after, 0.1)

        self.construct(build)

    def switch(self):
        def build(shared, after):
            arms, value = [self.new_block() for _ in range(3)], self.binary("and", self.pick(shared), 7)
            targets = {case: self.random.choice([*arms, after]) for case in [None, *self.random.sample(range(5), 4)]}
            cases = " ".join(f"i32 {case}, label %{block.name}" for case, block in targets.items() if case is not None)
            self.leave(f"switch i32 {value}, label %{targets[None].name} [{cases}]", value, targets)
            self.arms(arms, after, 0.3)

        self.construct(build)

    def loop(self):
        counters = []

        def build(shared, after):
            header, body, limit = self.new_block(), self.new_block(), self.binary("and", self.pick(shared), 3)
            turns, tests_first = f"turns{self.count}", self.random.random() < 0.5
            self.values[turns] = 0
            self.enter(header, changing=[*VARIABLES, turns])
            counters.append(done := self.values[turns])
            self.values[turns] = self.binary("add", done, 1)
            again = self.step(f"icmp ult i32 {done}, {limit}", lambda a, b: int(a < b), done, limit)
            if tests_first:
                self.branch(again, body, after)
                self.exits = [*self.exits, header]
                self.enter(body)
            if self.together and self.random.random() < 0.5:
                self.exchange()
            self.statements()
            self.statements()
            if self.block and not tests_first:
                self.branch(again, header, after)
            self.jump(header)

        self.construct(build)
        if self.block and self.random.random() < 0.5:  # It is uniform in the loop, and may not be here.
            self.values["a"] = self.binary("add", self.values["a"], counters[0])

    def escape(self):
        rest = self.new_block()
        self.branch(self.condition(self.together or self.random.random() < 0.3), self.random.choice(self.exits), rest)
        self.enter(rest)

    # The meaning.

    def expected(self, live):
        """What is written to memory, and which lanes are not killed. `live` says which may write."""
        world, survivors = World(), set()
        runs = {id: self.run(id, world, is_live, survivors) for id, is_live in enumerate(live)}
        offered = {}
        while runs:
            answers = {id: offered.get(id ^ 1) for id in runs}
            for id in list(runs):
                try:
                    offered[id] = runs[id].send(answers[id])
                except StopIteration:
                    del runs[id]
        return world.written, survivors

    def run(self, id, world, is_live, survivors):
        """Yields where all lanes meet, and is sent what its neighbour yielded."""
        known, block, previous = {"%id": id, "%x": self.inputs[0], "%y": self.inputs[1]}, self.blocks[0], None
        while block:
            arrived = dict(block.arrivals).get(previous)
            known |= {name: known.get(arrived[variable], arrived[variable]) for name, variable in block.phis.items()}
            for name, _, function, operands in block.steps:
                values = [known.get(operand, operand) for operand in operands]
                if function == "kill" and not values[0]:
                    return
                if function == "store" and is_live:
                    world.write(*values)
                elif function == "load":
                    known[name] = world.read(*values, 4)
                elif function == "barrier":
                    yield
                elif function == "sample":
                    known[name] = world.texel("sample", IMAGE + SAMPLER, values, [(yield values[0])], 0, 32)
                elif callable(function):
                    known[name] = function(*values)
            _, operand, targets = block.end
            previous, block = block, targets.get(known.get(operand, operand), targets.get(None))
        survivors.update([id] * is_live)
