"""The models that a study file can name."""

from typing import Annotated, Any, get_args

from pydantic import BeforeValidator, Field

from coder.models.correlation.model import CorrelationSettings
from coder.models.counts.model import CountsSettings
from coder.models.means.model import MeansSettings
from coder.models.mediation.model import MediationSettings
from coder.models.ranks.model import RanksSettings
from coder.models.regression.model import FormulaSettings
from coder.models.supplied.model import SuppliedSettings


def _spelled_out(given: Any) -> Any:
    """A kind alone will do, and so will a formula."""
    if isinstance(given, str):
        return {"kind": "formula", "formula": given} if "~" in given else {"kind": given.strip().lower()}
    return {"kind": "formula", **given} if isinstance(given, dict) and "formula" in given else given


_Kinds = (
    MeansSettings
    | FormulaSettings
    | CorrelationSettings
    | CountsSettings
    | MediationSettings
    | RanksSettings
    | SuppliedSettings
)
AnyModel = Annotated[_Kinds, Field(discriminator="kind"), BeforeValidator(_spelled_out)]
BY_KIND = {get_args(each.model_fields["kind"].annotation)[0]: each for each in get_args(_Kinds)}
DEFAULT = MeansSettings()
