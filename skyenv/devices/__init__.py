"""Where a batch's kernels run: the processor's threads, or a GPU."""

import functools
from importlib.util import find_spec

from skyenv import inputs
from skyenv.devices.cpu import Device
from skyenv.engine import threads
from skyenv.errors import SkyenvError, missing_extra

__all__ = ["CPU", "Device", "device_named", "device_of", "set_threads"]

CPU = Device()
MAX_THREADS = 1024


def set_threads(count: int) -> int:
    """Set how many threads batches, matches and searches share, and give how many they did.

    No result depends on it. The default is every core, or else `NUMBA_NUM_THREADS`.
    """
    return threads.resize(inputs.whole_number(count, "threads", 1, MAX_THREADS))


def device_named(name: object) -> Device:
    """`name` may also be a `torch.device`."""
    if str(name) not in ("cpu", "cuda"):
        raise SkyenvError(
            f"device must be 'cpu' or 'cuda', not {name!r:.80}; "
            "CUDA_VISIBLE_DEVICES chooses among several GPUs"
        )
    return CPU if str(name) == "cpu" else _gpu()


def device_of(array: object) -> Device:
    return _gpu() if hasattr(array, "__cuda_array_interface__") else CPU


@functools.cache
def _gpu() -> Device:
    if not (find_spec("numba_cuda") and find_spec("cupy")):
        raise missing_extra('device "cuda"', "cuda")
    from skyenv.devices.gpu import Gpu

    return Gpu()
