"""Matrix products in bfloat16, where the processor does them itself at several times the speed."""

import torch

_NATIVE = any(map(torch.cpu.get_capabilities().get, ("bf16", "avx512_bf16", "amx_bf16")))

QUICK = torch.bfloat16 if _NATIVE else torch.float32
"""For the hidden layers' sums. Weights are always kept, and exported, as float32."""
