"""Runs spaCy's own components with the same weights and results, in less time.

Every matrix product covers one Doc, or one row. A BLAS may round differently for another shape,
so this is what keeps a Doc's annotation independent of the others in its batch.
"""

from .steps import Step, step_for

__all__ = ["Step", "step_for"]
