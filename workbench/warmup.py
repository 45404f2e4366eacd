"""Compile the kernels ahead of use: ``python -m workbench.warmup [PACKAGE]``.

A package's ``warmup.py`` calls the kernels that it needs, wherever they are declared.
"""

import hashlib
import re
import subprocess
import sys
from contextlib import suppress
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

_ROOT = Path(__file__).parent


def start_compiling() -> list[subprocess.Popen[bytes]]:
    """A process for each package whose kernels may not be in numba's disk cache yet."""
    sources = _kernel_sources()
    packages = [path.parent.name for path in _ROOT.glob("*/warmup.py")]
    if waiting := [package for package in packages if not _stamp(package, sources).exists()]:
        _drop_stale(sources)
    return [subprocess.Popen([sys.executable, "-m", "workbench.warmup", name]) for name in waiting]


def _kernel_sources() -> dict[Path, bytes]:
    """The files that declare kernels, or the operations that kernels are made of."""
    sources = {path: path.read_bytes() for path in sorted(_ROOT.rglob("*.py"))}
    declares = re.compile(rb"\nfrom (numba|workbench\.core\.kernels)\b").search
    return {path: text for path, text in sources.items() if declares(text)}


def _stamp(package: str, sources: dict[Path, bytes]) -> Path:
    """A file that exists once the package has been warmed up with these very kernels."""
    calls = (_ROOT / package / "warmup.py").read_bytes()
    state = hashlib.sha256(repr([sys.version, version("numba"), calls, *sources.values()]).encode())
    return _ROOT / package / "__pycache__" / f"compiled-{state.hexdigest()[:16]}"


def _drop_stale(sources: dict[Path, bytes]) -> None:
    """numba keeps a kernel's old code when one that it calls from another file has changed."""

    def changed(path: Path) -> float:
        names = re.findall(r"\nfrom workbench\.([\w.]+)", sources[path].decode())
        used = {_ROOT / f"{name.replace('.', '/')}.py" for name in names} & sources.keys()
        return max([path.stat().st_mtime, *map(changed, used)])

    for path in sources:
        with suppress(OSError):
            cache, newest = list(path.parent.glob(f"__pycache__/{path.stem}.*.nb?")), changed(path)
            if any(file.stat().st_mtime < newest for file in cache):
                for file in cache:
                    file.unlink()


def _compile(package: str) -> None:
    from workbench.core.kernels import can_be_kept

    if not can_be_kept():
        return
    stamp = _stamp(package, _kernel_sources())
    import_module(f"workbench.{package}.warmup").warm_up()
    with suppress(OSError):  # A read-only installation checks its cache again at each start.
        stamp.parent.mkdir(exist_ok=True)
        stamp.touch()


if __name__ == "__main__":
    if sys.argv[1:]:
        _compile(sys.argv[1])
    elif processes := start_compiling():
        print("Compiling the kernels, once. This takes about a minute.")
        sys.exit(max(abs(process.wait()) for process in processes))
