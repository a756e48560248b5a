"""Kernels that only other kernels call.

numba would optimise each one and make machine code of it, and then do both again inside every caller. These
stop at LLVM's code and skip the passes that kernels have no use for, which halves the time to compile.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from numba.core import codegen, compiler, typed_passes, types, untyped_passes
from numba.core.compiler_machinery import PassManager
from numba.core.errors import NumbaError
from numba.core.registry import cpu_target
from numba.core.types.misc import VarArg, unliteral
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

Function = TypeVar("Function", bound=Callable[..., Any])

_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class _ForLinking(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """The kernel that it is linked into is optimised as a whole."""

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[PassManager]:
        passes = PassManager("inner kernel")
        for each in _PASSES:
            passes.add_pass(each)
        passes.finalize()
        return [passes]


@cache
def _compiled(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.forceinline = True
    flags.error_model = "numpy"
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _ForLinking(target.codegen(), function.__name__)
    try:
        return compiler.compile_extra(
            typing, target, function, arguments, None, flags, {}, library=library, pipeline_class=_Compiler
        )
    except NumbaError as error:  # or every caller would try again, and repeat the message within its own
        raise TypeError(f"{function.__name__} does not compile: {error}") from None


def inner_kernel(function: Function) -> Function:
    """Let kernels call a function, with all of its arguments by position. From Python it is unchanged."""

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: tuple[Any, ...], _keywords: object) -> Any:
            return _compiled(function, tuple(map(unliteral, arguments))).signature

    infer_global(function, types.Function(Typing))

    @lower_builtin(function, VarArg(types.Any))  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = _compiled(function, signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, values)

    return function
