"""Shapes and a balance that meet a cardinality and a MeanIR.

The solver decides the data that a seed gives, so it must give the same bits on every machine. It
uses only integer counts, +, −, ×, ÷ and square roots, and adds floats strictly in order.
"""
