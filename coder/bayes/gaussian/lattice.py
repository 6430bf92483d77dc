"""Quasi-random points: rank-1 lattices, built component by component (Nuyens & Cools, 2006)."""

from functools import cache

import numpy as np

from coder.bayes.arrays import Floats, Indices

# Primes, each with a primitive root. One less than each has only small factors, which keeps the FFT quick.
_ROOTS = {7: 3, 19: 2, 61: 2, 181: 2, 541: 2, 1621: 2, 4861: 11, 14401: 11, 43201: 14}
SIZES = tuple(_ROOTS)
SHIFTS = 8
_SMOOTHED_DIMENSIONS = 4


def points(size: int, dimensions: int) -> tuple[Floats, Floats]:
    """Points in the unit cube, shaped (dimensions, SHIFTS × size), and the log of their weights.

    The lattice is repeated with shifts, whose scatter shows the error. They come from a fixed seed, so the same
    input always gives the same result. A lattice rule wants a periodic integrand: in few dimensions a sine
    transform makes it so smoothly (Sidi, 1993); in more, its weights vary too much, and the cube is folded instead.
    """
    shifts = np.random.RandomState(size).random_sample((dimensions, SHIFTS, 1))
    lattice = _generator(size, dimensions)[:, None, None] * np.arange(size) % size / size
    cube = ((lattice + shifts) % 1).reshape(dimensions, -1)
    if dimensions > _SMOOTHED_DIMENSIONS or size < 6**dimensions / 2:
        return np.clip(np.abs(2 * cube - 1), 1e-15, 1 - 1e-15), np.zeros(cube.shape[1])
    smoothed = cube - np.sin(2 * np.pi * cube) / (2 * np.pi)
    return np.clip(smoothed, 1e-15, 1 - 1e-15), np.log(2 * np.sin(np.pi * cube) ** 2).sum(axis=0)


@cache
def _generator(size: int, dimensions: int) -> Indices:
    """Each component minimises the worst-case error given the earlier ones, which count for more.

    Listed by powers of a primitive root, the errors of all candidates are one circular correlation.
    """
    powers = np.ones(1, dtype=np.int64)
    while len(powers) < size - 1:
        powers = np.concatenate([powers, powers * pow(_ROOTS[size], len(powers), size) % size])
    powers = powers[: size - 1]
    kernel = 2 * np.pi**2 * ((powers / size) ** 2 - powers / size + 1 / 6)
    spectrum = np.fft.rfft(kernel)
    product, chosen = np.ones(size - 1), [0]
    for dimension in range(1, dimensions):
        product *= 1 + np.roll(kernel, -chosen[-1]) * (0.5 if dimensions <= _SMOOTHED_DIMENSIONS else 0.2 / dimension)
        errors = np.fft.irfft(spectrum * np.fft.rfft(product).conj(), size - 1)
        # Ties are settled by position, not by rounding error, so that every machine picks the same.
        chosen.append(int(np.argmax(errors <= errors.min() + 1e-9 * np.ptp(errors))))
    return powers[chosen].astype(np.intp)
