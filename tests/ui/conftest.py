import sys

import pytest


@pytest.fixture(autouse=True)
def _own_main(monkeypatch):
    """AppTest leaves its page as ``__main__``, which a process that is spawned later would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
