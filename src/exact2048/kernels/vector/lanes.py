"""A small language for writing LLVM vector code with Python's operators."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, reduce
from typing import Any, TypeVar, Union

from llvmlite import ir

Operand = Union["Value", int]
Main = TypeVar("Main")
Other = TypeVar("Other")
_INDEX = ir.IntType(64)


def _type(bits: int, lanes: int | None) -> Any:
    return ir.IntType(bits) if lanes is None else ir.VectorType(ir.IntType(bits), lanes)


@cache
def _vector(bits: int, numbers: tuple[int, ...]) -> Any:
    """Constants are shared, because llvmlite makes and prints an object for each lane, which slows compiling."""
    return ir.Constant(_type(bits, len(numbers)), list(numbers))


def declared(builder: Any, name: str, result: Any, arguments: Sequence[Any]) -> Any:
    """A function from outside that takes such arguments."""
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.module.globals.get(name) or ir.Function(builder.module, kind, name)


def _on_stack(builder: Any, kind: Any) -> Any:
    """Reserved in the first block, so that a loop does not reserve it again."""
    with builder.goto_entry_block():
        return builder.alloca(kind)


def _arithmetic(name: str) -> Callable[["Value", Operand], "Value"]:
    return lambda a, b: Value(a.builder, getattr(a.builder, name)(a.ir, a.like(b).ir))


def _comparison(sign: str) -> Callable[["Value", Operand], "Value"]:
    return lambda a, b: Value(a.builder, a.builder.icmp_unsigned(sign, a.ir, a.like(b).ir))


class Value:
    """An unsigned integer, or a vector with one for each game. Arithmetic wraps. One bit wide, it is a mask."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.ir = builder, value
        vector = isinstance(value.type, ir.VectorType)
        self.lanes: int | None = value.type.count if vector else None
        self.bits: int = (value.type.element if vector else value.type).width

    __add__, __sub__, __mul__ = _arithmetic("add"), _arithmetic("sub"), _arithmetic("mul")
    __and__, __or__, __xor__ = _arithmetic("and_"), _arithmetic("or_"), _arithmetic("xor")
    __lshift__, __rshift__ = _arithmetic("shl"), _arithmetic("lshr")
    __lt__, __le__, __gt__, __ge__ = _comparison("<"), _comparison("<="), _comparison(">"), _comparison(">=")

    def __eq__(self, other: Operand) -> "Value":  # type: ignore[override]
        return _comparison("==")(self, other)

    def __ne__(self, other: Operand) -> "Value":  # type: ignore[override]
        return _comparison("!=")(self, other)

    def __invert__(self) -> "Value":
        return self ^ ((1 << self.bits) - 1)

    def __mod__(self, power_of_two: int) -> "Value":
        return self & (power_of_two - 1)

    def __bool__(self) -> bool:
        raise TypeError("A Value is not known while compiling: use where() or Code.when().")

    def signed_below(self, other: Operand) -> "Value":
        """As `<`, with the top bit read as a sign."""
        return Value(self.builder, self.builder.icmp_signed("<", self.ir, self.like(other).ir))

    def plus_one_where(self, mask: "Value") -> "Value":
        """AVX-512 adds under a mask in one instruction, but LLVM chooses two if it can see that the number is 1."""
        return where(mask, self + _hidden(self.builder, 1), self) if self.lanes == 64 else self + mask.to(self.bits)

    def like(self, other: Operand) -> "Value":
        """`other` in this value's type. A scalar goes into every lane."""
        if not isinstance(other, Value):
            other = Value(self.builder, ir.Constant(ir.IntType(self.bits), int(other)))
        return other if other.lanes == self.lanes else other.to(self.bits).spread(self.lanes)

    def spread(self, lanes: int | None) -> "Value":
        if isinstance(self.ir, ir.Constant):
            return Value(self.builder, _vector(self.bits, (self.ir.constant,) * (lanes or 1)))
        one = self.builder.insert_element(ir.Constant(_type(self.bits, 1), None), self.ir, _INDEX(0))
        return Value(self.builder, one).shuffle([0] * (lanes or 1))

    def to(self, bits: int) -> "Value":
        """Widened with zeros, or cut to its low bits."""
        if bits == self.bits:
            return self
        convert = self.builder.zext if bits > self.bits else self.builder.trunc
        return Value(self.builder, convert(self.ir, _type(bits, self.lanes)))

    def reinterpret(self, bits: int, lanes: int | None) -> "Value":
        """The same bits, cut up differently."""
        return Value(self.builder, self.builder.bitcast(self.ir, _type(bits, lanes)))

    def as_float(self) -> "Value":
        """The bits of the float64 that equals a 64-bit vector's numbers, each below 2**52."""
        # Adding 2**52 as bits and taking it away as a float needs no conversion, which only AVX-512 has.
        floats, shift = ir.VectorType(ir.DoubleType(), self.lanes), self.like(0x433 << 52)
        both = (self.builder.bitcast(value.ir, floats) for value in (self | shift, shift))
        return Value(self.builder, self.builder.bitcast(self.builder.fsub(*both), self.ir.type))

    def shuffle(self, picks: Sequence[int], other: "Value | None" = None) -> "Value":
        """The lanes named by `picks`; those of `other` are numbered after this value's."""
        order = _vector(32, tuple(picks))
        return Value(self.builder, self.builder.shuffle_vector(self.ir, (self if other is None else other).ir, order))

    def bitset(self) -> "Value":
        """A mask as one 64-bit integer."""
        return self.reinterpret(self.lanes or 1, None).to(64)

    def population(self) -> "Value":
        """How many lanes of a mask are set."""
        return self.bitset().call("ctpop")

    def any(self) -> "Value":
        return self.bitset() != 0

    def call(self, intrinsic: str, *others: Operand, lanes: int | None = -1) -> "Value":
        """One of LLVM's integer intrinsics, such as "umax"."""
        arguments = [self.ir, *(self.like(other).ir for other in others)]
        shape = f"v{self.lanes}" if self.lanes else ""
        result = _type(self.bits, self.lanes if lanes == -1 else lanes)
        function = declared(self.builder, f"llvm.{intrinsic}.{shape}i{self.bits}", result, arguments)
        return Value(self.builder, self.builder.call(function, arguments))


