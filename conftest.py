import os

import pytest

# Two test workers on two cores gain nothing from threads inside BLAS.
for setting in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(setting, "1")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the run if any test skips")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    skipped = reporter.stats.get("skipped", []) if reporter else []
    if session.config.getoption("--no-skips") and any("hub" not in r.keywords for r in skipped):
        reporter.write_line("\nSome tests skipped, which --no-skips counts as a failure.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def _own_folders(request, tmp_path, monkeypatch):
    """No test sees the projects of whoever runs it, and a docstring's example may save files."""
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "projects"))
    if isinstance(request.node, pytest.DoctestItem):
        monkeypatch.chdir(tmp_path)
