// For so long after the buttons come to mean another proposal, a press was aimed at the last one.
const GLANCE = 500;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export default function (component) {
  const { data, parentElement } = component;
  const box = outbox(component);
  const find = (selector) => parentElement.querySelector(selector);
  const state = (parentElement.review ??= { hand: data.hand, ticked: new Set(), quietUntil: 0 });
  const keys = data.rows.map((row) => row.key);
  const pause = () => (state.quietUntil = performance.now() + GLANCE);
  const deciding = () => box.waiting.some(({ event }) => event.kind === "act");
  const resting = () => deciding() || performance.now() < state.quietUntil;
  const chosen = () =>
    data.rows.filter(({ key }) => (state.ticked.size ? state.ticked.has(key) : key === state.hand));

  // The server's word on the row in hand counts once it has heard all of ours.
  const before = [state.hand, state.ticked.size].join();
  if (!box.waiting.length || !keys.includes(state.hand)) state.hand = data.hand;
  state.ticked = new Set(keys.filter((key) => state.ticked.has(key)));
  if (before !== [state.hand, state.ticked.size].join()) pause();

  function act(action, event) {
    if (event.detail > 1 || resting()) return;
    const decided = chosen().map((row) => row.key);
    const first = keys.indexOf(decided[0]);
    const next = first && keys.slice(first).find((key) => !decided.includes(key));
    const last = first ? keys[first - 1] : null;
    box.send({ kind: "act", action, keys: decided, hand: next || last });
    pause();
    mark();
  }

  function look(key, event) {
    const ticking = event.target.closest?.(".tick") || event.ctrlKey || event.metaKey;
    if (event.shiftKey) {
      const ends = [keys.indexOf(state.hand), keys.indexOf(key)].sort((a, b) => a - b);
      keys.slice(ends[0], ends[1] + 1).forEach((each) => state.ticked.add(each));
    } else if (!ticking) state.ticked.clear();
    else if (!state.ticked.delete(key)) state.ticked.add(key);
    // A single tick is what the buttons act on, so it is also the row that is explained.
    state.hand = state.ticked.size === 1 ? [...state.ticked][0] : key;
    state.quietUntil = 0;
    box.send({ kind: "look", hand: state.hand });
    mark();
  }

  function mark() {
    const rows = chosen();
    const several = rows.length > 1;
    find(".question").textContent = several ? `${rows.length} are ticked.` : rows[0].question;
    find(".question").title = find(".question").textContent;
    data.actions.forEach(({ name }, at) => {
      const button = find(".actions").children[at];
      button.hidden = !rows.every((row) => row.offers[at]);
      button.textContent = several ? `${name} ${rows.length}` : (rows[0].offers[at] ?? name);
      button.ariaDisabled = resting();
      button.onclick = (event) => act(name, event);
    });
    [...find("tbody").children].forEach((line, at) => {
      line.ariaSelected = rows.includes(data.rows[at]);
      line.classList.toggle("hand", keys[at] === state.hand);
      line.querySelector("input").checked = state.ticked.has(keys[at]);
    });
    find("thead input").checked = state.ticked.size === keys.length;
    clearTimeout(state.timer);
    const left = state.quietUntil - performance.now();
    if (left > 0) state.timer = setTimeout(mark, left + 1);
  }

  const tick = (tag, ariaLabel, more) =>
    element(tag, { className: "tick" }, element("input", { type: "checkbox", ariaLabel, ...more }));
  const cell = ({ text, bar }, at) => {
    const made = element("td", { className: data.columns[at].form }, text);
    if (bar !== undefined) made.style.setProperty("--filled", `${100 * bar}%`);
    return made;
  };
  const heading = ({ name, title, form, hint }) => {
    const onclick = () => box.send({ kind: "sort", column: name, hand: null });
    const ariaSort = data.sorted[0] === name ? data.sorted[1] : null;
    return element("th", { className: form, title: hint, ariaSort, onclick }, title);
  };
  const tickAll = (event) => {
    state.ticked = new Set(event.target.checked ? keys : []);
    mark();
  };

  // An element that is replaced between press and release gets no click, so keep what is the same.
  if (!find(".actions").children.length) {
    const button = ({ primary }) => element("button", { className: primary ? "primary" : "" });
    find(".actions").append(...data.actions.map(button));
  }
  const content = JSON.stringify([data.columns, data.sorted, data.rows]);
  if (content !== state.content) {
    state.content = content;
    const all = tick("th", "Tick all that are listed");
    find("thead").replaceChildren(element("tr", {}, all, ...data.columns.map(heading)));
    const line = ({ cells }) => element("tr", {}, tick("td", "Tick"), ...cells.map(cell));
    find("tbody").replaceChildren(...data.rows.map(line));
  }
  find("thead input").onchange = tickAll;
  [...find("tbody").children].forEach((line, at) => (line.onclick = (e) => look(keys[at], e)));
  find(".actions").onkeydown = (event) => event.repeat && event.preventDefault();
  find(".scroll").onkeydown = (event) => {
    const at = keys.indexOf(state.hand) + { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!keys[at]) return;
    event.preventDefault();
    look(keys[at], { target: {}, shiftKey: event.shiftKey });
    find("tbody").children[at].scrollIntoView({ block: "nearest" });
  };
  const count = (number) => number.toLocaleString("en");
  find(".foot").hidden = keys.length === data.total;
  find(".foot span").textContent = `The first ${count(keys.length)} of ${count(data.total)}.`;
  find(".foot button").textContent = "List more";
  find(".foot button").onclick = () => box.send({ kind: "more" });
  mark();
}
