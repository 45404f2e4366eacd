// The calculator file: the board, with its question kept after the # of the address.
// A finding is name=value. An intervention is !name=value, and ?about and ?outcome change the question.

const data = JSON.parse(document.getElementById("model").textContent);
const board = mountBoard(document.getElementById("board"), data, { heard });
let question;

function heard(edit) {
  board.show((question = edited(question, edit)));
  keep();
}

// Findings that are neither a state nor a number can only come from a scenario, and go by their words.
const phrases = data.scenarios.flatMap(({ findings, forced }) => [...findings, ...forced]).filter(([, { words }]) => words);
const phraseText = (phrase) => {
  const twins = phrases.filter(([, { words }]) => words === phrase.words).map(([, { weights }]) => String(weights));
  const place = twins.indexOf(String(phrase.weights));
  return place > 0 ? `${phrase.words} ${place + 1}` : phrase.words;
};

// A plus is a plus, as in grade=2+ or 1e+3, so URLSearchParams will not do.
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

// What cannot be read stays as it is, for the solver to refuse.
function named(key) {
  try {
    return board.model.node(key).name;
  } catch {
    return key;
  }
}

function findingIn(name, text) {
  const node = board.model.nodes.get(name);
  if (!node || node.states.includes(text)) return text;
  if (node.curves && Number.isFinite(cleaned(text))) return cleaned(text);
  return phrases.find(([about, phrase]) => about === name && phraseText(phrase) === text)?.[1] ?? text;
}

function open() {
  question = board.blank();
  for (const pair of location.hash.slice(1).split("&").filter(Boolean)) {
    const [, key, equals, value] = pair.match(/^([^=]*)(=?)(.*)$/s);
    const text = decoded(value);
    if (key === "?about") Object.assign(question, { target: named(text), state: null });
    else if (key === "?outcome") question.state = text || null;
    else {
      const [given, name] = key.startsWith("!") ? [question.forced, key.slice(1)] : [question.findings, key];
      const own = named(decoded(name));
      if (!equals) given.set(`${own}, without a value`, text);
      else if (given.has(own)) given.set(own, `${findingWords(board.model.nodes.get(own) ?? { unit: "" }, given.get(own))} and ${text}`);
      else given.set(own, findingIn(own, text));
    }
  }
  board.show(question);
}

function keep() {
  const encoded = (text) => encodeURIComponent(text).replace(/^!/, "%21");
  const pairs = (given, mark) =>
    [...given].map(([name, finding]) => `${mark}${encoded(name)}=${encoded(finding.words ? phraseText(finding) : finding)}`);
  const usual = board.blank();
  const asked = question.target === usual.target ? [] : [`?about=${encoded(question.target)}`];
  if (asked.length || question.state !== usual.state) asked.push(`?outcome=${encoded(question.state ?? "")}`);
  history.replaceState(null, "", `#${[...pairs(question.findings, ""), ...pairs(question.forced, "!"), ...asked].join("&")}`);
}

addEventListener("hashchange", open);
open();
