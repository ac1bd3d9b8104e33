"""Memory on the stack, since kernels do not allocate."""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

from skyenv.engine.features import FEATURE_COUNT

_KIND = types.Array(types.int32, 1, "C")


def room_for_a_situation() -> NDArray[np.int32]:
    """A number for each feature, not cleared. It lasts only until the calling rule returns."""
    return np.empty(FEATURE_COUNT, np.int32)


@type_callable(room_for_a_situation)  # type: ignore[untyped-decorator]
def _its_type(context: Any) -> Any:
    return lambda: _KIND


@lower_builtin(room_for_a_situation)  # type: ignore[untyped-decorator]
def _on_the_stack(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    room, width = context.make_array(_KIND)(context, builder), _KIND.dtype.bitwidth // 8
    data = cgutils.alloca_once(builder, context.get_data_type(_KIND.dtype), FEATURE_COUNT)
    shape, strides = [cgutils.intp_t(FEATURE_COUNT)], [cgutils.intp_t(width)]
    context.populate_array(
        room, data=data, shape=shape, strides=strides, itemsize=width, meminfo=None
    )
    return room._getvalue()
