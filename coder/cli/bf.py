"""`repcoder bf`."""

import json
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coder.bayes.display import Displayed, Table

if TYPE_CHECKING:
    from coder.bayes.estimates import Estimates
    from coder.bayes.evaluated import BayesFactors
    from coder.bayes.synthesis import Sensitivity


class Decimal(StrEnum):
    point = "point"
    comma = "comma"


class PosteriorChoice(StrEnum):
    student = "student"
    normal = "normal"


class _Shown(Displayed):
    def __init__(self, table: Table) -> None:
        self.table = table

    def _content(self) -> list[Table]:
        return [self.table]


def _columns(help_text: str) -> object:
    return typer.Option(metavar="COLUMN", help=help_text)


def bf(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV, TSV, Excel, SPSS or Stata file.")],
    hypotheses: Annotated[str, typer.Argument(metavar="HYPOTHESES", help='Such as "a < b < c; a = b = c".')],
    fraction: Annotated[float, typer.Option(help="How much information the prior holds.")] = 3,
    posterior: Annotated[
        PosteriorChoice, typer.Option(help="normal takes the variance as known, as bain does.")
    ] = PosteriorChoice.student,
    outcome: Annotated[str | None, _columns("The scores, in raw data.")] = None,
    group: Annotated[list[str] | None, _columns("A factor. Repeat it to cross factors; levels join with _.")] = None,
    participant: Annotated[list[str] | None, _columns("The ids. Repeat it if ids start again at each site.")] = None,
    covariate: Annotated[list[str] | None, _columns("A number to adjust the means for. Repeatable.")] = None,
    unequal_variances: Annotated[bool, typer.Option("--unequal-variances", help="Do not pool variances.")] = False,
    sensitivity: Annotated[bool, typer.Option("--sensitivity", help="Also use fractions 1, 2 and 3.")] = False,
    sheet: Annotated[str, typer.Option(metavar="NAME", help="The sheet of a workbook.")] = "",
    decimal: Annotated[Decimal | None, typer.Option(help="The decimal mark, if 1,234 leaves it open.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Bayes factors for informative hypotheses, from summaries or raw data.

    \b
    repcoder bf summaries.csv "low < middle < high; low = middle = high"
    repcoder bf raw.csv "high > low" --outcome score --group condition --participant id

    Summaries have the columns group, mean, sd and n. In raw data, a factor that varies within participants is
    analysed within subjects, and a participant's trials are averaged.
    """
    from coder.bayes import synthesis
    from coder.bayes.api import bayes_factors
    from coder.data.adhoc import Options, read_estimates

    estimates, notes = read_estimates(
        Options(file, outcome, group or (), participant or (), covariate or (), unequal_variances, sheet, decimal)
    )
    result = bayes_factors(estimates, hypotheses, fraction, posterior=posterior.value)
    result = replace(result, notes=(*notes, *result.notes))
    others = synthesis.sensitivity(estimates, hypotheses, posterior=posterior.value) if sensitivity else None
    typer.echo(_json(estimates, result, others) if as_json else _text(estimates, result, others))


def _groups(estimates: "Estimates") -> list[tuple[str, float, float, float]]:
    return list(zip(estimates.names, estimates.values, estimates.sds, estimates.ns, strict=True))


def _json(estimates: "Estimates", result: "BayesFactors", others: "Sensitivity | None") -> str:
    groups = [dict(zip(("group", "mean", "sd", "n"), group, strict=True)) for group in _groups(estimates)]
    extra = {"sensitivity": others.to_dict()["results"]} if others else {}
    return json.dumps({**result.to_dict(), "groups": groups, **extra}, ensure_ascii=False, allow_nan=False)


def _text(estimates: "Estimates", result: "BayesFactors", others: "Sensitivity | None") -> str:
    header = ["Group", "Adjusted mean" if estimates.covariates else "Mean", "SD", "n"]
    groups = [[name, f"{mean:z.5g}", f"{sd:.5g}", f"{n:.12g}"] for name, mean, sd, n in _groups(estimates)]
    return "\n\n".join(str(part) for part in (_Shown([header, *groups]), result, others) if part)
