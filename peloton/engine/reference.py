"""Hands a named tuple to kernels by reference.

numba passes a tuple of arrays by value, as seven machine words an array. With the engine's two tuples that
is over a hundred arguments a call, which slows both the race and the compiler.
"""

from typing import Any, TypeVar

from numba.core import cgutils, types
from numba.core.datamodel.models import OpaqueModel
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, lower_builtin, lower_getattr_generic, register_model, type_callable

Fields = TypeVar("Fields")


def by_reference(fields: Fields) -> Fields:
    """Give a stand-in with the tuple's fields, which is good until the calling kernel returns."""
    return fields


class Reference(types.Type):
    """The stand-in's type, to numba."""

    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"Reference({target.instance_class.__name__})")

    @property
    def key(self) -> Any:
        return self.target

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        """A short name for compiled symbols, which would otherwise spell out every field."""
        return self.target.instance_class.__name__, ()


register_model(Reference)(OpaqueModel)


@type_callable(by_reference)  # type: ignore[untyped-decorator]
def _type_reference(_context: Any) -> Any:
    return lambda fields: Reference(fields)


@lower_builtin(by_reference, types.Any)  # type: ignore[untyped-decorator]
def _store_on_the_stack(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
    return builder.bitcast(cgutils.alloca_once_value(builder, arguments[0]), cgutils.voidptr_t)


@infer_getattr
class _FieldTypes(AttributeTemplate):  # type: ignore[misc]
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> Any:
        return reference.target[reference.target.fields.index(name)]


@lower_getattr_generic(Reference)  # type: ignore[untyped-decorator]
def _load_field(context: Any, builder: Any, reference: Reference, address: Any, name: str) -> Any:
    target, index = reference.target, reference.target.fields.index(name)
    fields = builder.bitcast(address, context.get_value_type(target).as_pointer())
    field = builder.load(cgutils.gep_inbounds(builder, fields, 0, index))
    return impl_ret_borrowed(context, builder, target[index], field)
