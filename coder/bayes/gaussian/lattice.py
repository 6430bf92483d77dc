"""Quasi-random points: rank-1 lattices, built component by component (Nuyens & Cools, 2006)."""

from functools import cache

import numpy as np

from coder.bayes.arrays import Floats, Indices

# Primes. One less than each has no factors but 2, 3 and 5, which keeps the FFT quick.
SIZES = (7, 19, 61, 181, 541, 1621, 4861, 14401, 43201)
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
    powers = _powers_of_a_root(size)
    kernel = 2 * np.pi**2 * ((powers / size) ** 2 - powers / size + 1 / 6)
    spectrum = np.fft.rfft(kernel)
    product, chosen = np.ones(size - 1), [0]
    for dimension in range(1, dimensions):
        product *= 1 + np.roll(kernel, -chosen[-1]) * (0.5 if dimensions <= _SMOOTHED_DIMENSIONS else 0.2 / dimension)
        errors = np.fft.irfft(spectrum * np.fft.rfft(product).conj(), size - 1)
        # Ties are settled by position, not by rounding error, so that every machine picks the same.
        chosen.append(int(np.argmax(errors <= errors.min() + 1e-9 * np.ptp(errors))))
    return powers[chosen]


def _powers_of_a_root(prime: int) -> Indices:
    """1 to prime − 1, as successive powers of the smallest primitive root."""
    orders = [(prime - 1) // factor for factor in (2, 3, 5) if (prime - 1) % factor == 0]
    root = next(base for base in range(2, prime) if all(pow(base, order, prime) != 1 for order in orders))
    powers = np.ones(1, dtype=np.intp)
    while len(powers) < prime - 1:
        powers = np.concatenate([powers, powers * pow(root, len(powers), prime) % prime])
    return powers[: prime - 1]
