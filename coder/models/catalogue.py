"""The models that a study file can name."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from coder.models.means.model import MeansSettings
from coder.models.regression.model import FormulaSettings


def _spelled_out(given: Any) -> Any:
    """A kind alone will do, and so will a formula."""
    if isinstance(given, str):
        return {"kind": "formula", "formula": given} if "~" in given else {"kind": given.strip().lower()}
    return {"kind": "formula", **given} if isinstance(given, dict) and "formula" in given else given


AnyModel = Annotated[MeansSettings | FormulaSettings, Field(discriminator="kind"), BeforeValidator(_spelled_out)]
DEFAULT = MeansSettings()
