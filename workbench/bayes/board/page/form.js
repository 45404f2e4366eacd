// One field of the form. `board.draft(edit)` shows what is being dragged or typed, `board.finish()` enters
// that and `board.drop()` forgets it. `board.enter(edit)` enters at once.

const TYPING_PAUSE_MS = 1200;

function formField(node, board, allWays) {
  let [way, given, last] = ["seen", { raw: null, forced: false }, ""];
  const edit = (finding) => ({ kind: "enter", node: node.name, finding, forced: way === "forced" });
  const entry = { ...board, draft: (finding) => board.draft(edit(finding)) };
  const ownWay = () => (given.forced ? "forced" : (given.finding?.way ?? "seen"));
  const inHand = () => (ownWay() === way ? given.finding : null);
  const once = (find) => (event) => event.detail > 1 || board.enter(edit(find()));

  const states = node.states.map((state, n) => make("button.state", { onclick: once(() => WAYS[way].gives(node, inHand(), n, hedge.value)) }, state));
  const clear = make("button.clear", { ariaLabel: `Clear ${node.title}`, onclick: once(() => null) }, "Clear");
  const offered = Object.keys(WAYS).filter((key) => (key === "seen" || (allWays && !node.decision)) && (key !== "words" || node.terms?.length));
  const ways = make("select.way", { ariaLabel: `${node.title}, given as` }, ...offered.map((key) => new Option(WAYS[key].title, key)));
  ways.onchange = () => ((way = ways.value), paint());
  const hedges = [...new Set(node.terms?.map((term) => term.hedge))];
  const hedge = make("select", { ariaLabel: `${node.title}, how much` }, ...hedges.map((word) => new Option(word || "plainly", word)));
  hedge.onchange = () => inHand() && board.enter(edit(termOf(node, inHand().state, hedge.value)));
  const measure = node.curves && measurement(node, entry);
  let weights; // Built when first wanted, since a large network has many fields.
  const [buttons, hint] = [make("div.states", {}, hedge, ...states), make("div.hint")];
  const name = make("span.name", { title: node.comment }, node.title);
  const element = make(
    "div.field",
    { role: "group", ariaLabel: node.title },
    make("div.heading", {}, name, clear, offered.length > 1 && ways),
    measure?.element,
    buttons,
    hint,
  );

  const typing = () => measure?.typing() ?? false;

  function paint() {
    const { raw, finding, fits, blame, forced } = given;
    element.className = `field way-${way}${raw === null ? "" : " known"}${blame ? " refused" : ""}`;
    ways.value = way;
    hedge.hidden = way !== "words" || hedges.length < 2;
    if (way === "words" && inHand()) hedge.value = hedges.includes(finding.hedge) ? finding.hedge : "";
    if (way === "weights" && !weights) buttons.before((weights = weighing(node, entry)).element);
    weights?.show(ownWay() === "weights" ? finding.weights : null);
    states.forEach((button, n) => {
      button.ariaPressed = WAYS[way].pressed?.(node, inHand(), n) ?? false;
      button.style.setProperty("--fit", (way !== "not" && fits?.[n]) || 0);
    });
    measure?.show(raw, finding, Boolean(blame));
    const range = node.curves && rangeWords(node);
    let words = WAYS[way].prompt ?? (node.decision ? (raw === null ? "A decision. Leave it open to be advised." : "Decided") : range ? `Takes ${range}` : "");
    if (fits && typeof finding === "number") words = `Counts as ${sharesWords(node, fits)}`;
    else if (fits && (finding.words || ownWay() !== way)) words = `Now: ${findingWords(node, finding)}`;
    setText(hint, blame || (forced ? "Set by intervention, not observed" : words));
  }

  // The way in which the user is about to give a finding stays until the finding itself changes.
  function show(raw, forced, refusal) {
    const blame = refusal?.culprits.includes(node.name) ? refusal.message : "";
    const now = JSON.stringify([raw, forced]);
    if (now === last && blame === given.blame) return;
    given = { raw, forced, blame, finding: raw, fits: null };
    try {
      given.finding = settled(node, raw);
      given.fits = given.finding === null ? null : weightsOf(node, given.finding);
    } catch {} // The answer says why.
    const emptied = raw === null && typing();
    if (now !== last && !emptied) way = offered.includes(ownWay()) || forced ? ownWay() : "seen";
    last = now;
    paint();
  }
  return { element, show, typing };
}

// It enters nothing until it is moved, and one finding when it is let go.
function slider(properties, read, { draft, finish, drop }) {
  const input = make("input", { type: "range", ...properties });
  let held = false; // A key that repeats is one movement.
  input.oninput = () => draft(read());
  input.onkeydown = () => void (held = true);
  input.onchange = () => held || finish();
  input.onpointerup = input.onkeyup = input.onblur = () => ((held = false), finish());
  input.onpointercancel = drop; // A finger that only scrolls the page may land on a slider.
  return input;
}

// A box, and a slider under the curves of the states.
function measurement(node, entry) {
  const [min, max, step] = node.slider;
  const box = make("input", { type: "text", ariaLabel: node.title, placeholder: "Unknown", autocomplete: "off" });
  if (node.plausible[0] !== null && node.plausible[0] >= 0) box.inputMode = "decimal"; // That keypad has no minus.
  const range = slider({ ariaLabel: `${node.title}, slider`, min, max, step }, () => range.valueAsNumber, entry);
  const read = () => (box.value.trim() ? typed(node, box.value) : null);
  let pause;
  const finish = () => (clearTimeout(pause), entry.finish());
  box.oninput = () => {
    clearTimeout(pause);
    if (typeof read() !== "string") pause = setTimeout(finish, TYPING_PAUSE_MS);
    entry.draft(read());
  };
  box.onchange = box.onblur = finish;

  function show(raw, finding, blamed) {
    const measured = typeof finding === "number";
    const unread = typeof finding === "string" && !node.states.includes(finding);
    if (read() !== raw) box.value = measured || unread ? finding : "";
    box.ariaInvalid = blamed;
    range.classList.toggle("resting", !measured);
    if (range.valueAsNumber !== finding) range.value = measured ? finding : (min + max) / 2;
  }
  const value = make("div.value", {}, box, node.unit && make("span.unit", {}, node.unit));
  return { element: make("div.measure", {}, value, make("div.scale", {}, curves(node), range)), show, typing: () => box.matches(":focus") };
}

function curves({ curves, slider: [min, max] }) {
  const line = (curve) => {
    const bends = curve.filter(([x]) => min < x && x < max).flatMap(([x, ...degrees]) => degrees.map((y) => [x, y]));
    const corners = [[min, degree(curve, min)], ...bends, [max, degree(curve, max)]];
    return `<path d="M0 1L${corners.map(([x, y]) => `${(x - min) / (max - min)} ${1 - y}`).join("L")}L1 1"/>`;
  };
  return make("div.curves", { ariaHidden: true, innerHTML: `<svg viewBox="0 0 1 1" preserveAspectRatio="none">${curves.map(line).join("")}</svg>` });
}
