// The answer, or why there is none, and what each finding has contributed.

function verdictParts(found) {
  const { node, state, probability, baseline, interval, action } = found;
  const figure = make("b.figure", {}, percent(probability));
  Object.assign(figure.dataset, { probability, ...(interval && { low: interval.low, high: interval.high }) });
  const change = changeWords(found);
  const [lead, choice, margin] = action ? actionWords(action) : [];
  const answer = make(
    "div",
    {},
    make(
      "div.headline",
      {},
      figure,
      make("div", {}, make("div.outcome", {}, `${node.title}: probability of “${state}”`), make("div.interval", {}, intervalWords(interval))),
    ),
    make(
      "div.gauge",
      { ariaHidden: true },
      stretch(make("span.level"), 0, probability),
      interval && stretch(make("span.spread"), interval.low, interval.high),
      stretch(make("span.before"), baseline, baseline),
    ),
    make("div.change", {}, [...found.notes, `${change[0].toUpperCase()}${change.slice(1)}.`, ...remarks(found)].join(" ")),
  );
  return action ? [answer, make("div.action", {}, lead, make("b", {}, choice), " ", make("div.margin", {}, margin))] : [answer];
}

// A host may know `remedies`, and hears which was chosen.
function refusalParts({ message, culprits, remedies = [] }, { nodes }, enter) {
  const button = (words, edit) => make("button", { onclick: (event) => event.detail > 1 || enter(edit) }, words);
  const buttons = [
    ...culprits.map((node) => button(`Retract ${nodes.get(node)?.title ?? node}`, { kind: "enter", node, finding: null })),
    ...remedies.map((label) => button(label, { kind: "remedy", label, message })),
  ];
  return [make("div.refusal", { role: "alert" }, make("b", {}, "No answer. "), message), make("div.states", {}, ...buttons)];
}

// The target's states, where the figure alone does not tell them all, and what each option is worth.
function detailParts({ node, beliefs, action }) {
  const row = (name, value, ...bar) => make("div.row", {}, make("span", {}, name), make("span.lane", {}, ...bar), make("span.number", {}, value));
  const shares = beliefs.get(node.name).map((share, n) => row(node.states[n], percent(share), stretch(make("span.level"), 0, share)));
  const options = (action?.options ?? []).map(({ name, worth }) => {
    const line = row(name, amount(action.costs ? 0 - worth : worth, action.unit));
    line.dataset.worth = worth;
    return line;
  });
  const heading = action?.costs ? "Expected cost of each action" : `${action?.title}: expected utility of each option`;
  return [...(shares.length > 2 ? [make("h2", {}, node.title), ...shares] : []), ...(options.length ? [make("h2", {}, heading), ...options] : [])];
}

function contributionParts(changes) {
  const widest = 2 * Math.max(0.01, ...changes.map(({ change }) => Math.abs(change)));
  const rows = changes.map(({ node, finding, forced, change }) => {
    const ends = [0.5, 0.5 + change / widest].sort((a, b) => a - b);
    const size = Math.abs(change) < 0.0005 ? "0.0" : `${change > 0 ? "+" : "−"}${(100 * Math.abs(change)).toFixed(1)}`;
    const row = make(
      "div.row",
      {},
      make("span", {}, `${node.title} ${forced ? "set to" : "is"} ${findingWords(node, finding)}`),
      make("span.lane.centred", {}, stretch(make(change > 0 ? "span.raises" : "span.lowers"), ...ends)),
      make("span.number", {}, size),
    );
    row.dataset.change = change;
    return row;
  });
  const hint = rows.length
    ? "In percentage points: the answer with the finding, less the answer without it."
    : "Enter what you know, and leave the rest empty.";
  return [make("h2", {}, "What each finding does"), ...rows, make("div.hint", {}, hint)];
}
