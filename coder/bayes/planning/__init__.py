"""Bayes factor design analysis (Schönbrodt & Wagenmakers, 2018): simulate the planned study many times."""

from coder.bayes.planning.aims import Aim, SimulatedClaim, Together
from coder.bayes.planning.chances import DesignAnalysis, Look, PlanAnalysis, Simulated, Stop
from coder.bayes.planning.drawn import Drawn
from coder.bayes.planning.population import Population
from coder.bayes.planning.procedure import MAX_LOOKS, MAX_N, MAX_SIMULATIONS, Procedure
from coder.bayes.planning.simulable import Growing, Simulable
from coder.bayes.planning.single import design_analysis, smallest_n

__all__ = [
    "MAX_LOOKS",
    "MAX_N",
    "MAX_SIMULATIONS",
    "Aim",
    "DesignAnalysis",
    "Drawn",
    "Growing",
    "Look",
    "PlanAnalysis",
    "Population",
    "Procedure",
    "Simulable",
    "Simulated",
    "SimulatedClaim",
    "Stop",
    "Together",
    "design_analysis",
    "smallest_n",
]
