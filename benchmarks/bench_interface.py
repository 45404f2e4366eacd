"""Start-up and response times as a user meets them, by the clock on the wall.

A response runs from the release of the mouse button to the first frame painted after the picture
changed, by the browser's clock. The peer is a Streamlit page that only echoes its slider. Start-up
runs from the command to the drawn page, with the browser already open and the kernels compiled.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Locator, Page

import workbench as wb
from app import PAGES
from benchmarks.browser import WORKBENCH, chromium, new_tab, serving, settle, visit
from benchmarks.harness import DATA, Row, duration, speedup, wall_seconds

_ECHO = 'import streamlit as st\nst.title("Echo")\nst.text(st.slider("x", 0, 1000))\n'
_TURNS = 15
_WATCH = """(element) => {
    window.redrawn = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error("nothing was redrawn")), 10000);
        let start;
        const released = () => (start = performance.now());
        addEventListener("pointerup", released, {capture: true, once: true});
        const before = element.textContent;
        const observer = new MutationObserver(() => {
            if (!start || element.textContent === before) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
        });
        observer.observe(element, {subtree: true, childList: true, characterData: true});
    });
}"""


def run() -> Iterator[Row]:
    imports = [
        wall_seconds(partial(subprocess.check_call, [sys.executable, "-c", f"import {name}"]))
        for name in ("workbench", "pandas")
    ]
    yield speedup("`import workbench`, whole process", imports[0], "`import pandas`", imports[1], 1)
    with TemporaryDirectory() as folder, chromium() as browser:
        home = Path(folder)
        (home / "echo.py").write_text(_ECHO)
        flags = [
            "--server.headless=true",
            "--server.address=127.0.0.1",
            "--browser.gatherUsageStats=false",
        ]
        echo = [sys.executable, "-m", "streamlit", "run", "echo.py", *flags, "--server.port"]
        bare = median(_start(browser, home, echo, "[data-testid=stText]") for _ in range(3))
        for job, homes in [("first ever", ["a", "b", "c"]), ("again", ["a"] * 3)]:
            ours = median(_start(browser, home / name, WORKBENCH, "[data-node]") for name in homes)
            shown = f"{duration(ours)} ({ours / bare:.2f} of the peer)"
            job = f"`workbench` to the drawn example, {job}"
            yield Row(
                job, shown, f"bare page {duration(bare)}", "≤ 2 of the peer", ours <= 2 * bare
            )
        with serving(home, echo) as address:
            visit(page := new_tab(browser), address)
            echoed = _response(page, page.get_by_test_id("stText"), lambda turn: _slide(page, turn))
            page.close()
        with serving(home / "a") as address:
            yield from _what_if(new_tab(browser), address, home / "a", echoed)
            yield from _pages(new_tab(browser), address, home / "a")


def _start(browser: Browser, home: Path, command: Sequence[str], drawn: str) -> float:
    page, start = new_tab(browser), time.perf_counter()
    with serving(home, command) as address:
        page.goto(address)
        page.locator(drawn).first.wait_for()
        seconds = time.perf_counter() - start
        page.close()
    return seconds


def _response(page: Page, watched: Locator, act: Callable[[int], None]) -> float:
    times = []
    for turn in range(_TURNS):
        watched.evaluate(_WATCH)
        act(turn)
        times.append(page.evaluate("window.redrawn") / 1000)
        settle(page)
    return median(times)


def _slide(page: Page, turn: int) -> None:
    slider = page.get_by_test_id("stSlider").first
    thumb = slider.get_by_test_id("stSliderThumbValue").locator("..")
    track, start = slider.bounding_box(), thumb.bounding_box()
    if track and start:
        thumb.hover()
        page.mouse.down()
        x = track["x"] + track["width"] * (0.2 + 0.6 * (turn * 0.382 % 1))
        page.mouse.move(x, start["y"] + start["height"] / 2, steps=3)
        page.wait_for_timeout(100)
        page.mouse.up()


def _what_if(page: Page, address: str, home: Path, echoed: float) -> Iterator[Row]:
    def click(turn: int) -> None:
        page.locator("[data-node]").nth(1 + turn % 5).locator("[data-bar]").nth(turn % 2).click()

    example = wb.load_example().parts
    hepar2 = {"network": wb.load_network(DATA / "networks/bif/hepar2.bif.gz")}
    jobs: list[tuple[str, Mapping[str, object], float]] = [
        ("Click a state, example", example, 0.15),
        ("Click a state, `hepar2`", hepar2, 0.25),
    ]
    for job, parts, limit in jobs:
        visit(
            page, f"{address}/what_if?project={wb.Workspace(home).create('p', parts).folder.name}"
        )
        page.get_by_role("button", name="Show all").click()
        ours = _response(page, page.locator(".canvas"), click)
        target, met = f"< {duration(limit)}, or ≤ 1.5 of the peer", ours < max(limit, 1.5 * echoed)
        yield Row(job, duration(ours), f"echo page {duration(echoed)}", target, met)
    page.close()


def _pages(page: Page, address: str, home: Path) -> Iterator[Row]:
    """Each page on the example, when first opened and when opened again."""
    visit(
        page,
        f"{address}/?project={wb.Workspace(home).create('p', wb.load_example().parts).folder.name}",
    )
    titles = [title for entries in PAGES.values() for _, title, _ in entries]
    times: dict[str, list[str]] = {title: [] for title in titles}
    for title in [*titles[1:], titles[0]] * 2:
        start = time.perf_counter()
        page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).first.click()
        times[title].append(duration(settle(page, "raf") - start))
    for title, (first, again) in times.items():
        yield Row(f"Open the {title} page", f"{first}, then {again}")
