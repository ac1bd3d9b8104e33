"""The processor, as the device that the others stand in for."""

from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skyenv.engine import records
from skyenv.engine.rows import RowKernel


class Device:
    name = "cpu"
    arrays: ModuleType = np
    """What makes arrays in its memory."""

    def blank(self, record: type, count: int = 1) -> Any:
        return records.blank(record, count)

    def words(self, kept: Any) -> Any:
        return records.words(kept)

    def copies(self, kept: Any, rows: NDArray[np.int64]) -> records.Records:
        """Some of its records, for NumPy."""
        return records.copies(kept, rows)

    def put(self, array: NDArray[Any]) -> Any:
        """The array in this device's memory."""
        return array

    def get(self, array: Any) -> NDArray[Any]:
        """The reverse of `put`. Neither makes a copy where it need not."""
        return np.asarray(array)

    run = staticmethod(RowKernel.__call__)
    """`run(kernel, rows, *arguments)`. Arrays that the kernel only reads may be NumPy's."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()
