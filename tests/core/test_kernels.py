import importlib
import subprocess
import sys

from numba.core import caching

from workbench.core.kernels import can_be_kept

SOURCE = "from workbench.core.kernels import kernel\n@kernel\ndef twice(x):\n    return 2 * x\n"
INTERRUPTED = """
import collections, signal, sys, threading, numpy as np
from workbench import cli
from workbench.core.kernels import kernel
Pair = collections.namedtuple("Pair", "a b")
@kernel
def wait(state):
    state[0] = 1
    while state[1] == 0:
        state[2] = np.random.random()
    return Pair(state, state)
def interrupt():
    while not state[0]:
        pass
    signal.raise_signal(signal.SIGINT)
    state[1] = 1
signal.signal(signal.SIGINT, signal.default_int_handler)
state = np.zeros(4)
threading.Thread(target=interrupt, daemon=True).start()
cli.import_module = lambda _: wait(state)
sys.exit(cli.main([]))
"""


def test_a_read_only_install_reads_what_it_has_and_compiles_the_rest(tmp_path, monkeypatch):
    def refuse(_):
        raise PermissionError

    (tmp_path / "doubling.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    module = importlib.import_module("doubling")
    assert (module.twice(2), can_be_kept()) == (4, True)

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    twice = importlib.reload(module).twice
    assert (twice(2), twice(0.5), can_be_kept()) == (4, 1.0, False)
    assert (twice.stats.cache_hits.total(), twice.stats.cache_misses.total()) == (1, 1)
    assert len(list(tmp_path.rglob("*.nbc"))) == 1


def test_every_kernel_loads_without_numbas_compiler():
    code = """if True:
        import importlib, pathlib, sys, workbench
        for path in pathlib.Path(workbench.__file__).parent.glob("*/warmup.py"):
            importlib.import_module(f"workbench.{path.parent.name}.warmup").warm_up()
        sys.exit("numba.np.arraymath" in sys.modules)"""
    subprocess.run([sys.executable, "-m", "workbench.warmup"], check=True)
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_ctrl_c_in_a_kernel_that_returns_a_named_tuple_is_an_interruption(tmp_path):
    (script := tmp_path / "waiting.py").write_text(INTERRUPTED)
    assert subprocess.run([sys.executable, script], timeout=100).returncode == 130
