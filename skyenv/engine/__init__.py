"""The rules, each written once as a small function on NumPy records, and compiled by Numba.

Rules allocate nothing, raise nothing and use no strings. They trust their arguments, so all
input is checked before it gets here.
"""
