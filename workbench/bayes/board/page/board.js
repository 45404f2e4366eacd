// The whole board. Its host keeps the question: it hears each edit, and shows the question that results.
// Only what is still being dragged or typed is the board's own, so no news from the host can disturb that.

const QUICK_PRODUCTS = 1e6; // Past this many, contributions wait until the user pauses.
const MANY_FIELDS = 12;

// An edit says how things are to be, and never toggles, so one that is repeated does no harm.
function edited(question, edit) {
  if (edit.kind === "ask") return { ...question, target: edit.target, state: edit.state };
  if (edit.kind === "load") {
    return { ...question, findings: new Map(edit.findings), forced: new Map(edit.forced), method: edit.method ?? question.method };
  }
  if (edit.kind !== "enter") return question;
  const [findings, forced] = [new Map(question.findings), new Map(question.forced)];
  [findings, forced].forEach((given) => given.delete(edit.node));
  if (edit.finding !== null) (edit.forced ? forced : findings).set(edit.node, edit.finding);
  return { ...question, findings, forced };
}

// A host may give its own `answer(question, drafting)`: an answer, a Refusal, or null while it waits for one.
// It may hear in `pointed(name)` of a click on a node. Without `explains`, the reasons are left out.
function mountBoard(root, data, { heard, answer, pointed, explains = true }) {
  const model = data.program ? new Solver(data) : new Model(data);
  const nodes = [...model.nodes.values()];
  const outcomeOf = (name) => data.outcomes[nodes.findIndex((node) => node.name === name)];
  const blank = () => ({ findings: new Map(), forced: new Map(), target: data.target, state: outcomeOf(data.target) });
  let [question, draft, drawing, found, pause] = [blank(), null];
  const inView = () => (draft ? edited(question, draft) : question);
  const givenOn = (name, { findings, forced } = inView()) => findings.get(name) ?? forced.get(name) ?? null;

  const entry = {
    draft(edit) {
      if (draft?.node !== edit.node) entry.finish();
      draft = edit;
      paint();
    },
    finish() {
      const edit = draft;
      draft = null;
      if (edit) heard(edit);
    },
    drop: () => ((draft = null), paint()),
    enter: (edit) => (entry.finish(), heard(edit)),
  };
  const fields = new Map(nodes.map((node) => [node, formField(node, entry, data.ways)]));
  const [scenarios, asking] = [scenarioButtons(entry.enter), questionBoxes(model, outcomeOf, entry.enter)];
  const search = make("input", { type: "text", ariaLabel: "Find a node", placeholder: "Find", oninput: () => paint() });
  const [onlyEntered, count] = [make("input", { type: "checkbox", onchange: () => paint() }), make("span")];
  const clear = make("button", { onclick: () => entry.enter({ kind: "load", findings: [], forced: [] }) }, "Clear all");
  const [verdict, details, reasons] = [make("div.verdict", { role: "status" }), make("div"), make("div.reasons")];
  verdict.dataset.testid = "answer";
  const picture = make("div.picture");
  const viewer = mountViewer(picture);
  const list = make("div.fields", {}, ...[...fields.values()].map(({ element }) => element));
  const heading = make("div.heading", {}, make("h2", {}, "Findings"), clear);
  const sieve = nodes.length > MANY_FIELDS && make("div.heading", {}, search, make("label", {}, onlyEntered, count));
  root.classList.add("wb-board");
  root.replaceChildren(
    make(
      "div.columns",
      {},
      make("div.side", {}, verdict, asking.element, explains ? make("div.explanation", {}, reasons, details) : picture),
      make("div.form", {}, heading, sieve, make("div.entries", {}, scenarios.element, list)),
    ),
  );
  if (explains) root.append(make("h2", {}, "The network"), picture);

  function clicked({ kind, node: name, bar }) {
    const node = model.nodes.get(name);
    if (node && kind === "bar") {
      entry.enter({ kind: "enter", node: name, finding: givenOn(name) === bar ? null : bar, forced: inView().forced.has(name) });
    } else if (node && kind === "node") {
      [search.value, onlyEntered.checked] = ["", false];
      paint();
      fields.get(node).element.scrollIntoView({ block: "nearest" });
      fields.get(node).element.animate({ background: ["#2f7fc155", "transparent"] }, 1200);
      pointed?.(name);
    }
  }

  function solve(asked) {
    try {
      const [set] = asked.forced.keys();
      if (set !== undefined && !data.causal) {
        throw new Refusal("The arrows came from data and may not be causes, so nothing can be set.", set);
      }
      if (asked.state !== null && !model.node(asked.target).states.includes(asked.state)) {
        throw new Refusal(`The outcome cannot be “${asked.state}”. Choose another.`);
      }
      return model.answer(asked);
    } catch (error) {
      if (error instanceof Refusal) return error;
      throw error;
    }
  }

  function paintForm(asked, refusal) {
    const sought = search.value.trim().toLowerCase();
    for (const [node, field] of fields) {
      const raw = givenOn(node.name, asked);
      const idle = raw === null && (onlyEntered.checked || node.name === asked.target || node.latent || (node.decision && data.costs));
      const hidden = sought ? !node.title.toLowerCase().includes(sought) : idle && !field.typing();
      if (field.element.hidden !== hidden) field.element.hidden = hidden;
      field.show(raw, asked.forced.has(node.name), refusal);
    }
    setText(count, `Only those entered (${asked.findings.size + asked.forced.size})`);
    scenarios.show(asked);
    asking.show(asked);
  }

  function paintPicture() {
    if (!drawing?.svg || !found) return;
    const { baseline } = model;
    paintBars(drawing.svg, drawing.picture, model, found instanceof Refusal ? { clues: [], beliefs: baseline, baselines: baseline } : found);
  }

  function paint() {
    const asked = inView();
    const fresh = (answer ?? solve)(asked, Boolean(draft));
    const refusal = fresh instanceof Refusal ? fresh : null;
    paintForm(asked, refusal);
    root.classList.toggle("waiting", !fresh);
    if (!fresh) return;
    found = fresh;
    root.classList.toggle("unanswered", Boolean(refusal));
    // Leaving a box for a Retract button repaints, which must not take the button from under the pointer.
    const refused = refusal && JSON.stringify([refusal.message, refusal.culprits, refusal.remedies]);
    if (!refusal) verdict.replaceChildren(...verdictParts(found));
    else if (verdict.refused !== refused) verdict.replaceChildren(...refusalParts(refusal, model, entry.enter));
    verdict.refused = refused;
    paintPicture();
    if (!explains) return;
    details.replaceChildren(...(refusal ? [] : detailParts(found)));
    const explain = () => reasons.replaceChildren(...(refusal ? [] : contributionParts(model.contributions(fresh))));
    clearTimeout(pause);
    if (refusal || model.products * found.clues.length < QUICK_PRODUCTS) explain();
    else [pause] = [setTimeout(explain, 250), reasons.replaceChildren()];
  }

  return {
    model,
    blank,
    solve,
    finish: entry.finish,
    // The picture and the scenarios may change under a board that stays.
    show(next, { picture: wanted, scenarios: saved } = data) {
      question = next;
      scenarios.offer(saved);
      if (wanted.svg !== drawing?.picture.svg) {
        const own = (drawing = { picture: wanted });
        const legend = data.acts ? "The bars show what to expect if the best options are taken." : "Click a state to observe it. ▲ marks the probability before any finding.";
        viewer.draw({ ...wanted, legend, clickable: true, linkable: false }, clicked, (svg) => ((own.svg = svg), paintPicture()));
      }
      paint();
    },
  };
}
