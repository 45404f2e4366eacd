// Numbers in words, as drawing/shapes.py and analysis/outcome.py put them.

const short = (number, digits = 6) => String(Number(number.toPrecision(digits)));
const withUnit = (number, unit) => `${number} ${unit}`.trim();
const amount = (number, unit) =>
  withUnit(Math.abs(number) >= 100 ? Math.round(number).toLocaleString("en") : short(number, 3), unit);
const listed = (names, joiner = "and") =>
  names.length < 2 ? names.join("") : `${names.slice(0, -1).join(", ")} ${joiner} ${names.at(-1)}`;

function percent(share) {
  if (share < 1e-12 || share > 1 - 1e-12) return `${Math.round(100 * share)}%`;
  return share < 0.0005 ? "<0.1%" : share >= 0.9995 ? ">99.9%" : `${(100 * share).toFixed(1)}%`;
}

const chance = (share) => percent(share).replace("<", "under ").replace(">", "over ").replace(".0%", "%");
const points = (change) =>
  Math.abs(change) < 0.0005 ? "less than 0.1 points" : `${(100 * Math.abs(change)).toFixed(1)} points`;

// Its ends are rounded outwards.
function intervalWords(interval) {
  if (!interval || interval.high - interval.low < 1e-12) return "";
  const { low, high, few } = interval;
  const scale = high - low >= 0.05 ? 1 : 10;
  const ends = [Math.floor(100 * scale * low + 1e-9) / scale, Math.ceil(100 * scale * high - 1e-9) / scale];
  return `90% interval ${ends.join(" to ")}${few && scale === 1 ? ", from few similar cases" : ""}`;
}

function changeWords({ asked, probability, baseline }) {
  const change = probability - baseline;
  if (!asked) return "before any finding";
  if (Math.abs(change) < 0.0005) return "the same as the baseline";
  return `${change > 0 ? "up" : "down"} ${points(change)} from a baseline of ${chance(baseline)}`;
}

// What follows the probability: a fuzzy target's value, and what the interval leaves out.
function remarks({ node, value, baselineValue, measured, asked, interval }) {
  const said = [];
  if (measured !== undefined) said.push(`Its value is ${withUnit(short(measured), node.unit)}, as given.`);
  else if (value !== undefined) {
    const before = asked ? ` (baseline ${amount(baselineValue, node.unit)})` : "";
    said.push(`The expected value is ${amount(value, node.unit)}${before}.`);
  }
  if (interval?.given.length) {
    const titles = interval.given.map((title) => `'${title}'`);
    if (titles.length > 10) titles.splice(10, Infinity, `${titles.length - 10} more`);
    said.push(`The interval takes what was given for ${listed(titles)} as exact.`);
  }
  return said;
}

// What comes before the choice, the choice, and what comes after it.
function actionWords({ title, options, depends, unit, costs, lack }) {
  if (lack) return ["No advice. ", "", lack];
  if (!options.length) return ["", "Every decision is taken", ""];
  if (depends.length) return [`${title}: `, "it depends", `The best option turns on ${listed(depends)}, to be known by then.`];
  const [best, rival] = options;
  const lead = costs ? "Recommended: " : `Recommended for ${title}: `;
  if (!rival) return [lead, best.name, ""];
  const margin = best.worth - rival.worth;
  if (margin <= TIE * Math.abs(rival.worth)) return [lead, `${best.name} or ${rival.name}`, "They are equally good."];
  return [lead, best.name, `Better than ${rival.name} by ${amount(margin, unit)}.`];
}
