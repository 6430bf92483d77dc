import numpy as np
from scipy.optimize import linprog

from coder.bayes.hypotheses import polyhedra


def has_room(rows, bounds):
    """Whether some point clears every bound, by linear programming."""
    limits = [(None, None)] * rows.shape[1] + [(None, 1)]
    best = linprog([0] * rows.shape[1] + [-1], np.column_stack([-rows, np.ones(len(rows))]), -bounds, bounds=limits)
    return -best.fun > 1e-7


def test_conflicts_and_redundancy_against_linear_programming():
    random, impossible = np.random.default_rng(0), 0
    for _ in range(250):
        rows = random.choice([-1.0, 0, 0, 1, 2], (random.integers(2, 7), random.integers(1, 5)))
        rows[~rows.any(axis=1), 0] = 1
        bounds = random.choice([0.0, 0, -1, -2, 1], len(rows))
        clash = polyhedra.conflict(rows, bounds)
        assert bool(clash) != has_room(rows, bounds)
        if clash:
            impossible += 1
            assert not has_room(rows[clash], bounds[clash])
            continue
        kept = polyhedra.needed(rows, bounds)
        for index in range(len(rows)):
            others = [other for other in kept if other != index]
            can_fail_alone = has_room(
                np.vstack([rows[others], -rows[index]]), np.append(bounds[others], -bounds[index])
            )
            assert can_fail_alone == (index in kept)
    assert 30 < impossible < 200
