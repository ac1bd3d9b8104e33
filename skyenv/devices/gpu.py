"""An NVIDIA GPU: CuPy keeps the memory, and numba-cuda compiles the rules."""

from typing import Any

import cupy
import numpy as np
from numba import cuda
from numba.cuda.cudadrv.devicearray import DeviceNDArray
from numpy.typing import NDArray

from skyenv.devices import launching
from skyenv.devices.cpu import Device
from skyenv.engine import records
from skyenv.engine.rows import RowKernel
from skyenv.errors import SkyenvError


class GpuRecords:
    """Records, or a field of them that is a record. CuPy cannot nest them as NumPy does."""

    def __init__(self, words: Any, layout: np.dtype[Any], path: tuple[str, ...] = ()) -> None:
        self.words, self.layout, self._path = words, layout, path

    def __getitem__(self, name: str) -> Any:
        """A field of every record, as a view."""
        field = whole = np.zeros(1, self.layout)
        for step in (*self._path, name):
            field = field[step]
        if field.dtype.names:
            return GpuRecords(self.words, self.layout, (*self._path, name))
        start = self.words.data + (field.ctypes.data - whole.ctypes.data)
        shape, strides = (len(self.words), *field.shape[1:]), (whole.itemsize, *field.strides[1:])
        return cupy.ndarray(shape, field.dtype, start, strides)


class Gpu(Device):
    name = "cuda"
    arrays = cupy

    def __init__(self) -> None:
        try:
            cuda.current_context()
        except (cuda.CudaSupportError, cuda.cudadrv.driver.CudaAPIError) as error:
            cause = " ".join(str(error).split()).rstrip(":. ")
            raise SkyenvError(
                f'device "cuda" needs an NVIDIA GPU and its driver: {cause}'
            ) from None

    def blank(self, record: type, count: int = 1) -> GpuRecords:
        layout = records.dtype_of(record)
        return GpuRecords(cupy.zeros((count, layout.itemsize // 8), np.int64), layout)

    def words(self, kept: GpuRecords) -> Any:
        return kept.words

    def copies(self, kept: GpuRecords, rows: NDArray[np.int64]) -> records.Records:
        return self.get(GpuRecords(kept.words[cupy.asarray(rows)], kept.layout))

    def put(self, array: NDArray[Any]) -> Any:
        return cupy.asarray(array)

    def get(self, array: Any) -> NDArray[Any]:
        if isinstance(array, GpuRecords):
            return self.get(array.words).reshape(-1).view(array.layout)
        return np.asarray(cupy.asnumpy(array))

    @staticmethod
    def run(kernel: RowKernel, rows: int, *arguments: Any, least: int | None = None) -> None:
        if rows:
            kept = [
                cupy.asarray(each) if isinstance(each, np.ndarray) else each for each in arguments
            ]
            stream = cupy.cuda.get_current_stream().ptr
            launching.launch(kernel, rows, tuple(map(_for_numba, kept)), stream)


def _for_numba(argument: Any) -> Any:
    """Kernels run on CuPy's stream, so neither library need wait for the other."""
    if isinstance(argument, GpuRecords):
        memory, layout = _for_numba(argument.words).gpu_data, argument.layout
        return DeviceNDArray(len(argument.words), layout.itemsize, layout, gpu_data=memory)
    if isinstance(argument, cupy.ndarray):
        return cuda.as_cuda_array(argument, sync=False)
    return argument
