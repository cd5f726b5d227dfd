"""Runs GCN and RDNA assembly on one quad, as AMD's instruction set manuals describe it. It uses none of tdgen.

Registers start as noise, and touching one that a load has yet to fill is an error.
"""

import re

from .alu import ALU, CARRYING, SETS_NO_CONDITION, compare
from .numbers import from_float, signed
from .world import LANES, scramble

WORD = re.compile(r"\[[^\]]*\]|\S*?\[[^\]]*\]|[^\s,]+")
REGISTER = re.compile(r"([vs])(?:(\d+)|\[(\d+):(\d+)\])$")
MODIFIERS = {"glc", "slc", "dlc", "offen", "idxen", "addr64", "unorm", "da", "tfe", "lwe", "d16", "a16"}


WITHOUT_EFFECT = re.compile(r"s_nop|s_waitcnt_(depctr|vscnt)|buffer_(gl[01]_inv|wbinvl1)")
MOST_STEPS = 200_000
DATA_BYTES = {"8": 1, "16": 2, "32": 4, "64": 8, "96": 12, "128": 16, "byte": 1, "short": 2}
DATA_BYTES |= {"dword": 4, **{f"dwordx{n}": 4 * n for n in (2, 3, 4, 8, 16)}}


def registers(operand):
    if operand.startswith("["):
        return [name for part in operand[1:-1].split(",") for name in registers(part.strip())]
    match = REGISTER.match(operand)
    if match and match[3]:
        return [f"{match[1]}{n}" for n in range(int(match[3]), int(match[4]) + 1)]
    name = operand.removesuffix("_lo")
    return [name] if match or name in ("m0", "null", "exec", "vcc") else []


