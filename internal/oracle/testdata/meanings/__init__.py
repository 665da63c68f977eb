"""What each operation means in NumPy. Each departure from the plain call is one that docs/reference.md lists.

Each module enters its operations in MEANINGS when it is imported. A meaning returns an exact result, or a Near or a Such
from bounds.py. Where the call must fail, it raises one of the REFUSALS of judge.py.
"""

from . import creation, elementwise, files, indexing, order, placement, products, reading, reductions
from .elementwise import means_as_in_table
from .table import MEANINGS, VIEWS, Step
