"""Design analysis: 10,000 sequential studies with ten looks, for each kind of hypothesis and design."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.measure import Row, call
from coder.bayes.kinds import MinimalDifference
from coder.bayes.language import parse_hypotheses
from coder.bayes.planning import Drawn, Population, design_analysis, smallest_n

LOOKS = range(20, 201, 20)
STEPS = {"Steps of 0.3 SD": 0.3, "Steps of 0.15 SD": 0.15, "No effect": 0.0}


def run() -> Iterator[Row]:
    three, equal, intervals, four, six, interaction = parse_hypotheses(
        "a<b<c; a=b=c; -0.1<b-a<0.7 & -0.1<c-b<0.7; a<b<c<d; a<b<c<d<e<f; d-c>b-a & a<b<d", "abcdef"
    )
    plans = [
        ("Three groups, ordering", three, "abc", {}),
        ("Three groups, minimal difference", MinimalDifference(three), "abc", {}),
        ("Three groups, all equal", equal, "abc", {}),
        ("Three groups, intervals, unequal variances", intervals, "abc", {"unequal_variances": True}),
        ("Four cells within, ordering", four, "abcd", {"blocks": ["abcd"], "correlation": 0.5}),
        ("2 × 2 mixed, interaction", interaction, "abcd", {"blocks": ["ab", "cd"], "correlation": 0.5}),
        ("Six groups, ordering", six, "abcdef", {}),
    ]
    for label, hypothesis, names, design in plans:
        for scenario, step in STEPS.items():
            population = Population(names, step * np.arange(len(names)), 1, **design)
            work = partial(design_analysis, hypothesis, population, looks=LOOKS, support=10, seed=1)
            yield Row(label, call(work, 1), case=scenario)
    (positive,) = parse_hypotheses("x > 0", "x")
    for scenario, step in STEPS.items():
        work = partial(design_analysis, positive, Drawn("x", [step], [[1]], df_lost=2), looks=LOOKS, support=10, seed=1)
        yield Row("A coefficient", call(work, 1), case=scenario)
        if step:
            search = partial(smallest_n, three, Population("abc", step * np.arange(3), 1), support=10, seed=1)
            yield Row("Three groups, ordering, the smallest fixed n", call(search, 1), case=scenario)
