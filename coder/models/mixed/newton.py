"""Minimises a deviance by Newton steps: on a cheap guess at the curvature first, and on the true one to finish."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from coder.bayes.arrays import Floats

_STEPS = 150
_STEPS_ON_A_GUESS = 12
_SETTLED = 1e-9
"""The fall in deviance that one more step promises. Its root is the distance left, in standard errors."""
_NUDGE = 1e-6
_FLAT = 1e-6
"""Curvature below this share of the largest, in parameters of one scale, is rounding."""


class NotConvergedError(Exception):
    """Its message says why, as a clause."""


class Evaluation(Protocol):
    value: float

    def gradient(self) -> Floats: ...

    def guessed_curvature(self) -> Floats: ...


E = TypeVar("E", bound=Evaluation)


class Minimum(NamedTuple):
    point: Floats
    spread: Floats
    """Times its own transpose, the inverse of the curvature. It has a column for each direction that is not flat."""
    flat: Floats
    """The other directions."""


def minimise(evaluate: Callable[[Floats, E | None], E], point: Floats) -> tuple[Minimum, E]:
    """`evaluate` also gets an evaluation nearby. No bounds are needed: a variance is a square of its parameter."""
    with np.errstate(all="ignore"):
        try:
            return _descend(evaluate, point)
        except np.linalg.LinAlgError:
            raise NotConvergedError("its equations could not be solved") from None


def _descend(evaluate: Callable[[Floats, E | None], E], point: Floats) -> tuple[Minimum, E]:
    here = evaluate(point, None)
    gradient, curvature = here.gradient(), here.guessed_curvature()
    correction, is_true, guesses = np.zeros_like(curvature), False, 0
    for _ in range(_STEPS):
        scale = np.maximum(np.abs(point), 1)
        bends, directions = np.linalg.eigh((curvature + correction) * scale * scale[:, None])
        directions *= scale[:, None]
        flat = _FLAT * min(np.abs(bends).max(), 100) + 1e-9
        step = -directions @ (gradient @ directions / np.maximum(np.abs(bends), flat))
        settled = -gradient @ step < _SETTLED
        if is_true and settled:
            if bends[0] > -100 * flat:
                firm = bends > 100 * flat
                return Minimum(point, directions[:, firm] / np.sqrt(bends[firm]), directions[:, ~firm]), here
            step = -0.1 * np.copysign(1, gradient @ directions[:, 0]) * directions[:, 0]
        step /= max(1, np.abs(step / scale).max())
        wants_truth = not is_true and (settled or guesses >= _STEPS_ON_A_GUESS)
        found = None if wants_truth else _downhill(evaluate, point, step, here)
        if found:
            step, here = found
            point, before = point + step, gradient
            gradient, curvature = here.gradient(), here.guessed_curvature()
            correction = _secant(correction, step, gradient - before - curvature @ step)
            is_true, guesses = False, guesses + 1
        elif is_true:
            break
        else:
            correction, is_true = _true_curvature(evaluate, point, here, gradient) - curvature, True
            guesses = _STEPS_ON_A_GUESS - 3
    raise NotConvergedError("it did not converge")


def _downhill(
    evaluate: Callable[[Floats, E | None], E], point: Floats, step: Floats, here: E
) -> tuple[Floats, E] | None:
    rounding = 1e-13 * abs(here.value) + 1e-11
    for _ in range(12):
        try:
            if (there := evaluate(point + step, here)).value < here.value + rounding:
                return step, there
        except np.linalg.LinAlgError:
            pass  # A step too far.
        step = step / 3
    return None


def _secant(correction: Floats, step: Floats, unexplained: Floats) -> Floats:
    """Powell's symmetric update: the least change that explains the last step's change of gradient."""
    missed, along = unexplained - correction @ step, step / (step @ step)
    half = (missed - (missed @ step) * along / 2)[:, None] * along
    updated: Floats = correction + half + half.T
    return updated


def _true_curvature(evaluate: Callable[[Floats, E | None], E], point: Floats, here: E, gradient: Floats) -> Floats:
    nudges = _NUDGE * np.maximum(np.abs(point), 1)
    slopes = (np.array([evaluate(point + nudge, here).gradient() for nudge in np.diag(nudges)]) - gradient).T / nudges
    curvature: Floats = (slopes + slopes.T) / 2
    return curvature
