"""All that a stopped run needs to go on, as one file of plain arrays."""

import io
from pathlib import Path

import numpy as np
import torch
from pydantic import BaseModel

from skyagents.files import write_whole
from skyagents.training.policy import CaptainPolicy, plain
from skyenv import SkyenvError

FORMAT = 1


class Standing(BaseModel):
    """How far a run has got."""

    format: int = FORMAT
    scenario: str
    """A digest, by which a changed scenario is noticed."""
    steps: int = 0
    seconds: float = 0
    checkpoints: int = 0
    """Of those that the recipe asks for."""
    best_steps: int | None = None
    best_score: float = 0
    league_scores: list[float] = []
    past_steps: list[int] = []
    tensors: list[str] = []
    """The names of the arrays beside it, since a damaged archive can hide some."""


Tensors = dict[str, torch.Tensor]


def write_state(path: Path, standing: Standing, policy: CaptainPolicy) -> None:
    arrays = {name: plain(tensor) for name, tensor in policy.whole_state().items()}
    standing.tensors = list(arrays)
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, standing=standing.model_dump_json(), **arrays)
    write_whole(path, content.getvalue())


def read_state(path: Path) -> tuple[Standing, Tensors]:
    try:
        with np.load(path, allow_pickle=False) as stored:
            arrays = dict(stored)
        standing = Standing.model_validate_json(str(arrays.pop("standing")))
        tensors = {name: torch.as_tensor(arrays[name]) for name in standing.tensors}
    except Exception:  # a damaged archive can raise almost anything
        raise damaged(path) from None
    if standing.format != FORMAT:
        raise SkyenvError(
            f"{path}: this is checkpoint format {standing.format}, and this skyenv reads "
            f"format {FORMAT}; upgrade skyenv"
        )
    return standing, tensors


def damaged(path: Path) -> SkyenvError:
    return SkyenvError(
        f"{path}: this checkpoint is damaged; begin a new run --from the captain beside it"
    )
