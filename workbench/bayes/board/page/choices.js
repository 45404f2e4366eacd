// The choice of a saved scenario, and of the question.

function scenarioButtons(enter) {
  let [offered, buttons] = [[], []];
  const [row, comment] = [make("div.states"), make("div.hint")];
  const element = make("div.scenarios", { role: "group", ariaLabel: "Scenarios", hidden: true }, row, comment);
  const holds = (question, scenario) =>
    scenario.method === (question.method ?? scenario.method) &&
    ["findings", "forced"].every(
      (part) =>
        scenario[part].length === question[part].size &&
        scenario[part].every(([name, finding]) => JSON.stringify(question[part].get(name)) === JSON.stringify(finding)),
    );
  return {
    element,
    offer(scenarios) {
      if (JSON.stringify(scenarios) === JSON.stringify(offered)) return;
      offered = scenarios;
      buttons = offered.map((each) => make("button.state", { title: each.comment, onclick: () => enter({ kind: "load", ...each }) }, each.name));
      row.replaceChildren(make("span", {}, "Scenarios"), ...buttons);
      element.hidden = !offered.length;
      comment.hidden = !offered.some((each) => each.comment);
    },
    show(question) {
      const shown = offered.findIndex((scenario) => holds(question, scenario));
      buttons.forEach((button, n) => (button.ariaPressed = n === shown));
      setText(comment, (comment.title = offered[shown]?.comment ?? ""));
    },
  };
}

// A box is touched only when the question changes, so that one which is open stays open.
function questionBoxes({ nodes }, outcomeOf, enter) {
  let shown = {};
  const targets = make("select", { ariaLabel: "Ask about" }, ...[...nodes.values()].filter((node) => !node.decision).map(({ name, title }) => new Option(title, name)));
  const outcomes = make("select", { ariaLabel: "Outcome" });
  targets.onchange = () => enter({ kind: "ask", target: targets.value, state: outcomeOf(targets.value) });
  outcomes.onchange = () => enter({ kind: "ask", target: shown.target, state: outcomes.selectedIndex ? outcomes.value : null });
  return {
    element: make("div.asking", {}, make("label", {}, "Ask about", targets), make("label", {}, "Outcome", outcomes)),
    show({ target, state }) {
      if (target === shown.target && state === shown.state) return;
      const states = nodes.get(target)?.states ?? [];
      if (target !== shown.target) outcomes.replaceChildren(new Option("The likeliest"), ...states.map((each) => new Option(each, each)));
      targets.value = target;
      outcomes.selectedIndex = 1 + states.indexOf(state);
      shown = { target, state };
    },
  };
}
