// From a finding to a weight for each state. A finding is a state, a number or {words, weights}.

class Refusal extends Error {
  constructor(message, ...culprits) {
    super(message);
    this.culprits = culprits;
  }
}

const PLAIN_NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

function cleaned(text) {
  const key = text.trim().split(/\s+/).join(" ").toLowerCase().normalize("NFC");
  const exact = PLAIN_NUMBER.test(key) && !(/^\d+$/.test(key) && BigInt(key) > 2n ** 53n);
  return exact ? Number(key) : key;
}

// The finding in its plainest form; null if it says nothing.
function settled(node, finding) {
  if (typeof finding !== "string" || node.states.includes(finding)) return finding;
  const key = cleaned(finding);
  const spelling = node.spellings.find(([text]) => cleaned(text) === key);
  if (spelling) return spelling[1];
  if (node.curves && Number.isFinite(key)) return key;
  const wanted = node.curves ? "a number, such as 17.3, or one of" : "one of";
  throw new Refusal(`${node.title} cannot be “${finding}”. Give ${wanted} ${listed(node.states, "or")}.`, node.name);
}

// What was typed into a box, where a decimal comma will do unless it might part thousands.
function typed(node, text) {
  const plain = text.trim().replace("−", "-");
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(plain)) return text;
  const number = plain.replace(",", ".");
  return PLAIN_NUMBER.test(number) && Number.isFinite(Number(number)) ? Number(number) : text;
}

function degree(curve, x) {
  const next = curve.findIndex(([bend]) => bend >= x);
  if (next < 0) return curve.at(-1)[3];
  const [right, before, at] = curve[next];
  if (x === right || next === 0) return x === right ? at : before;
  const [left, , , after] = curve[next - 1];
  return ((right - x) * after + (x - left) * before) / (right - left);
}

function rangeWords({ plausible: [low, high], unit }) {
  if (low === null && high === null) return "";
  const ends = low === null ? `up to ${short(high)}` : high === null ? `from ${short(low)}` : `${short(low)} to ${short(high)}`;
  return withUnit(ends, unit);
}

function weightsOf(node, finding) {
  if (typeof finding === "string") return node.states.map((state) => Number(state === finding));
  if (typeof finding !== "number") return finding.weights;
  const degrees = node.curves.map((curve) => degree(curve, finding));
  const [low, high] = node.plausible;
  const said = `${node.title} = ${short(finding, 12)}`;
  if (!degrees.some(Boolean)) {
    throw new Refusal(`${said} falls in a gap: it belongs to none of ${listed(node.states)}. Check the value.`, node.name);
  }
  if (finding < (low ?? -Infinity) || finding > (high ?? Infinity)) {
    throw new Refusal(`${said} is outside its range of ${rangeWords(node)}. Check the value and its unit.`, node.name);
  }
  return degrees;
}

function findingWords(node, finding) {
  if (typeof finding === "number") return withUnit(short(finding), node.unit);
  return finding.words ?? finding;
}
