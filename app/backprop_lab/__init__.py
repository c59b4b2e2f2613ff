"""Backprop Lab: see and teach backpropagation, one checkable number at a time."""
