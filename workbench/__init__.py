"""A workbench for knowledge that is both vague and uncertain.

``dir(workbench)`` lists the public names, and ``help`` on each gives an example. They are written
in ``__init__.pyi`` and imported on first use, so ``import workbench`` costs nothing.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
