// The solver, the banner and the slider of the What-if page. They meet each other, and the graph that
// graph_view.js puts there, in one shared object. `preview` is the value of a slider in motion.
const shared = (globalThis.liveBoard ??= {});

export default function (component) {
  const { data, parentElement } = component;
  shared.repaint = repaint;
  if (data.part === "solver") {
    if (shared.name !== data.name) Object.assign(shared, { name: data.name, solver: new Solver(data.model) });
  } else {
    const root = parentElement.querySelector("div");
    root.built ??= data.part === "banner" ? banner(root) : slider(root);
    shared[data.part] = Object.assign(root.built, { data, letters: outbox(component) });
  }
  repaint();
  return () => shared.preview && setTimeout(repaint);
}

const liveGraph = () => (shared.graph?.svg.isConnected ? shared.graph : null);

// The server's question after the events that it has yet to see, which it will treat alike.
function questionAfter({ findings, forced, ...rest }, events) {
  const question = { ...rest, findings: new Map(findings), forced: new Map(forced) };
  for (const { kind, node, bar, value } of events) {
    const given = kind === "bar" && question.forced.has(node) ? question.forced : question.findings;
    if (kind === "value") question.forced.delete(node);
    if (kind === "bar" && given.get(node) === bar) given.delete(node);
    else given.set(node, kind === "bar" ? bar : value);
  }
  return question;
}

function repaint() {
  if (!shared.slider?.input.isConnected) shared.preview = null; // It left the page in mid-drag.
  const graph = liveGraph();
  const events = [...(graph?.letters.waiting.map(({ event }) => event) ?? []), ...(shared.preview ? [shared.preview] : [])];
  const ahead = events.filter(({ kind }) => kind === "bar" || kind === "value");
  const question = graph && questionAfter(graph.data.live, ahead);
  shared.slider?.show(question ? question.findings.get(shared.slider.data.node) : shared.slider.data.value);
  const solvable = shared.solver && question?.solver === shared.name;
  if (!solvable || !(ahead.length || graph.svg.painted)) return shared.banner?.show(...shared.banner.data.said);

  const { solver } = shared;
  const drawing = { drawn: graph.data.nodes.map(([name]) => name), arcs: graph.data.edges.map(([, to]) => to) };
  graph.svg.painted = true;
  try {
    const found = solver.answer(question);
    paintBars(graph.svg, drawing, solver, found);
    shared.banner?.show(...(ahead.length ? sentences(found) : shared.banner.data.said));
  } catch (error) {
    if (!error.culprits) throw error; // The solver may come from another copy of this script.
    paintBars(graph.svg, drawing, solver, { clues: [], beliefs: solver.baseline });
    shared.banner?.show("None", error.message, "");
  }
}

function sentences(found) {
  const { node, state, probability, interval, action } = found;
  const range = intervalWords(interval) && ` (${intervalWords(interval)})`;
  const first = `The probability that ${node.title} is ${state} is ${chance(probability)}${range}, ${changeWords(found)}.`;
  return [percent(probability), [first, ...remarks(found)].join(" "), action ? actionWords(action)[0] : ""];
}

function banner(root) {
  const parts = [make("b.figure"), make("span.sentence"), make("b")];
  const advice = make("span.advice", {}, "Recommended: ", parts[2]);
  Object.assign(root, { className: "answer", role: "status" }).dataset.testid = "answer";
  root.append(parts[0], parts[1], advice);
  return {
    show(...said) {
      parts.forEach((part, n) => setText(part, said[n]));
      advice.hidden = !said[2];
    },
  };
}

function slider(root) {
  const [label, input] = [make("span"), make("input", { type: "range", step: "any" })];
  root.append(make("label.slider", {}, label, input));
  const part = {
    input,
    show(value) {
      const { scale: [min, max, step], unit } = part.data;
      const measured = typeof value === "number";
      setText(label, measured ? `Value: ${withUnit(short(value, 12), unit)}` : "No value yet: move this or type one");
      input.classList.toggle("resting", !measured);
      if (!shared.preview) Object.assign(input, { min, max, step, value: measured ? value : (min + max) / 2 });
    },
  };
  // Through the graph's outbox, so that values and clicks reach the server in their order.
  const letGo = (entered) => {
    const { preview } = shared;
    shared.preview = null;
    if (preview && entered) (liveGraph() ?? part).letters.send(preview);
    repaint();
  };
  input.oninput = () => {
    shared.preview = { kind: "value", node: part.data.node, value: input.valueAsNumber };
    repaint();
  };
  input.onchange = input.onpointerup = input.onblur = () => letGo(true);
  input.onpointercancel = () => letGo(false);
  shared.preview = null;
  return part;
}
