const [ROW, SPARE_ROWS, ROWS_DRAWN] = [32, 20, 60];
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const span = (a, b) => Array.from({ length: Math.abs(a - b) + 1 }, (_, i) => Math.min(a, b) + i);
const within = (value, count) => Math.max(0, Math.min(value, count - 1));
const escaped = (text) => text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

// One input lies over the cell in hand and keeps the keyboard, while the table is redrawn under it.
class Grid {
  mode = "ready"; // Or "typing" over the cell, or "mending" its text, when arrows move the caret.

  constructor(root, columns) {
    [this.sheet, this.table, this.input] = [".sheet", "table", "input"].map((name) => root.querySelector(name));
    this.at = this.anchor = [0, Math.max(columns.findIndex((column) => column.open), 0)];
    const { sheet, table, input } = this;
    sheet.onscroll = () => this.draw();
    table.onmousedown = (event) => this.press(event);
    table.onmouseover = (event) => event.buttons === 1 && this.press(event, true);
    table.ondblclick = () => this.begin("mending");
    table.onchange = ({ target }) => this.send([[...this.placeOf(target), target.value]]);
    input.onkeydown = (event) => this.key(event);
    input.oninput = () => this.mode === "ready" && this.begin("typing");
    input.onfocus = () => this.draw();
    input.onblur = () => this.commit();
    input.onpaste = (event) => this.paste(event);
    input.oncopy = (event) => this.copy(event);
    new ResizeObserver(() => this.draw()).observe(table);
  }

  // What was sent shows at once, until the server has saved or refused it.
  update(data, box) {
    Object.assign(this, { data, box });
    const sent = box.waiting.flatMap(({ event }) => event);
    this.sent = new Map(sent.map(([row, column, text]) => [`${row},${column}`, text]));
    const reached = sent.reduce((most, [row]) => Math.max(most, row + 1), data.rows.length);
    // The next empty row comes with the first key. On leaving, it would move a button being pressed.
    this.height = data.growing ? Math.max(reached, this.mode === "ready" ? 0 : this.at[0] + 1) + 1 : data.rows.length;
    this.at = [within(this.at[0], this.height), within(this.at[1], data.columns.length)];
    this.draw();
  }

  text = (row, column) => this.sent.get(`${row},${column}`) ?? this.data.rows[row]?.[column] ?? "";
  placeOf = (element) => element.closest("[data-place]")?.dataset.place.split(",").map(Number);
  marked = () => span(this.at[0], this.anchor[0]).map((r) => span(this.at[1], this.anchor[1]).map((c) => [r, c]));

  cell(row, column) {
    const { open, options, title } = this.data.columns[column];
    const text = this.text(row, column);
    const list = options?.map((one) => `<option value="${escaped(one)}"${one === text ? " selected" : ""}>${escaped(one)}`);
    const content = list ? `<select tabindex="-1" aria-label="${escaped(title)}, row ${row + 1}">${list.join("")}</select>` : escaped(text);
    return `<td role="gridcell" data-place="${row},${column}" class="${open ? "" : "fixed"}">${content}</td>`;
  }

  draw() {
    const { data, table, input, at, anchor } = this;
    const first = Math.max(Math.floor(this.sheet.scrollTop / ROW / SPARE_ROWS - 1) * SPARE_ROWS, 0);
    const rows = span(first, Math.min(first + ROWS_DRAWN, this.height) - 1);
    const html = `<tr>${data.columns.map(({ title }) => `<th>${escaped(title)}</th>`).join("")}</tr>
      <tr aria-hidden="true" style="height: ${first * ROW}px"></tr>
      ${rows.map((row) => `<tr>${data.columns.map((_, column) => this.cell(row, column)).join("")}</tr>`).join("")}
      <tr aria-hidden="true" style="height: ${(this.height - first - rows.length) * ROW}px"></tr>`;
    if (html !== this.html) table.innerHTML = this.html = html;
    const refused = new Set(data.refused.map(String));
    const inside = (place) => place.every((value, axis) => (value - at[axis]) * (value - anchor[axis]) <= 0);
    for (const cell of table.querySelectorAll("[data-place]")) {
      cell.classList.toggle("sent", this.sent.has(cell.dataset.place));
      cell.classList.toggle("refused", refused.has(cell.dataset.place));
      cell.classList.toggle("marked", `${at}` !== `${anchor}` && inside(this.placeOf(cell)));
    }
    const { offsetLeft, offsetWidth } = table.rows[0].cells[at[1]];
    input.style.cssText = `left: ${offsetLeft}px; top: ${(at[0] + 1) * ROW}px; width: ${offsetWidth}px; height: ${ROW}px`;
    table.ariaLabel = data.label;
    input.ariaLabel = `${data.label}: ${data.columns[at[1]].title}, row ${at[0] + 1}`;
    input.readOnly = !data.columns[at[1]].open;
    input.classList.toggle("typing", this.mode !== "ready");
    if (this.mode !== "ready") return;
    input.value = this.text(...at);
    if (input.matches(":focus")) input.select();
  }

