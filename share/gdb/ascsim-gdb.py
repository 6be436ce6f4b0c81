"""gdb support: the `ascsim-break` command, and printers for tensors and 16-bit floats."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from pathlib import Path

import gdb  # type: ignore[import-not-found,import-untyped,unused-ignore]
import gdb.printing  # type: ignore[import-not-found,import-untyped,unused-ignore]

UNBOUNDED = 2**64 - 1
ELEMENTS_OF_AN_UNBOUNDED_TENSOR = 8
HOOK = "ascsim_on_finding"


class HalfPrinter:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def to_string(self) -> str:
        return f"{struct.unpack('<e', struct.pack('<H', int(self.value['bits'])))[0]:.5g}"


class Bfloat16Printer:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def to_string(self) -> str:
        return f"{struct.unpack('<f', struct.pack('<I', int(self.value['bits']) << 16))[0]:.5g}"


class TensorPrinter:
    """Shows what the memory holds now. An instruction that waits for a flag has not run yet."""

    def __init__(self, value: gdb.Value) -> None:
        self.type = value.type.strip_typedefs()
        self.element = self.type.template_argument(0).strip_typedefs()
        if "TensorTrait<" in str(self.element):
            self.element = self.element.template_argument(0)
        self.ref = value["ref_"]
        self.address = int(self.ref["address"])
        self.size_bytes = int(self.ref["size_bytes"])
        self.is_int4 = "int4b_t" in str(self.element)

    def count(self) -> int:
        if self.address == 0:
            return 0
        if self.size_bytes == UNBOUNDED:
            return ELEMENTS_OF_AN_UNBOUNDED_TENSOR
        return self.size_bytes * 2 if self.is_int4 else self.size_bytes // int(self.element.sizeof)

    def to_string(self) -> str:
        name = f"{str(self.type.unqualified()).split('<')[0].split('::')[-1]}<{self.element}>"
        if self.address == 0:
            return f"{name} with no memory"
        memory = str(self.ref["memory"]).split("::k")[-1].upper()
        size = "unknown size" if self.size_bytes == UNBOUNDED else f"{self.count()} elements"
        return f"{name} of {size} in {memory} at {self.address:#x}"

    def children(self) -> Iterator[tuple[str, gdb.Value | int]]:
        elements = self.ref["address"].cast(self.element.pointer())
        for index in range(self.count()):
            if self.is_int4:
                nibble = int(elements[index // 2]["bits"]) >> (index % 2 * 4) & 15
                yield str(index), (nibble ^ 8) - 8
            elif self.element.code == gdb.TYPE_CODE_INT and self.element.sizeof == 1:
                yield str(index), int(elements[index])
            else:
                yield str(index), elements[index]

    def display_hint(self) -> str:
        return "array"


def is_user_frame(frame: gdb.Frame) -> bool:
    source = frame.find_sal().symtab
    if source is None or "libascsim" in (gdb.solib_name(frame.pc()) or ""):
        return False
    path = Path(source.fullname())
    ours = any((folder / "ascsim/abi/types.h").exists() for folder in path.parents)
    return not ours and not path.is_relative_to("/usr/include")


def select_user_frame(event: gdb.StopEvent) -> None:
    """Moves from the hook up to the line that made the finding."""
    if not isinstance(event, gdb.BreakpointEvent) or gdb.newest_frame().name() != HOOK:
        return
    frame: gdb.Frame | None = gdb.newest_frame()
    arguments = (
        ("rdi", "rsi") if "x86-64" in gdb.newest_frame().architecture().name() else ("x0", "x1")
    )
    text = gdb.lookup_type("char").pointer()
    kind, message = (gdb.newest_frame().read_register(r).cast(text).string() for r in arguments)
    gdb.write(f"{message} [{kind}]\n")
    while frame is not None and not is_user_frame(frame):
        frame = frame.older()
    if frame is not None:
        frame.select()
        gdb.execute("frame")


class BreakOnFinding(gdb.Command):  # type: ignore[misc,unused-ignore]
    """Stop at each new finding of ascsim, in the frame of the line that made it."""

    def __init__(self) -> None:
        super().__init__("ascsim-break", gdb.COMMAND_BREAKPOINTS)

    def invoke(self, argument: str, from_tty: bool) -> None:
        gdb.Breakpoint(HOOK)


def register() -> None:
    printers = gdb.printing.RegexpCollectionPrettyPrinter("ascsim")
    printers.add_printer("tensor", r"^AscendC::(\w+::)?(Local|Global)Tensor<.*>$", TensorPrinter)
    printers.add_printer("half", r"^half$", HalfPrinter)
    printers.add_printer("bfloat16_t", r"^bfloat16_t$", Bfloat16Printer)
    # gdb runs this file again each time that it loads the library.
    if all(getattr(known, "name", "") != "ascsim" for known in gdb.pretty_printers):
        gdb.printing.register_pretty_printer(None, printers)
        gdb.events.stop.connect(select_user_frame)
        BreakOnFinding()


register()
