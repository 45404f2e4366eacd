// One field of the form. `enter(finding, final)` takes what is entered, where null retracts.

function formField(node, enter) {
  let shown = null;
  const states = node.states.map((state) =>
    make("button.state", { onclick: (event) => event.detail > 1 || enter(shown === state ? null : state) }, state),
  );
  const clear = make("button.clear", { ariaLabel: `Clear ${node.title}`, onclick: () => enter(null) }, "Clear");
  const hint = make("div.hint");
  const measure = node.curves && measurement(node, enter);
  const element = make(
    "div.field",
    { role: "group", ariaLabel: node.title },
    make("div.heading", {}, make("span.name", { title: node.comment }, node.title), clear),
    measure?.element,
    make("div.states", {}, ...states),
    hint,
  );

  function show(raw, forced, refusal) {
    let weights = null;
    try {
      shown = settled(node, raw ?? null);
      weights = shown === null ? null : weightsOf(node, shown);
    } catch {
      shown = raw;
    }
    const blamed = refusal?.culprits.includes(node.name) ?? false;
    element.classList.toggle("known", shown !== null);
    element.classList.toggle("refused", blamed);
    states.forEach((button, n) => {
      button.ariaPressed = shown === node.states[n];
      button.style.setProperty("--fit", weights?.[n] ?? 0);
    });
    measure?.show(shown, blamed);
    const fits = () => node.states.flatMap((state, n) => (weights[n] ? `${state} (${short(weights[n], 2)})` : []));
    const range = node.curves && rangeWords(node);
    let words = range ? `Takes ${range}` : "";
    if (weights && typeof shown !== "string") words = shown.words ?? `Counts as ${fits().join(", ")}`;
    setText(hint, blamed ? refusal.message : forced ? "Set by intervention, not observed" : words);
  }
  return { element, show };
}

// A box and a slider. The slider rests unmarked, and enters nothing, until it is moved.
function measurement(node, enter) {
  const [min, max, step] = node.slider;
  const box = make("input", { type: "text", ariaLabel: node.title, placeholder: "Unknown", autocomplete: "off" });
  if (node.plausible[0] !== null && node.plausible[0] >= 0) box.inputMode = "decimal"; // That keypad has no minus.
  const slider = make("input", { type: "range", ariaLabel: `${node.title}, slider`, min, max, step });
  const read = () => (box.value.trim() ? typed(node, box.value) : null);
  let [typing, shown, untouched] = [false, null, null];
  box.oninput = () => {
    typing = true;
    enter(read(), false);
    typing = false;
  };
  box.onchange = () => enter(read());
  slider.oninput = () => enter(slider.valueAsNumber, false);
  slider.onchange = () => enter(slider.valueAsNumber);
  // A finger that only scrolls the page may land on the slider, which must not enter a value.
  slider.onpointerdown = () => (untouched = shown);
  slider.onpointercancel = () => enter(untouched);

  function show(finding, blamed) {
    shown = finding;
    const measured = typeof finding === "number";
    const unread = typeof finding === "string" && !node.states.includes(finding);
    if (!typing) box.value = measured || unread ? finding : "";
    box.ariaInvalid = blamed;
    slider.classList.toggle("resting", !measured);
    if (slider.valueAsNumber !== finding) slider.value = measured ? finding : (min + max) / 2;
  }
  return { element: make("div.measure", {}, box, node.unit && make("span.unit", {}, node.unit), slider), show };
}
