"""Shrinking the weights a little after each update, so that only what the data supports remains."""

import torch


def strength(updates: int, full_updates: int | None) -> float:
    """From 1 down. As the data grows, it needs less help to tell a pattern from luck."""
    return 1.0 if full_updates is None else full_updates / max(updates, full_updates)


def shrink_all(weights: torch.Tensor, share: float) -> None:
    """Weight decay, as in AdamW."""
    weights.mul_(max(1 - share, 0))


def shrink_inputs(first_layer: torch.Tensor, amount: float) -> None:
    """Each input's weights lose `amount` of their size together, which is a group lasso.

    A game often sends a hundred rays, of which a few matter. The others fade to nothing, and the
    network cannot use them to learn its few episodes by heart.
    """
    sizes = first_layer.square().mean(dim=0).sqrt_()
    first_layer.mul_((1 - amount / (sizes + 1e-12)).clamp_(min=0))
