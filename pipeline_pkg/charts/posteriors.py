"""What every parser gives the decoders."""

from typing import NamedTuple

from torch import Tensor


class Posteriors(NamedTuple):
    root: Tensor  # [batch, word]
    span: Tensor  # [batch, first, last]
    arc: Tensor  # [batch, head, dependent word]
