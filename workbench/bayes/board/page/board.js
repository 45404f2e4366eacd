// The whole board in `root`. `changed(question, found, final)` hears of each change by the user,
// where `found` is the answer or a Refusal. The result's `show(question)` puts another question.

const QUICK_PRODUCTS = 1e6; // Past this many, contributions wait until the user pauses.

function mountBoard(root, data, changed) {
  const solver = new Solver(data);
  const nodes = [...solver.nodes.values()];
  const outcomeOf = (name) => data.outcomes[nodes.findIndex((node) => node.name === name)];
  const blank = () => ({ findings: new Map(), forced: new Map(), target: data.target, state: outcomeOf(data.target) });
  let question = blank();
  let pause;

  const change = (changes, final = true) => changed((question = { ...question, ...changes }), paint(), final);
  function enter(name, finding, final) {
    const [findings, forced] = [new Map(question.findings), new Map(question.forced)];
    if (finding !== null) (forced.has(name) ? forced : findings).set(name, finding);
    else [findings, forced].forEach((given) => given.delete(name));
    change({ findings, forced }, final);
  }
  const load = ({ findings = [], forced = [] }) => change({ findings: new Map(findings), forced: new Map(forced) });
  const isShown = (scenario) =>
    ["findings", "forced"].every(
      (part) =>
        scenario[part].length === question[part].size &&
        scenario[part].every(([name, finding]) => JSON.stringify(question[part].get(name)) === JSON.stringify(finding)),
    );

  const fields = new Map(nodes.map((node) => [node, formField(node, (...entered) => enter(node.name, ...entered))]));
  const scenarios = data.scenarios.map((each) => make("button.state", { onclick: () => load(each) }, each.name));
  const targets = make("select", { ariaLabel: "Ask about" }, ...nodes.map(({ name, title }) => new Option(title, name)));
  const outcomes = make("select", { ariaLabel: "Outcome" });
  targets.onchange = () => change({ target: targets.value, state: outcomeOf(targets.value) });
  outcomes.onchange = () => change({ state: outcomes.selectedIndex ? outcomes.value : null });
  const [verdict, details, reasons] = [make("div.verdict", { role: "status" }), make("div"), make("div.reasons")];
  const [comment, picture] = [make("div.hint"), make("div.picture", { innerHTML: data.svg })];
  const svg = picture.firstElementChild;
  svg.style.minWidth = `${0.65 * svg.getAttribute("width")}px`;
  svg.onclick = (event) => {
    const bar = event.target.closest("[data-bar]");
    const node = solver.nodes.get(data.drawn[bar?.closest("[data-node]").dataset.node]);
    if (!node || event.detail > 1) return;
    const [state, now] = [node.states[bar.dataset.bar], question.findings.get(node.name) ?? question.forced.get(node.name)];
    enter(node.name, now === state ? null : state);
  };

  root.classList.add("wb-board");
  root.replaceChildren(
    make(
      "div.columns",
      {},
      make("div.side", {}, verdict, make("div.explanation", {}, reasons, details, make("div.asking", {}, make("label", {}, "Ask about", targets), make("label", {}, "Outcome", outcomes)))),
      make(
        "div.form",
        {},
        scenarios.length > 0 && make("div.scenarios", {}, make("h2", {}, "Scenarios"), make("div.states", {}, ...scenarios), comment),
        make("div.heading", {}, make("h2", {}, "Findings"), make("button", { onclick: () => load({}) }, "Clear all")),
        make("div.fields", {}, ...[...fields.values()].map(({ element }) => element)),
      ),
    ),
    make("h2", {}, "The network"),
    picture,
    make("div.hint", {}, "Click a state to observe it, and again to take it back. ▲ marks the probability before any finding."),
  );

  function solve() {
    try {
      const [set] = question.forced.keys();
      if (set !== undefined && !data.causal) {
        throw new Refusal("The arrows came from data and may not be causes, so nothing can be set.", set);
      }
      if (question.state !== null && !solver.node(question.target).states.includes(question.state)) {
        throw new Refusal(`The outcome cannot be “${question.state}”. Choose another.`);
      }
      return solver.answer(question);
    } catch (error) {
      if (error instanceof Refusal) return error;
      throw error;
    }
  }

  function paintForm(refusal) {
    for (const [node, field] of fields) {
      const raw = question.findings.get(node.name) ?? question.forced.get(node.name);
      field.element.hidden = raw === undefined && (node.name === question.target || node.latent);
      field.show(raw, question.forced.has(node.name), refusal);
    }
    const shown = data.scenarios.findIndex(isShown);
    scenarios.forEach((button, n) => (button.ariaPressed = n === shown));
    setText(comment, data.scenarios[shown]?.comment ?? "");
    if (outcomes.about !== question.target) {
      const states = solver.nodes.get((outcomes.about = targets.value = question.target))?.states ?? [];
      outcomes.replaceChildren(new Option("The likeliest"), ...states.map((state) => new Option(state, state)));
    }
    outcomes.selectedIndex = 1 + (solver.nodes.get(question.target)?.states.indexOf(question.state) ?? -1);
  }

  function paint() {
    const found = solve();
    const refusal = found instanceof Refusal ? found : null;
    const titleOf = (name) => solver.nodes.get(name)?.title ?? name;
    paintForm(refusal);
    root.classList.toggle("unanswered", Boolean(refusal));
    // Leaving a box for a Retract button repaints, which must not take the button from under the pointer.
    if (!refusal) verdict.replaceChildren(...verdictParts(found));
    else if (verdict.refused !== refusal.message) verdict.replaceChildren(...refusalParts(refusal, titleOf, (name) => enter(name, null)));
    verdict.refused = refusal?.message;
    details.replaceChildren(...(refusal ? [] : detailParts(found)));
    paintBars(svg, data, solver, refusal ? { clues: [], beliefs: solver.baseline } : found);
    const explain = () => reasons.replaceChildren(...(refusal ? [] : contributionParts(solver.contributions(found))));
    clearTimeout(pause);
    if (refusal || solver.products * found.clues.length < QUICK_PRODUCTS) explain();
    else [pause] = [setTimeout(explain, 250), reasons.replaceChildren()];
    return found;
  }

  return {
    solver,
    blank,
    show(next) {
      question = next;
      return paint();
    },
  };
}
