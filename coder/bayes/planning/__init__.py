"""Bayes factor design analysis (Schönbrodt & Wagenmakers, 2018): simulate the planned study many times."""

from coder.bayes.planning.drawn import Drawn
from coder.bayes.planning.population import Population
from coder.bayes.planning.simulable import Growing, Simulable
from coder.bayes.planning.single import DesignAnalysis, Look, Simulated, design_analysis, smallest_n

__all__ = [
    "DesignAnalysis",
    "Drawn",
    "Growing",
    "Look",
    "Population",
    "Simulable",
    "Simulated",
    "design_analysis",
    "smallest_n",
]
