// Puts a question to the program. A question is {findings, forced, target, state}, where the first
// two are Maps by a node's name, and no state means the likeliest.

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const dot = (a, b) => sum(a.map((value, i) => value * b[i]));

class Solver {
  constructor({ program, nodes, posterior, actions, watchers }) {
    this.program = new Program(program);
    this.products = program.products;
    this.tables = unpacked(program.tables);
    this.nodes = new Map(
      nodes.map((node, n) => {
        const [first, end] = program.tableStarts.slice(n, n + 2);
        return [node.name, { ...node, first, end, weights: program.weightStarts[n] }];
      }),
    );
    this.posterior = posterior && {
      ...posterior,
      tables: posterior.tables ? unpacked(posterior.tables) : this.tables,
      strengths: unpacked(posterior.strengths),
    };
    this.actions = actions;
    this.watchers = watchers;
    this.baseline = this.beliefs([]);
  }

  // By its name or, failing that, its name or title in any case.
  node(name) {
    const wanted = name.trim().toLowerCase();
    const found = this.nodes.has(name)
      ? [this.nodes.get(name)]
      : [...this.nodes.values()].filter((node) => [node.name, node.title].some((n) => n.toLowerCase() === wanted));
    if (found.length === 1) return found[0];
    throw new Refusal(found.length ? `“${name}” could mean ${listed(found.map((n) => n.name), "or")}.` : `There is nothing called “${name}” here.`, name);
  }

  // Each finding and intervention that says something, with its weights.
  clues({ findings, forced }) {
    const clues = [];
    for (const given of [findings, forced]) {
      for (const [name, raw] of given) {
        const node = this.node(name);
        const finding = settled(node, raw);
        if (finding === null) continue;
        if (clues.some((clue) => clue.node === node)) throw new Refusal(`${node.title} has two findings; keep one.`, name);
        clues.push({ node, finding, weights: weightsOf(node, finding), forced: given === forced });
      }
    }
    return [...clues, ...this.implied(clues)];
  }

  // A node that has a finding was measured.
  implied(clues) {
    const on = new Map(clues.map((clue) => [clue.node.name, clue]));
    return this.watchers.flatMap(([name, source, yes]) => {
      const [node, own, seen] = [this.nodes.get(name), on.get(name), on.get(source)];
      if (!seen || seen.forced) return [];
      if (!own) return [{ node, finding: yes, weights: weightsOf(node, yes), forced: false }];
      if (own.forced || own.weights[node.states.indexOf(yes)]) return [];
      throw new Refusal(`${seen.node.title} has a finding, so it was measured. Retract one of the two.`, source, name);
    });
  }

  possible(clues, tables = this.tables) {
    const { values, inputs } = this.program;
    values.set(tables);
    values.fill(1, tables.length, inputs);
    for (const { node, weights, forced } of clues) {
      const total = sum(weights);
      if (!forced) weights.forEach((weight, state) => (values[node.weights + state] *= weight));
      else for (let at = node.first; at < node.end; at++) values[at] = weights[(at - node.first) % weights.length] / total;
    }
    return this.program.forward();
  }

  beliefs(clues, tables) {
    if (!this.possible(clues, tables)) this.refuse(clues);
    const shares = this.program.shares();
    return new Map(
      [...this.nodes].map(([name, { weights, states }]) => {
        const belief = Array.from(shares.subarray(weights, weights + states.length));
        const total = sum(belief);
        return [name, belief.map((share) => share / total)];
      }),
    );
  }

  // Names findings that cannot hold together, of which none can be spared.
  refuse(clues) {
    let kept = clues;
    for (const clue of clues.filter(({ forced }) => !forced)) {
      const others = kept.filter((other) => other !== clue);
      if (!this.possible(others)) kept = others;
    }
    const culprits = kept.filter(({ forced }) => !forced);
    const words = culprits.map(({ node, finding }) => `${node.title} is ${findingWords(node, finding)}`).join("; ");
    const message =
      culprits.length === 1
        ? `The network rules this finding out: ${words}. Retract it.`
        : `These findings cannot hold together: ${words}. Retract one of them.`;
    throw new Refusal(message, ...culprits.map(({ node }) => node.name));
  }

  // Throws a Refusal wherever Python's query would.
  answer(question) {
    const clues = this.clues(question);
    const node = this.node(question.target);
    const beliefs = this.beliefs(clues);
    const [belief, before] = [beliefs.get(node.name), this.baseline.get(node.name)];
    const index = node.states.includes(question.state) ? node.states.indexOf(question.state) : belief.indexOf(Math.max(...belief));
    const own = clues.find((clue) => clue.node === node)?.finding;
    return {
      clues,
      beliefs,
      node,
      index,
      state: node.states[index],
      asked: clues.length > 0,
      probability: belief[index],
      baseline: before[index],
      interval: this.posterior && credibleInterval(this, clues, node, index, belief),
      measured: typeof own === "number" ? own : undefined,
      value: node.centres && dot(node.centres, belief),
      baselineValue: node.centres && dot(node.centres, before),
      action: this.actions && this.action(beliefs),
    };
  }

  // The options, the cheapest first.
  action(beliefs) {
    const { about, names, costs, ...rest } = this.actions;
    const options = names.map((name, row) => ({ name, cost: dot(costs[row], beliefs.get(about)) }));
    return { ...rest, options: options.sort((a, b) => a.cost - b.cost) };
  }

  // How far each clue has moved the answer, given all the others; the largest first.
  contributions({ clues, node, index, probability }) {
    const changes = clues.map((clue) => {
      const others = clues.filter((other) => other !== clue);
      const without = this.possible(others) ? this.program.shares()[node.weights + index] : NaN;
      return { ...clue, change: probability - without };
    });
    return changes.filter(({ change }) => !Number.isNaN(change)).sort((a, b) => Math.abs(b.change) - Math.abs(a.change));
  }
}
