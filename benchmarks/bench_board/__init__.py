"""The board in Chromium: whether it equals ``query``, and how soon it follows a slider.

A slider is timed by the browser's clock, from its event until the new bars are laid out. The frame
that shows them follows at the screen's next refresh.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Page

import workbench as wb
from benchmarks.browser import chromium, new_tab, serving, visit
from benchmarks.harness import DATA, Row, duration
from benchmarks.inputs.calculators import random_findings, read_calculator

_DRAG = """async (slider) => {
  const times = [];
  for (let turn = 0; turn < 41; turn++) {
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    slider.value = Number(slider.min) + (slider.max - slider.min) * (0.2 + turn / 70);
    const start = performance.now();
    slider.dispatchEvent(new Event("input"));
    document.body.getBoundingClientRect();
    times.push((performance.now() - start) / 1000);
  }
  return times;
}"""
_FINDINGS = 12


def run() -> Iterator[Row]:
    with TemporaryDirectory() as folder, chromium() as browser:
        home, page = Path(folder), new_tab(browser)
        page.context.set_offline(True)
        yield from _shared_networks(page, home)
        page.context.set_offline(False)
        with serving(home) as address:
            for name, net, limit in (
                ("example", wb.load_example().network, 16),
                ("`hepar2`", _hepar2(), 33),
            ):
                wb.save_calculator(net, path := home / f"{limit}.html")
                page.goto(path.as_uri())
                yield _dragged(page, f"Calculator, slider to bars, {name}", limit / 1000)
                project = wb.Workspace(home).create("p", {"network": net})
                visit(page, f"{address}/what_if?project={project.folder.name}")
                yield _dragged(page, f"What if, slider to bars, {name}", limit / 1000)


def _hepar2() -> wb.Network:
    """It has no measurement of its own, so age becomes one."""
    net = wb.load_network(DATA / "networks/bif/hepar2.bif.gz")
    curves = [wb.Membership("triangular", (age - 25, age, age + 25)) for age in (80, 58, 40, 15)]
    return net.with_nodes(replace(net.nodes["age"], memberships=tuple(curves), range=(0, 100)))


def _dragged(page: Page, job: str, limit: float) -> Row:
    seconds = median(page.get_by_role("slider").first.evaluate(_DRAG))
    page.get_by_text("observed:").first.wait_for(state="attached")
    return Row(job, duration(seconds), "", f"< {duration(limit)}", seconds < limit)


def _shared_networks(page: Page, home: Path) -> Iterator[Row]:
    errors, sizes, refused = {}, {}, []
    for source in sorted(DATA.glob("networks/bif/*.bif*")):
        name, net = source.name.partition(".")[0], wb.load_network(source)
        if len(net) >= 100:
            continue
        try:
            wb.save_calculator(net, path := home / f"{name}.html")
        except wb.TooLarge:
            refused.append(f"`{name}`")
            continue
        page.goto(path.as_uri())
        sizes[name] = path.stat().st_size
        errors[name] = max(_error(page, net, each) for each in random_findings(net, _FINDINGS))
    job = f"Largest difference from `query`, {len(errors)} networks"
    worst = max(errors.values())
    too_large = f"; too large: {', '.join(refused)}" * bool(refused)
    yield Row(job, f"{worst:.0e}{too_large}", "", "< 1e-9", worst < 1e-9)
    size = sizes["insurance"]
    yield Row(
        "The file of `insurance`, 27 nodes", f"{size / 1000:.0f} kB", "", "< 500 kB", size < 5e5
    )


def _error(page: Page, net: wb.Network, evidence: dict[str, str]) -> float:
    shown = read_calculator(page, evidence)
    try:
        beliefs = wb.query(net, evidence)
    except wb.ImpossibleEvidence:
        return float(not shown["refusal"])
    expected = [share for name in net.nodes for share in beliefs[name].values()]
    return float(abs(np.concatenate(shown["bars"]) - expected).max())