def _hidden(builder: Any, number: int) -> Value:
    result = builder.asm(ir.FunctionType(_INDEX, [_INDEX]), "", "=r,0", [_INDEX(number)], False)
    result.attributes.add("readnone")
    return Value(builder, result)


def where(mask: Value, yes: Operand, no: Operand) -> Value:
    """Lane by lane, `yes` or `no`. Two plain numbers give bytes."""
    model = yes if isinstance(yes, Value) else no if isinstance(no, Value) else mask.to(8)
    return Value(mask.builder, mask.builder.select(mask.ir, model.like(yes).ir, model.like(no).ir))


def total(values: Sequence[Value]) -> Value:
    return reduce(operator.add, values)


def either(values: Sequence[Value]) -> Value:
    return reduce(operator.or_, values)


def folded(intrinsic: str, values: Sequence[Value]) -> Value:
    """The values combined by one of LLVM's intrinsics, such as "smin": as a tree, so that few wait for another."""
    half = len(values) // 2
    return folded(intrinsic, values[:half]).call(intrinsic, folded(intrinsic, values[half:])) if half else values[0]


def largest(values: Sequence[Value]) -> Value:
    return folded("umax", values)


class Memory:
    """A flat array. No access is checked."""

    def __init__(self, builder: Any, pointer: Any, bits: int) -> None:
        self.builder, self.bits = builder, bits
        self.pointer = builder.bitcast(pointer, ir.IntType(bits).as_pointer())

    def at(self, offset: Operand) -> "Memory":
        """The rest of the array, from `offset` on."""
        index = offset.to(64).ir if isinstance(offset, Value) else _INDEX(offset)
        return Memory(self.builder, self.builder.gep(self.pointer, [index]), self.bits)

    @property
    def address(self) -> Value:
        return Value(self.builder, self.builder.ptrtoint(self.pointer, _INDEX))

    def viewed(self, bits: int) -> "Memory":
        return Memory(self.builder, self.pointer, bits)

    def load(self, offset: Operand, lanes: int | None = None) -> Value:
        pointer = self.builder.bitcast(self.at(offset).pointer, _type(self.bits, lanes).as_pointer())
        return Value(self.builder, self.builder.load(pointer, align=1))

    def store(self, offset: Operand, value: Operand) -> None:
        data = value.to(self.bits).ir if isinstance(value, Value) else ir.IntType(self.bits)(value)
        self.builder.store(data, self.builder.bitcast(self.at(offset).pointer, data.type.as_pointer()), align=1)

    def gather(self, offset: Value, stride: int, count: int) -> Value:
        """A vector of `count` entries that lie `stride` apart."""
        found, first = ir.Constant(_type(self.bits, count), None), self.at(offset)
        for lane in range(count):
            found = self.builder.insert_element(found, first[lane * stride].ir, _INDEX(lane))
        return Value(self.builder, found)

    def scatter(self, offset: Value, stride: int, values: Value) -> None:
        """The reverse of `gather`."""
        first = self.at(offset)
        for lane in range(values.lanes or 1):
            first[lane * stride] = Value(self.builder, self.builder.extract_element(values.ir, _INDEX(lane)))

    __getitem__ = load
    __setitem__ = store


