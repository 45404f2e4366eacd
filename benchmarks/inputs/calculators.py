"""Findings for a calculator, and what it then shows."""

from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote, urlencode

import numpy as np
from playwright.sync_api import Page

import workbench as wb
from workbench.bayes.inference.evidence import value_span

_READ = """async (fragment) => {
  history.replaceState(null, "", "#-");
  await new Promise((done) => {
    addEventListener("hashchange", () => setTimeout(done), { once: true });
    location.hash = fragment;
  });
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const figure = document.querySelector(".figure")?.dataset;
  return {
    refusal: document.querySelector(".refusal")?.textContent ?? null,
    outcome: document.querySelector(".outcome")?.textContent,
    answer: figure && [figure.probability, figure.low, figure.high].filter(Boolean).map(Number),
    advice: document.querySelector(".action b")?.textContent,
    worths: all(document, "[data-worth]").map((row) =>
      [row.firstChild.textContent, Number(row.dataset.worth)]),
    changes: all(document, "[data-change]").map((row) => Number(row.dataset.change)),
    bars: all(document, "[data-node]").map((node) =>
      all(node, "[data-bar]").map((bar) => Number(bar.dataset.probability))),
  };
}"""


def random_findings(net: wb.Network, count: int) -> Iterator[dict[str, Any]]:
    """Some states and measurements, which may well be impossible together."""
    rng, nodes = np.random.default_rng(0), list(net.nodes.values())
    for _ in range(count):
        chosen = rng.permutation(len(nodes))[: rng.integers(1, min(len(nodes), 8) + 1)]
        yield {
            node.name: rng.uniform(*value_span(node))
            if node.fuzzy
            else node.states[rng.integers(len(node.states))]
            for node in (nodes[place] for place in chosen)
        }


def read_calculator(page: Page, evidence: Mapping[str, Any]) -> dict[str, Any]:
    """Put findings in the address of the open calculator, and read every figure in full."""
    return page.evaluate(_READ, urlencode(evidence, quote_via=quote))
