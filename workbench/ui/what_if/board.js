// The board on the What-if page. The project keeps the question. What is shown is the server's last word
// on it, with the edits that the server has yet to see, so a late reply can neither undo nor repeat one.

export default function (component) {
  const root = component.parentElement.querySelector("section");
  const host = (root.host ??= hostBoard(root));
  host.update(component.data, outbox(component));
}

function hostBoard(root) {
  let [data, letters, board, name, reminder] = [];
  const ahead = () => letters.waiting.map(({ event }) => event).filter(({ kind }) => kind !== "point");

  function show() {
    const { findings, forced, ...rest } = data.question;
    root.classList.toggle("presenting", data.presenting);
    root.classList.toggle("unsaved", ahead().length > 0);
    board.show(ahead().reduce(edited, { ...rest, findings: new Map(findings), forced: new Map(forced) }), data);
  }

  function heard(edit) {
    letters.send(edit);
    remind(4000);
    show();
  }

  // A server that was away has heard nothing. The waits grow, so that a slow one gets to finish.
  function remind(wait) {
    clearTimeout(reminder);
    reminder = setTimeout(() => root.isConnected && ahead().length && (letters.post(), remind(1.5 * wait)), wait);
  }

  function answer(question, drafting) {
    const { served, refusal, model } = data;
    if (!drafting && !ahead().length) {
      if (refusal) return Object.assign(new Refusal(refusal.message, ...refusal.culprits), { remedies: refusal.remedies });
      if (served) return board.model.reading(question, board.model.clues(question), { ...served, beliefs: new Map(served.beliefs), baselines: new Map(served.baselines) });
    }
    // _in_browser, in board.py, says the same of the question that the server has.
    const here = model.program && question.method === "virtual" && !data.approximate && (model.causal || !question.forced.size);
    return here ? board.solve(question) : null;
  }

  const pointed = (node) => data.follows && letters.send({ kind: "point", node });
  return {
    update(...news) {
      [data, letters] = news;
      if (name === data.name) return show();
      const scrolled = root.querySelector(".entries")?.scrollTop ?? 0;
      board?.finish();
      [name, board] = [data.name, mountBoard(root, data.model, { heard, answer, pointed, explains: false })];
      show();
      root.querySelector(".entries").scrollTop = scrolled;
    },
  };
}