  begin(mode) {
    if (this.input.readOnly) return;
    this.mode = mode;
    if (mode === "mending") this.input.setSelectionRange(this.input.value.length, this.input.value.length);
    this.update(this.data, this.box);
  }

  commit() {
    if (this.mode === "ready") return;
    const untouched = this.mode === "mending" && this.input.value === this.text(...this.at);
    this.mode = "ready";
    if (untouched) this.draw();
    else this.send([[...this.at, this.input.value]]);
  }

  send(cells) {
    if (!cells.length) return;
    this.box.send(cells);
    this.update(this.data, this.box);
  }

  go([row, column], extend = false) {
    this.commit();
    this.at = [within(row, this.height), within(column, this.data.columns.length)];
    if (!extend) this.anchor = this.at;
    this.draw();
    this.input.focus({ preventScroll: true });
    this.input.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  press(event, dragged = false) {
    const place = this.placeOf(event.target);
    if (!place || event.target.closest("select")) return;
    event.preventDefault();
    this.rowStart = null;
    this.go(place, dragged || event.shiftKey);
  }

  // Tab runs along the open cells and then leaves the table. Enter returns to where the run began.
  tab(event) {
    this.commit();
    const open = this.data.columns.flatMap((column, place) => (column.open ? [place] : []));
    const next = this.at[0] * open.length + open.indexOf(this.at[1]) + (event.shiftKey ? -1 : 1);
    if (next < 0 || next >= this.height * open.length) return;
    event.preventDefault();
    const row = Math.floor(next / open.length);
    this.rowStart = row === this.at[0] ? (this.rowStart ?? this.at[1]) : null;
    this.go([row, open[next % open.length]]);
  }

  key(event) {
    const [{ key, shiftKey }, [row, column]] = [event, this.at];
    event.stopPropagation(); // Streamlit has shortcuts on plain letters.
    if (event.isComposing) return;
    if (key === "Tab") return this.tab(event);
    const step = this.mode !== "mending" && STEPS[key];
    if (key === "Enter") this.go([row + (shiftKey ? -1 : 1), this.rowStart ?? column]);
    else if (step) this.go([row + step[0], column + step[1]], shiftKey);
    else if (key === "F2") this.begin("mending");
    else if (key === "Escape") (this.mode = "ready"), this.draw();
    else if (this.mode === "ready" && key === "Delete") this.fill("");
    else return;
    this.rowStart = null;
    event.preventDefault();
  }

  fill(text) {
    const open = this.marked().flat().filter(([, column]) => this.data.columns[column].open);
    this.send(open.map((place) => [...place, text]));
  }

  paste(event) {
    const lines = event.clipboardData.getData("text/plain").replace(/(\r?\n)+$/, "").split(/\r?\n/);
    const block = lines.map((line) => line.split("\t"));
    const single = block.flat().length === 1;
    if (single && this.mode !== "ready") return;
    event.preventDefault();
    this.mode = "ready";
    const [top, left] = this.marked()[0][0];
    if (single) this.fill(lines[0]);
    else this.send(block.flatMap((texts, row) => texts.map((text, column) => [top + row, left + column, text])));
  }

  copy(event) {
    if (this.mode !== "ready") return;
    event.preventDefault();
    const lines = this.marked().map((places) => places.map((place) => this.text(...place)).join("\t"));
    event.clipboardData.setData("text/plain", lines.join("\n"));
  }
}

export default function (component) {
  const { parentElement, data } = component;
  (parentElement.grid ??= new Grid(parentElement, data.columns)).update(data, outbox(component));
}
