"""Rationals, formulas, real roots and linear systems. Knows no MDP."""
