// Shows a drawing in `root`, to be clicked, dragged and zoomed. viewer.py says what a picture holds.

const zooms = new WeakMap(); // What each view shows, kept while its picture is redrawn.
const [LEGIBLE, COMFORTABLE, LARGEST] = [0.6, 0.85, 1.2];
const [LAPTOP_HEIGHT, TALLEST, DOUBLE_CLICK_MS] = [800, 1.5, 350];
const VIEWER_FRAME = `<div class="canvas"></div>
<div class="tools"><span class="legend"></span>
<button data-tool="in" aria-label="Zoom in" title="Zoom in (or Ctrl and the wheel)">+</button>
<button data-tool="out" aria-label="Zoom out" title="Zoom out">−</button>
<button data-tool="fit" aria-label="Show all" title="Show all">Fit</button>
<button data-tool="save" aria-label="Save as SVG" title="Save as SVG">SVG</button></div>`;

function mountViewer(root) {
  root.classList.add("wb-view");
  root.innerHTML = VIEWER_FRAME;
  const canvas = root.firstElementChild;
  return {
    // `heard` gets each click and drag, and `drawn` the new SVG. A picture with no `height` fills its root.
    draw(picture, heard, drawn) {
      // A picture is not replaced while the pointer is down on it, or that click would be lost.
      canvas.redraw = () => {
        drawPicture(picture, root, canvas, heard);
        drawn?.(canvas.firstElementChild);
      };
      if (!canvas.pressed) canvas.redraw();
    },
  };
}