class Variable:
    """A value that changes in a loop or a branch. LLVM keeps it in a register."""

    def __init__(self, first: Value) -> None:
        self._builder = first.builder
        self._slot = _on_stack(first.builder, first.ir.type)
        self.value = first

    @property
    def value(self) -> Value:
        return Value(self._builder, self._builder.load(self._slot))

    @value.setter
    def value(self, new: Value) -> None:
        self._builder.store(new.ir, self._slot)


def assign(variables: Sequence[Variable], values: Sequence[Value]) -> None:
    for variable, value in zip(variables, values, strict=True):
        variable.value = value


class Code:
    """The function being written: its lane count, constants, scratch memory and control flow."""

    def __init__(self, builder: Any, lanes: int) -> None:
        self.builder, self.lanes = builder, lanes

    def number(self, number: int) -> Value:
        return Value(self.builder, _INDEX(number))

    def constant(self, bits: int, number: int) -> Value:
        """The same number in every lane."""
        return Value(self.builder, ir.IntType(bits)(number)).spread(self.lanes)

    def opaque(self, bits: int, number: int) -> Value:
        """A constant that the optimiser cannot see, where it would turn byte arithmetic into slower mask logic."""
        return _hidden(self.builder, number).to(bits).spread(self.lanes)

    def lane_numbers(self, bits: int) -> Value:
        return self.vector(bits, range(self.lanes))

    def vector(self, bits: int, numbers: Iterable[int]) -> Value:
        return Value(self.builder, _vector(bits, tuple(numbers)))

    def interleaved(self, main: Callable[[], Main], other: Callable[[], Other]) -> tuple[Main, Other]:
        """Write two independent pieces of code, with the instructions of `other` in ten runs among those of `main`.

        The instructions of each piece wait for one another, and a CPU looks only about a hundred ahead for other work.
        `other` may not branch. It sits out the start of `main`, which is where a move needs the most registers.
        """
        block, start = self.builder.block, len(self.builder.block.instructions)
        result = main()
        written, start = self.builder.block.instructions, start if self.builder.block is block else 0
        middle = len(written)
        other_result = other()
        mains, others = written[start:middle], written[middle:]
        places = [number / len(mains) for number in range(len(mains))]
        places += [0.35 + 0.072 * (10 * number // len(others)) for number in range(len(others))]
        written[start:] = [one for _, one in sorted(zip(places, mains + others, strict=True), key=lambda pair: pair[0])]
        return result, other_result

    def scratch(self, bits: int, count: int) -> Memory:
        slot = _on_stack(self.builder, ir.ArrayType(ir.IntType(bits), count))
        slot.align = 64
        return Memory(self.builder, slot, bits)

    @contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        with self.builder.if_then(condition.ir):
            yield

    def choose(self, condition: Value, usually: Callable[[], Value], rarely: Callable[[], Value]) -> Value:
        """Run one of two pieces of code."""
        with self.builder.if_else(condition.ir, likely=True) as (then, otherwise):
            with then:
                result = Variable(usually())
            with otherwise:
                result.value = rarely()
        return result.value

    @contextmanager
    def loop(self, condition: Callable[[], Value]) -> Iterator[None]:
        head, body, end = (self.builder.append_basic_block(name) for name in ("head", "body", "end"))
        self.builder.branch(head)
        self.builder.position_at_end(head)
        self.builder.cbranch(condition().ir, body, end)
        self.builder.position_at_end(body)
        yield
        self.builder.branch(head)
        self.builder.position_at_end(end)

    @contextmanager
    def count(self, stop: Operand, step: int = 1) -> Iterator[Value]:
        """`for i in range(0, stop, step)`."""
        counter = Variable(self.number(0))
        with self.loop(lambda: counter.value < stop):
            yield counter.value
            counter.value += step

    @contextmanager
    def each_lane(self, mask: Value) -> Iterator[Value]:
        """Run once for each lane in which `mask` is set."""
        left = Variable(mask.bitset())
        with self.loop(lambda: left.value != 0):
            yield Value(self.builder, self.builder.cttz(left.value.ir, ir.IntType(1)(1)))
            left.value &= left.value - 1
