import os

from workbench import warmup

KERNEL = '"""A kernel."""\nfrom workbench.core.kernels import kernel\n'


def test_a_changed_kernel_is_compiled_again_with_its_callers_in_any_package(tmp_path, monkeypatch):
    sources = {
        "core/inner.py": KERNEL,
        "fca/middle.py": f"{KERNEL}from workbench.core.inner import inner\n",
        "gaps/outer.py": f"{KERNEL}from workbench.fca.middle import middle\n",
        "gaps/apart.py": KERNEL,
        "gaps/plots.py": "",
        "gaps/warmup.py": "",
    }
    for name, text in sources.items():
        path = tmp_path / name
        (path.parent / "__pycache__").mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        os.utime(path, (1, 1))
        if text:
            (cached := path.parent / "__pycache__" / f"{path.stem}.run-3.py311.nbi").touch()
            os.utime(cached, (2, 2))
    monkeypatch.setattr(warmup, "_ROOT", tmp_path)
    monkeypatch.setattr(warmup.subprocess, "Popen", lambda command: command[-1])

    assert warmup.start_compiling() == ["gaps"]
    warmup._stamp("gaps", warmup._kernel_sources()).touch()
    (tmp_path / "gaps/plots.py").write_text("# No kernel has changed.")
    assert warmup.start_compiling() == []
    assert len(list(tmp_path.rglob("*.nbi"))) == 4

    (tmp_path / "core/inner.py").write_text(f"{KERNEL}# This one has.")
    assert warmup.start_compiling() == ["gaps"]
    assert [path.name.split(".")[0] for path in tmp_path.rglob("*.nbi")] == ["apart"]
