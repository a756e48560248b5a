"""Kernels that only other kernels call.

numba would optimise each one and make machine code of it, and then do both again inside every caller. These
stop at LLVM's code, and skip the work that kernels have no use for.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar, cast

from llvmlite import binding as llvm
from numba.core import codegen, compiler, typed_passes, types, untyped_passes
from numba.core.errors import NumbaError
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack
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

_type_call = types.Function.get_call_type
_typed_calls: dict[object, Any] = {}


class _ForLinking(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """Only enough to make the code short, since each caller copies it."""
        module.data_layout = self._codegen._data_layout
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, self._codegen._pass_builder())

    def _optimize_final_module(self) -> None:
        """The kernel that it is linked into is optimised as a whole."""

    def _finalize_final_module(self) -> None:
        """Let callers share its functions as they are; numba would make a copy for that."""
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = llvm.Linkage.linkonce_odr
        self._finalized = True


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def _compile_core(self) -> Any:
        """Without numba's pass manager, whose reports on each pass take longer than most of the passes."""
        with ConfigStack().enter(self.state.flags):
            for each in _PASSES:
                each().run_pass(self.state)
        return self.state.cr


def _type_call_once(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
    """numba tries every meaning of `+` or `min`, twice, wherever it meets one."""
    call = (function, *arguments, *dict(keywords).items())
    if call not in _typed_calls:
        _typed_calls[call] = _type_call(function, context, arguments, keywords)
    return _typed_calls[call]


@contextmanager
def _short_cuts() -> Iterator[None]:
    """Remember typed calls, and spell out no record's fields for messages that numba then drops."""
    function, record = cast(Any, types.Function), cast(Any, types.Record)
    usual = function.get_call_type, record.__repr__
    function.get_call_type, record.__repr__ = _type_call_once, types.Type.__repr__
    try:
        yield
    finally:
        function.get_call_type, record.__repr__ = usual


@cache
def _compiled(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.forceinline = True
    flags.error_model = "numpy"
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _ForLinking(target.codegen(), function.__name__)
    try:
        with _short_cuts():
            return _Compiler(typing, target, library, arguments, None, flags, {}).compile_extra(function)
    except NumbaError as error:  # or every caller would try again, and repeat the message within its own
        raise TypeError(f"{function.__name__} does not compile: {error}") from None


def _widened(kind: Any) -> Any:
    """Every signed integer as one type, or a kernel would be compiled again for each, and each literal."""
    return types.int64 if unliteral(kind) in types.signed_domain else unliteral(kind)


def inner_kernel(function: Function) -> Function:
    """Let kernels call a function, with all of its arguments by position. From Python it is unchanged."""

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: tuple[Any, ...], _keywords: object) -> Any:
            return _compiled(function, tuple(map(_widened, arguments))).signature

    infer_global(function, types.Function(Typing))

    @lower_builtin(function, VarArg(types.Any))  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = _compiled(function, signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, values)

    return function
