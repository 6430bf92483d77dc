"""Cell means and their covariances from participants' scores, by least squares."""

from collections.abc import Sequence

import numpy as np

from coder.bayes.arrays import Floats, Indices
from coder.bayes.estimates import Blocks, GroupEstimates
from coder.bayes.user_error import UserError
from coder.data.tidy import SCORE, Tidy


def cell_means(
    names: tuple[str, ...], blocks: Blocks, table: Tidy, cells: Indices, unequal_variances: bool
) -> GroupEstimates:
    """Covariates are centred on the mean of all participants, and their slopes are shared by the between-groups.

    Where each participant has one score, the slopes follow the means as estimates, under the covariates' names.
    """
    covariates = tuple(name for name in table.numbers if name != SCORE)
    numbers, people = np.column_stack([table.numbers[name] for name in (SCORE, *covariates)]), table.person
    places = [[names.index(name) for name in block] for block in blocks]
    wide = [_wide(block, at, cells, people, numbers) for block, at in zip(blocks, places, strict=True)]
    scores = [block[..., 0] for block in wide]
    pooled = len(blocks) == len(names) and not unequal_variances
    sloped = [name for name in covariates if name not in names] if len(blocks) == len(names) else []
    standardised, units = _standardised(wide, covariates)
    to_slopes = np.diag(1 / units)[[covariates.index(name) for name in sloped]]
    values, covariance, unit = _fit(scores, standardised, pooled, to_slopes)
    order = np.argsort([position for at in places for position in at])
    sds = np.concatenate([block.std(axis=0, ddof=1) for block in scores])[order]
    ns = np.concatenate([np.full(block.shape[1], float(len(block))) for block in scores])[order]
    order = np.concatenate([order, np.arange(len(order), len(values))])
    square, every = np.ix_(order, order), (*names, *sloped)
    return GroupEstimates(every, values[order], covariance[square], unit[square], sds, ns, blocks, pooled, covariates)


def _wide(block: Sequence[str], at: list[int], cells: Indices, people: Indices, numbers: Floats) -> Floats:
    """One block's numbers, shaped (people, cells, score and covariates)."""
    columns = []
    for name, cell in zip(block, at, strict=True):
        rows = np.flatnonzero(cells == cell)
        rows = rows[people[rows].argsort()]
        if not np.diff(people[rows]).all():
            raise UserError(
                f"A participant has several scores in '{name}'.", remedy="Average each person's trials first."
            )
        columns.append(rows)
        if not np.array_equal(people[rows], people[columns[0]]):
            raise UserError(
                f"'{block[0]}' and '{name}' must have the same participants.", remedy="Remove those who lack one."
            )
    return numbers[np.column_stack(columns)]


def _standardised(wide: list[Floats], covariates: tuple[str, ...]) -> tuple[list[Floats], Floats]:
    """Each block's covariates, one row a person, standardised over everyone; and their SDs."""
    if covariates and len({block.shape[1] for block in wide}) > 1:
        raise UserError(
            "With covariates, every between-group must have the same within-subject cells.",
            remedy="Complete the design, or leave the covariates out.",
        )
    everyone = np.concatenate([block[:, 0, 1:] for block in wide])
    for index, name in enumerate(covariates):
        spread = np.ptp(everyone[:, index])
        if not spread:
            raise UserError(f"The covariate '{name}' is the same for everyone.", remedy="Leave it out.")
        if any(np.ptp(block[..., 1 + index], axis=1).max() > 1e-9 * spread for block in wide):
            raise UserError(
                f"The covariate '{name}' changes within participants.", remedy="It must have one value a person."
            )
    units = everyone.std(axis=0)
    return [(block[:, 0, 1:] - everyone.mean(axis=0)) / units for block in wide], units


def _fit(
    scores: list[Floats], covariates: list[Floats], pooled: bool, to_slopes: Floats
) -> tuple[Floats, Floats, Floats]:
    """The adjusted means and the slopes, their covariance, and the same with each group weighted by 1 / (G n).

    A group's adjusted mean is ȳ − x̄ᵀβ, with β fitted within groups. Without covariates, that is ȳ.
    Each row of `to_slopes` takes β to one slope in its covariate's own units.
    """
    sizes = np.array([len(block) for block in scores])
    centres = np.array([block.mean(axis=0) for block in covariates])
    xs = [block - centre for block, centre in zip(covariates, centres, strict=True)]
    means = [block.mean(axis=0) for block in scores]
    residuals = [block - mean for block, mean in zip(scores, means, strict=True)]
    products = np.array([x.T @ x for x in xs])
    dfs = sizes - 1.0
    if centres.size:
        if np.linalg.eigvalsh(products.sum(axis=0)).min() < 1e-10 * sizes.sum():
            raise UserError("A covariate follows from the groups or from the other covariates.", remedy="Leave it out.")
        inverse = np.linalg.inv(products.sum(axis=0))
        slopes = inverse @ sum(x.T @ y for x, y in zip(xs, residuals, strict=True))
        means = [*(means - centres @ slopes), *(to_slopes @ slopes)]
        residuals = [y - x @ slopes for x, y in zip(xs, residuals, strict=True)]
        dfs -= np.trace(inverse @ products, axis1=1, axis2=2)
        fewest_df = dfs.sum() if pooled else dfs.min()
        if fewest_df < 0.5:
            raise UserError("There are too few participants for this many covariates.", remedy="Leave some out.")
    scatters = [block.T @ block for block in residuals]
    spreads = (
        [sum(scatters) / dfs.sum()] * len(dfs) if pooled else [s / df for s, df in zip(scatters, dfs, strict=True)]
    )
    levers = np.vstack([centres, -to_slopes])
    posterior = _covariance(spreads, sizes, levers, products, np.ones(len(sizes)))
    return np.concatenate(means), posterior, _covariance(spreads, sizes, levers, products, 1 / (len(sizes) * sizes))


def _covariance(spreads: Sequence[Floats], sizes: Indices, levers: Floats, products: Floats, weights: Floats) -> Floats:
    """Each group's own S / n, plus what the uncertainty of the slopes adds, when its information is weighted.

    A row of `levers` is what an estimate loses for each unit of β: a group's centre, and then any slopes.
    """
    ends = np.cumsum([len(spread) for spread in spreads])
    size = ends[-1] + len(levers) - len(sizes)
    covariance = np.zeros((size, size))
    weighted = products * weights[:, None, None]
    reach = levers @ np.linalg.inv(weighted.sum(axis=0))
    for spread, end, information, product in zip(spreads, ends, sizes * weights, weighted, strict=True):
        covariance[end - len(spread) : end, end - len(spread) : end] += spread / information
        if levers.size:
            covariance += np.kron(reach @ product @ reach.T, spread)
    return covariance
