"""What torch would ask a GPU to do, as seen on the `meta` device."""

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

_COPIES = (torch.ops.aten._to_copy.default, torch.ops.aten.copy_.default)


class Operations(TorchDispatchMode):
    """Reading a value back fails on `meta` by itself. This also notes what would wait on a GPU."""

    def __init__(self):
        super().__init__()
        self.sizes, self.waits = [], []

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        result = operation(*arguments, **(options or {}))
        given, made = (
            [leaf for leaf in tree_leaves(values) if isinstance(leaf, torch.Tensor)]
            for values in ((arguments, options), result)
        )
        if any(tensor.is_meta for tensor in made):
            if not operation.is_view:
                self.sizes.append(max(tensor.numel() for tensor in made))
            is_upload = operation in _COPIES and (options or {}).get("non_blocking")
            if any(tensor.is_cpu and tensor.dim() for tensor in given) and not is_upload:
                self.waits.append(str(operation))
        return result
