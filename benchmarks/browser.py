"""The app in a real browser, for benchmarks and tests alike."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from playwright.sync_api import Browser, BrowserContext, Page, sync_playwright

WORKBENCH = (sys.executable, "-m", "workbench", "--no-browser", "--port")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

_COLD_START = 240_000  # Milliseconds: the first page after an install waits for the kernels.
_IDLE = """() => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState
    === 'notRunning' && !document.querySelector('[data-testid=stSkeleton], [data-stale=true]')"""

_STILL = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`*, ::before, ::after {
    animation-duration: 0s !important; transition: none !important; caret-color: transparent;
  }`);
  document.adoptedStyleSheets.push(sheet);
}"""


@contextmanager
def serving(home: Path, command: Sequence[str] = WORKBENCH) -> Iterator[str]:
    """Run a command that ends in its port flag, with projects in ``home``. Gives the address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    home.mkdir(parents=True, exist_ok=True)
    environment = {**os.environ, "WORKBENCH_HOME": str(home)}
    with (home / "server.log").open("w") as log:
        server = subprocess.Popen(
            [*command, str(port)], env=environment, cwd=home, stdout=log, stderr=log
        )
    try:
        deadline = time.monotonic() + 90
        while not _listening(port):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The app did not start:\n{(home / 'server.log').read_text()}")
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        try:
            server.wait(10)
        except subprocess.TimeoutExpired:
            server.kill()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def lean_window(profile: Path) -> Iterator[BrowserContext]:
    """For tests. Its tabs share compiled scripts, and no processor stands in for a GPU."""
    with sync_playwright() as playwright:
        window = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=CHROMIUM,
            args=["--disable-gpu", "--disable-software-rasterizer", "--disable-smooth-scrolling"],
            viewport={"width": 1440, "height": 900},
        )
        window.set_default_timeout(45_000)
        window.add_init_script(_STILL)
        try:
            yield window
        finally:
            window.close()


def new_tab(browser: Browser, width: int = 1440, height: int = 900, dark: bool = False) -> Page:
    page = browser.new_page(
        viewport={"width": width, "height": height}, color_scheme="dark" if dark else "light"
    )
    page.set_default_timeout(45_000)
    return page


def visit(page: Page, address: str) -> None:
    page.goto(address)
    page.locator("[data-testid=stMain] :is(h1, [data-testid=stAlert])").first.wait_for(
        timeout=_COLD_START
    )
    settle(page)


def settle(page: Page, polling: float | Literal["raf"] = 50) -> float:
    """Wait until the page has stayed at rest for a moment, and say when it came to rest."""
    page.wait_for_timeout(50)
    while True:
        page.wait_for_function(_IDLE, polling=polling)
        rested = time.perf_counter()
        page.wait_for_timeout(250)
        if page.evaluate(_IDLE):
            return rested
