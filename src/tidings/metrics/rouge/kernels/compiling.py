"""From the kernels to one object file that needs only the C library."""

# mypy: allow-untyped-calls
import gc
import sys
from typing import Any, get_args, get_origin

import llvmlite.binding as llvm
import numba
from numba import types

from tidings.metrics.rouge.kernels import entries
from tidings.metrics.rouge.kernels.machine import KERNELS, OPTIONS
from tidings.metrics.rouge.machine_code import ENTRIES, OBJECT_FOLLOWS, this_machine

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, None: types.none}


def _numba_type(annotation: Any) -> Any:
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if get_origin(annotation) is tuple:
        return types.Tuple(list(map(_numba_type, get_args(annotation))))
    if get_origin(annotation):
        return get_args(annotation)[1]
    return types.NamedTuple(list(map(_numba_type, annotation.__annotations__.values())), annotation)


def _signature(function: Any) -> Any:
    *arguments, result = map(_numba_type, function.__annotations__.values())
    return result(*arguments)


def compile_entries(names: tuple[str, ...], machine: Any) -> bytes:
    for kernel in KERNELS:
        kernel.compile(_signature(kernel.py_func))
        kernel.disable_compile()
    module = llvm.parse_assembly("")
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    for name in names:
        entry = getattr(entries, name)
        compiled = numba.cfunc(_signature(entry), **OPTIONS)(entry)
        part = llvm.parse_assembly(compiled.inspect_llvm())
        part.get_function(compiled.native_name).name = name
        module.link_in(part)
    # Once nothing else is public, LLVM sees that no kernel raises, and drops the calls into Python.
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name not in names and not symbol.name.startswith("llvm."):
            symbol.linkage = "internal"
    attributes = {
        kernel.overloads[kernel.signatures[0]].fndesc.mangled_name: KERNELS[kernel] for kernel in KERNELS
    }
    for function in module.functions:
        if attribute := attributes.get(function.name):
            function.add_function_attribute(attribute)
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    needed = [symbol.name for symbol in module.functions if symbol.is_declaration]
    if foreign := [name for name in needed if name.startswith(("numba", "NRT", "Py", "_Py"))]:
        raise RuntimeError(f"The ROUGE kernels must not need Numba's runtime, but call {foreign}.")
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    gc.disable()
    sys.stdout.buffer.write(OBJECT_FOLLOWS + compile_entries(ENTRIES, this_machine()[0]))
