// The ways in which a finding can be given. With the buttons of a node's states, each says which are
// `pressed` for a finding, and what finding a click on one `gives`, where null retracts.

const ONE_STATE = {
  pressed: (node, finding, n) => finding === node.states[n],
  gives: (node, finding, n) => (finding === node.states[n] ? null : node.states[n]),
};

const WAYS = {
  seen: { title: "As a value", ...ONE_STATE },
  words: {
    title: "In words",
    prompt: "Pick the word that fits how it looks.",
    pressed: (node, finding, n) => finding?.state === node.states[n],
    gives: (node, finding, n, hedge) => (finding?.state === node.states[n] ? null : termOf(node, node.states[n], hedge)),
  },
  weights: { title: "As weights", prompt: "Give each state a weight." },
  not: {
    title: "By ruling out",
    prompt: "Pick the states that it is not in.",
    pressed: (node, finding, n) => finding?.weights[n] === 0,
    gives(node, finding, n) {
      const weights = node.states.map((_, state) => Number((finding?.weights[state] === 0) === (state === n)));
      const out = node.states.filter((_, state) => !weights[state]);
      return out.length ? { way: "not", weights, words: `not ${out.join(" or ")}` } : null;
    },
  },
  forced: { title: "By intervention", prompt: "Setting it, as a treatment does, moves its effects and not its causes.", ...ONE_STATE },
};

const termOf = (node, state, hedge) => node.terms.find((term) => term.state === state && term.hedge === hedge) ?? null;
const sharesWords = (node, weights) => node.states.flatMap((state, n) => (weights[n] ? `${state} ${short(weights[n], 2)}` : [])).join(", ");

// A slider for the weight of each state.
function weighing(node, entry) {
  const finding = () => {
    const weights = sliders.map((slider, n) => (slider.valueAsNumber === shown[n] ? exact[n] : slider.valueAsNumber));
    return { way: "weights", weights, words: `uncertain (${sharesWords(node, weights)})` };
  };
  const sliders = node.states.map((state) => slider({ ariaLabel: `Weight of ${state}`, min: 0, max: 1, step: 0.01 }, finding, entry));
  let [exact, shown] = [[], []]; // A slider rounds its weight, which must not change until it is moved.
  return {
    element: make("div.weights", {}, ...node.states.flatMap((state, n) => [make("span", {}, state), sliders[n]])),
    show(weights) {
      exact = weights ?? node.states.map(() => 1);
      shown = sliders.map((each, n) => ((each.value = exact[n]), each.valueAsNumber));
    },
  };
}
