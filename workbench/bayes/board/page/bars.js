// Repaints the bars of a network that drawing/shapes.py has drawn. Only what differs is touched.

const setText = (element, text) => element.textContent === text || (element.textContent = text);
const setAttribute = (element, name, value) => element.getAttribute(name) === value || element.setAttribute(name, value);

function svgPart(parent, tag, name) {
  const found = parent.querySelector(`:scope > .${name}`);
  if (found) return found;
  const made = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  made.setAttribute("class", name);
  return made;
}

// A node with no beliefs gets empty bars.
function paintBars(svg, picture, model, { clues, beliefs, baselines, node: target }) {
  const clueOn = new Map(clues.map((clue) => [clue.node.name, clue]));
  for (const group of svg.querySelectorAll("[data-node]")) {
    const node = model.nodes.get(picture.nodes[group.dataset.node][0]);
    const bars = group.querySelectorAll("[data-bar]");
    if (!node || !bars.length) continue;
    const clue = clueOn.get(node.name);
    const tone = clue ? (clue.forced ? "forced" : "observed") : node === target ? "target" : node.latent ? "muted" : "plain";
    setAttribute(group, "class", `node ${tone}`);
    const [belief, before] = [beliefs.get(node.name) ?? [], baselines.get(node.name) ?? []];
    bars.forEach((bar, n) => paintBar(bar, belief[n], before[n], clue?.finding === node.states[n]));
    paintNote(group, clue ? `${node.decision ? "decided:" : clue.forced ? "set to" : "observed:"} ${findingWords(node, clue.finding).split(" (")[0]}` : "");
  }
  for (const edge of svg.querySelectorAll("[data-edge]")) {
    setAttribute(edge, "class", `edge ${clueOn.get(picture.edges[edge.dataset.edge][1])?.forced ? "muted" : "plain"}`);
  }
}

function paintBar(bar, share, baseline, marked) {
  const width = Number(bar.querySelector(".track").getAttribute("width"));
  const [label, value] = bar.querySelectorAll("text");
  bar.dataset.probability = share;
  setAttribute(bar, "class", marked ? "bar marked" : "bar");
  setAttribute(bar.querySelector(".fill"), "width", (width * (share ?? 0)).toFixed(1));
  const moved = Math.abs(share - baseline) >= 0.005;
  setAttribute(svgPart(bar, "path", "tick"), "d", moved ? `M${(width * baseline).toFixed(1)} 16l3.5 5h-7z` : "");
  const ticked = label.textContent.startsWith("✓ ") && !bar.getAttribute("aria-label").startsWith("✓ ");
  setText(label, (marked ? "✓ " : "") + label.textContent.slice(ticked ? 2 : 0));
  setText(value, share === undefined ? "" : percent(share));
}

function paintNote(group, words) {
  const frame = group.querySelector(".frame");
  const most = Math.floor((frame.getAttribute("width") - 20) / 5.8);
  const note = svgPart(group, "text", "note");
  setAttribute(note, "x", "10");
  setAttribute(note, "y", String(frame.getAttribute("height") - 10));
  setText(note, words.length > most ? `${words.slice(0, most - 1)}…` : words);
}
