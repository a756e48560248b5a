"""A bicycle-race simulator. `__init__.pyi` lists its exports, and `docs/python.md` says what is promised.

>>> import peloton
>>> result = peloton.Race(peloton.Scenario.load("mountain"), seed=1).run()
>>> result.results.head()  # doctest: +SKIP
"""

import lazy_loader

# Names load on first use, so that `peloton --help` does not wait for numba and pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