function drawPicture(data, root, canvas, heard) {
  canvas.redraw = null;
  const focused = [...canvas.querySelectorAll("[tabindex]")].indexOf(root.getRootNode().activeElement);
  canvas.innerHTML = data.svg;
  canvas.classList.toggle("clickable", data.clickable);
  canvas.classList.toggle("linkable", data.linkable);
  const svg = canvas.firstElementChild;
  const extent = svg.getAttribute("viewBox");
  const [left, top, width, height] = extent.split(" ").map(Number);

  const whole = () => {
    const room = canvas.clientWidth || 800;
    const screen = Math.max(innerHeight / LAPTOP_HEIGHT, 1);
    const usual = data.height ? data.height * screen : canvas.clientHeight || 400;
    const upright = data.height ? Math.min(Math.max(usual / height, COMFORTABLE), (TALLEST * usual) / height) : usual / height;
    const scale = Math.min(room / width, upright, LARGEST * screen);
    const tall = data.height ? Math.max(height * scale, scale < LEGIBLE ? usual : 160) : usual;
    if (data.height) canvas.style.height = `${tall}px`;
    const [w, h] = [room / scale, tall / scale];
    return [left + (width - w) / 2, top + (height - h) / 2, w, h];
  };
  // A graph too large to read as a whole opens on the node that it is about.
  const opening = () => {
    const all = whole();
    const hub = svg.querySelector(".node.selected") ?? svg.querySelector(".node.target");
    if (!hub || !canvas.clientWidth || canvas.clientWidth / all[2] >= LEGIBLE) return all;
    const { e: x, f: y } = hub.transform.baseVal[0].matrix;
    const [w, h] = [canvas.clientWidth / COMFORTABLE, canvas.clientHeight / COMFORTABLE];
    // The view stays on the drawing, or a node at its edge would leave half of the view empty.
    const within = (wanted, start, spare) => start + (spare < 0 ? spare / 2 : Math.min(Math.max(wanted - start, 0), spare));
    return [within(x + hub.getBBox().width / 2 - w / 2, left, width - w), within(y - h / 3, top, height - h), w, h];
  };
  let box = opening();
  const show = (next) => {
    // In pixels, since with a size in percent one repainted bar has the whole drawing laid out again.
    Object.assign(svg.style, { width: `${canvas.clientWidth}px`, height: `${canvas.clientHeight}px` });
    svg.setAttribute("viewBox", (box = next).join(" "));
    const cut = box[2] + 1 < width || box[3] + 1 < height;
    root.querySelector(".legend").textContent = cut ? "Part of the drawing is out of view: drag it, or press Fit." : (data.legend ?? "");
  };
  const move = (next) => {
    show(next);
    zooms.get(canvas).kept = { extent, box };
  };
  const previous = zooms.get(canvas);
  previous?.observer.disconnect();
  const stays = previous?.kept && (previous.kept.extent === extent || previous.nodeMoved);
  const state = { kept: stays ? { extent, box: previous.kept.box } : null };
  state.observer = new ResizeObserver(() => show(state.kept ? box : opening()));
  state.observer.observe(canvas);
  zooms.set(canvas, state);
  show(state.kept?.box ?? box);

  const at = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  const zoom = (factor, { x, y } = { x: box[0] + box[2] / 2, y: box[1] + box[3] / 2 }) =>
    move([x - (x - box[0]) / factor, y - (y - box[1]) / factor, box[2] / factor, box[3] / factor]);
  const nodeOf = (element) => data.nodes[element?.closest("[data-node]")?.dataset.node];
  // The second half of a double click would take back what the first has just entered.
  const send = (event, when) => {
    const [last, now] = [canvas.lastSent, { what: JSON.stringify(event), when }];
    canvas.lastSent = now;
    if (data.clickable && !(last?.what === now.what && now.when - last.when < DOUBLE_CLICK_MS)) heard(event);
  };
  const click = (element, when) => {
    const node = nodeOf(element);
    const bar = element.closest("[data-bar]")?.dataset.bar;
    const edge = data.edges[element.closest("[data-edge]")?.dataset.edge];
    if (node) send(bar ? { kind: "bar", node: node[0], bar: node[1][bar] } : { kind: "node", node: node[0] }, when);
    else send(edge ? { kind: "edge", node: edge[0], other: edge[1] } : { kind: "background" }, when);
  };

  const otherAt = (event, from) =>
    root.getRootNode().elementsFromPoint(event.clientX, event.clientY).map(nodeOf).find((node) => node && node !== from);
  const shift = (pressed, by) => {
    const group = pressed.element.closest("[data-node]");
    pressed.start ??= group.getAttribute("transform");
    pressed.by = by;
    group.setAttribute("transform", `${pressed.start} translate(${by.join(" ")})`);
  };
  const drop = ({ from: [node], by }, when) => {
    const at = data.nodes.findIndex(([id]) => id === node);
    data.places[at] = data.places[at].map((value, axis) => Math.round(value + by[axis] / data.stretch[axis]));
    zooms.get(canvas).nodeMoved = true;
    send({ kind: "move", node, places: data.nodes.map(([id], i) => [id, ...data.places[i]]) }, when);
  };

  let press = null;
  svg.onpointerdown = (event) => {
    if (event.button) return;
    press = { event, element: event.target, point: at(event), from: data.linkable && nodeOf(event.target) };
    canvas.pressed = true;
    svg.setPointerCapture(event.pointerId);
  };
  svg.onpointermove = (event) => {
    if (!press) return;
    press.dragged ||= Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY) > 5;
    if (!press.dragged) return;
    const { x, y } = at(event);
    if (!press.from) return move([box[0] + press.point.x - x, box[1] + press.point.y - y, box[2], box[3]]);
    // A dragged node follows the pointer, unless that is over another node, to which it would link.
    const moving = data.places && !otherAt(event, press.from);
    shift(press, moving ? [x - press.point.x, y - press.point.y] : [0, 0]);
    press.line ??= svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
    press.line.setAttribute("class", "rubber");
    press.line.setAttribute("d", moving ? "" : `M${press.point.x} ${press.point.y}L${x} ${y}`);
  };
  svg.onpointerup = svg.onpointercancel = (event) => {
    const ended = press;
    press = null;
    ended?.line?.remove();
    if (!ended) return;
    const cancelled = event.type === "pointercancel";
    if (!ended.dragged) return cancelled || click(ended.element, event.timeStamp);
    if (!ended.from) return;
    const to = !cancelled && otherAt(event, ended.from);
    if (data.places && !to && !cancelled) return drop(ended, event.timeStamp);
    shift(ended, [0, 0]);
    if (to) send({ kind: "link", node: ended.from[0], other: to[0] }, event.timeStamp);
  };
  svg.onlostpointercapture = () => {
    canvas.pressed = false;
    canvas.redraw?.();
  };
  svg.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15, at(event));
  };
  svg.onkeydown = (event) => event.key === "Enter" && click(event.target, event.timeStamp);
  if (data.clickable) {
    const stops = svg.querySelectorAll("[data-node], [data-bar]");
    stops.forEach((stop) => stop.setAttribute("tabindex", 0));
    stops[focused]?.focus({ preventScroll: true, focusVisible: false });
  }

  const tools = {
    in: () => zoom(1.4),
    out: () => zoom(1 / 1.4),
    fit: () => move(whole()),
    save: () => {
      const copy = svg.cloneNode(true); // Its bars may have been painted since it was drawn.
      copy.setAttribute("viewBox", extent);
      copy.removeAttribute("style");
      const href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }));
      Object.assign(document.createElement("a"), { href, download: "diagram.svg" }).click();
      URL.revokeObjectURL(href);
    },
  };
  root.querySelectorAll("[data-tool]").forEach((button) => (button.onclick = tools[button.dataset.tool]));
}