class Wave:
    def __init__(self, gpu, world, scalars, vectors, live):
        self.gpu, self.world = gpu, world
        self.values = {"exec": [live] * LANES}
        self.values |= {f"s{n}": [value] * LANES for n, value in enumerate(scalars)}
        self.values |= {f"v{n}": list(lanes) for n, lanes in enumerate(vectors)}
        self.condition, self.exports = None, []
        self.in_flight = {"vmcnt": [], "lgkmcnt": []}  # for each access, whether it is in order, and what it writes

    @property
    def active(self):
        assert self.values["exec"][0] < 1 << LANES, "a lane that does not exist is active"
        return [lane for lane in range(LANES) if self.values["exec"][0] >> lane & 1]

    def register(self, name):
        assert not any(name in names for queue in self.in_flight.values() for _, names in queue), f"no wait for {name}"
        return self.values.setdefault(
            name, [scramble(name, lane * (name[0] == "v" and name != "vcc")) for lane in range(LANES)]
        )

    def dwords(self, operand, lane):
        return [self.register(name)[lane] for name in registers(operand)]

    def read(self, operand, lane=0, bits=32):
        if registers(operand):
            return sum(dword << 32 * n for n, dword in enumerate(self.dwords(operand, lane)))
        return (
            0 if operand == "off" else from_float(float(operand), bits) if "." in operand else int(operand, 0) % 2**bits
        )

    def write(self, operand, value, lane=None):
        for n, name in enumerate(registers(operand)):
            for each in range(LANES) if lane is None else [lane]:
                self.register(name)[each] = value >> 32 * n & 0xFFFFFFFF

    def run(self, assembly):
        assert not list(self.until_barriers(assembly))
        return self

    def until_barriers(self, assembly):
        """Yields at each."""
        code = assembly.partition("\n.Lend")[0].splitlines()
        lines = [words for line in code if not line.startswith("\t.") and (words := WORD.findall(line.split(";")[0]))]
        labels = {words[0][:-1]: number for number, words in enumerate(lines) if words[0].endswith(":")}
        position = 0
        for _ in range(MOST_STEPS):
            if position == len(lines) or lines[position] == ["s_endpgm"]:
                return
            (mnemonic, *words), position = lines[position], position + 1
            if "branch" in mnemonic:
                position = labels[words[0]] if self.is_taken(mnemonic.split("_")[-1]) else position
            elif mnemonic == "s_barrier":
                assert not self.in_flight["lgkmcnt"], "local memory is in use at a barrier"
                yield True
            elif not mnemonic.endswith(":"):
                self.step(re.sub("_e(32|64)$", "", mnemonic), words)
        raise AssertionError("it does not end")

    def is_taken(self, test):
        if test.startswith("scc"):
            return {False: "scc0", True: "scc1"}[self.condition] == test
        return test == "branch" or bool(self.active) == {"execz": False, "execnz": True}[test]

    def step(self, mnemonic, words):
        modifiers = dict(word.partition(":")[::2] for word in words if word in MODIFIERS or re.match(r"\w+:", word))
        operands = [word for word in words if word.partition(":")[0] not in modifiers]
        if WITHOUT_EFFECT.fullmatch(mnemonic):
            return
        if mnemonic == "s_waitcnt":
            self.wait(dict(re.findall(r"(vmcnt|lgkmcnt)\((\d+)\)", " ".join(words))))
        elif mnemonic == "exp":
            sources = operands[1:5]
            self.exports.append((words[0], {n: [self.read(each, n) for each in sources] for n in self.active}))
        elif mnemonic.startswith("image_"):
            self.image(mnemonic.removeprefix("image_"), operands, modifiers)
        elif mnemonic.startswith(("ds_read2", "ds_write2")):
            self.pair(mnemonic, operands, modifiers)
        elif re.match("ds_|.*(load|store)_", mnemonic):
            self.memory(mnemonic, operands, modifiers)
        else:
            (self.scalar if mnemonic.startswith("s_") else self.vector)(mnemonic[2:], *operands)

    def wait(self, counts):
        for counter, left in counts.items():
            queue = self.in_flight[counter]
            if left == "0" or all(in_order for in_order, _ in queue):
                del queue[: max(0, len(queue) - int(left))]

    def scalar(self, name, *operands):
        assert not any(re.match(r"v[\d\[]", operand) for operand in operands)
        bits = 64 if name.endswith("64") else 32
        if name.startswith("cmp_"):
            self.condition = compare(name, *(self.read(operand, 0, bits) for operand in operands))
            return
        result, values = operands[0], [self.read(source, 0, bits) for source in operands[1:]]
        if name.startswith("and_saveexec"):
            self.write(result, self.read("exec"))
            result, value = "exec", self.read("exec") & values[0]
        elif name.startswith("cselect"):
            value = values[{True: 0, False: 1}[self.condition]]
        elif name in CARRYING:
            value = CARRYING[name](*values, *[self.condition] * (name[3] in "bc"))
        else:
            value = (0xF if values[0] & 0xF else 0) if name.startswith("wqm") else ALU[name](*values)
        self.write(result, value)
        if name in CARRYING:
            self.condition = not 0 <= value < 2**32
        elif not SETS_NO_CONDITION.match(name):  # What the others leave there is of no use.
            self.condition = value % 2**bits != 0 if name.startswith("and_b") else None

    def vector(self, name, result, *sources):
        bits = 64 if name.endswith("64") else 32
        carries = bool(re.match("(add|sub)(c|b|_co|_co_ci)?_", name)) and len(sources) > 2
        inputs = {lane: [self.read(source, lane, bits) for source in sources[carries:]] for lane in self.active}
        if name == "readfirstlane_b32":
            self.write(result, self.read(sources[0], min(self.active, default=0)))
        elif name.startswith("cmp_"):
            self.write(result, sum(compare(name, *values) << lane for lane, values in inputs.items()))
        elif name == "mad_u64_u32":
            for lane in self.active:
                a, b, c = (
                    self.read(source, lane, size) for source, size in zip(sources[1:], (32, 32, 64), strict=True)
                )
                self.write(result, a * b + c, lane)
            self.write(sources[0], scramble(name))  # The carry is of no use.
        elif carries:
            compute = CARRYING["addc_u32" if name.startswith("add") else "subb_u32"]
            sums = {lane: compute(a, b, sum(mask) >> lane & 1) for lane, (a, b, *mask) in inputs.items()}
            self.write(sources[0], sum((not 0 <= value < 2**32) << lane for lane, value in sums.items()))
            for lane, value in sums.items():
                self.write(result, value, lane)
        else:
            for lane, values in inputs.items():
                self.write(result, values[values[2] >> lane & 1] if name == "cndmask_b32" else ALU[name](*values), lane)

    def address(self, family, operands, modifiers, lane):
        """The memory and the address of an access, from its operands other than the data."""
        values, offset = [self.read(operand, lane) for operand in operands], int(modifiers.get("offset", "0"), 0)
        if family == "ds":
            assert self.gpu.startswith(("gfx9", "gfx10")) or self.read("m0") == 0xFFFFFFFF
            return "local", (values[0] + offset) % 2**32
        if family in ("flat", "global"):
            return "global", sum(values) + offset
        if family in ("s", "s_buffer"):
            scale = 4 if self.gpu == "tahiti" and not registers(operands[1]) else 1
            return "global", values[0] % 2**48 + scale * values[1] + offset
        return "global", values[1] % 2**48 + values[0] + values[2] + offset

    def pair(self, mnemonic, operands, modifiers):
        """ds_read2 and ds_write2."""
        size = DATA_BYTES[mnemonic[-2:]]
        reads = "read" in mnemonic
        for lane in self.active:
            space, base = self.address("ds", [operands[reads]], {}, lane)
            places = [(space, base + size * int(modifiers.get(f"offset{n}", 0)), size) for n in (0, 1)]
            if reads:
                self.write(operands[0], self.world.read(*places[0]) | self.world.read(*places[1]) << 8 * size, lane)
            else:
                for place, data in zip(places, operands[1:], strict=True):
                    self.world.write(*place, self.read(data, lane))
        self.in_flight["lgkmcnt"].append((True, registers(operands[0]) * reads))

    def memory(self, mnemonic, operands, modifiers):
        family, action, type = re.fullmatch(r"(ds|s_buffer|s|buffer|flat|global)_([a-z_]+)_(\w+)", mnemonic).groups()
        size = DATA_BYTES.get(type) or DATA_BYTES[type[1:]]
        loads = action in ("load", "read") or action.endswith("rtn")
        result = operands.pop(0) if loads else "off"
        data = None if action in ("load", "read") else operands.pop(0 if family == "buffer" else 1)
        assert self.active or not family.startswith("s"), "a scalar load where no lane has come"
        results = {}
        for lane in [None] if family.startswith("s") else self.active:
            place = self.address(family, operands, modifiers, lane or 0)
            old = self.world.read(*place, size)
            results[lane] = signed(old, 8 * size) if type[0] in "is" and type != "short" else old
            if action in ("store", "write"):
                self.world.write(*place, size, self.read(data, lane))
            elif data:
                self.world.write(*place, size, ALU[f"{action.removesuffix('_rtn')}_{type}"](old, self.read(data, lane)))
        for lane, value in results.items():
            self.write(result, value, lane)
        if family in ("ds", "s", "s_buffer"):
            self.in_flight["lgkmcnt"].append((family == "ds", registers(result)))
        elif loads or not self.gpu.startswith("gfx10"):
            self.in_flight["vmcnt"].append((True, registers(result)))

    def image_address(self, operation, operand, dimensions, modifiers, lane):
        dwords = iter(self.dwords(operand, lane))

        def take(count, in_halves):
            if not in_halves:
                return [next(dwords) for _ in range(count)]
            return [half for _ in range(-(-count // 2)) for half in divmod(next(dwords), 0x10000)[::-1]][:count]

        a16, forms = "a16" in modifiers, operation.split("_")
        g16 = "g16" in forms or (a16 and self.gpu == "gfx900")
        address = take("b" in forms, a16) + take("c" in forms, False)
        for _ in range(2 * ("d" in forms)):
            address += take(dimensions, g16)
        return address + take(dimensions + ("l" in forms or "mip" in forms), a16)

    def image(self, operation, operands, modifiers):
        result, address_registers, *descriptors = operands
        descriptor = [dword for operand in descriptors for dword in self.dwords(operand, 0)]
        assert all(operand.startswith("s") for operand in descriptors)
        addresses = [
            self.image_address(operation, address_registers, descriptor[0], modifiers, n) for n in range(LANES)
        ]
        channels = [channel for channel in range(4) if int(modifiers["dmask"], 0) >> channel & 1]
        bits = 16 if "d16" in modifiers else 32
        step = 32 if self.gpu == "tonga" else bits
        data, flag = registers(result), -(-len(channels) * step // 32)
        for lane in self.active:
            if "tfe" in modifiers and not self.world.is_resident(addresses[lane]):
                self.write(data[flag], 1, lane)
                continue
            neighbour = addresses[lane ^ 1] if operation in ("sample", "sample_b", "sample_c") else []
            name = operation.removesuffix("_g16")
            texels = [self.world.texel(name, descriptor, addresses[lane], neighbour, n, bits) for n in channels]
            packed = sum(texel << step * n for n, texel in enumerate(texels))
            for n in range(flag):
                self.write(data[n], packed >> 32 * n, lane)
        self.in_flight["vmcnt"].append((True, data))
