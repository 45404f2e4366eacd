// The nodes, and the Solver that puts a question to their program. A question is
// {findings, forced, target, state}, where the first two are Maps by a node's name, and no state means the likeliest.

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const dot = (a, b) => sum(a.map((value, i) => value * b[i]));

class Model {
  constructor({ nodes, watchers, acts }) {
    this.nodes = new Map(nodes.map((node) => [node.name, { ...node }]));
    this.watchers = watchers;
    this.acts = acts;
    this.baseline = new Map();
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
        clues.push({ node, finding, weights: weightsOf(node, finding), forced: given === forced || node.decision });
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

  // The answer about the target, from the `beliefs` and the `baselines` that were found for a question.
  reading(question, clues, found) {
    const node = this.node(question.target);
    const [belief, before] = [found.beliefs.get(node.name), found.baselines.get(node.name)];
    const index = node.states.includes(question.state) ? node.states.indexOf(question.state) : belief.indexOf(Math.max(...belief));
    const own = clues.find((clue) => clue.node === node)?.finding;
    return {
      ...found,
      clues,
      node,
      index,
      state: node.states[index],
      asked: clues.length > 0,
      probability: belief[index],
      baseline: before[index],
      measured: typeof own === "number" ? own : undefined,
      value: node.centres && dot(node.centres, belief),
      baselineValue: node.centres && dot(node.centres, before),
    };
  }
}

class Solver extends Model {
  constructor(data) {
    super(data);
    const { program, posterior, plan } = data;
    this.program = new Program(program);
    this.products = program.products;
    this.tables = unpacked(program.tables);
    [...this.nodes.values()].forEach((node, n) => {
      Object.assign(node, { first: program.tableStarts[n], end: program.tableStarts[n + 1], weights: program.weightStarts[n] });
    });
    this.posterior = posterior && {
      ...posterior,
      tables: posterior.tables ? unpacked(posterior.tables) : this.tables,
      strengths: unpacked(posterior.strengths),
    };
    this.plan = plan;
    this.baseline = this.beliefs([], this.tablesFor([]));
  }

  // Decisions that act on the nodes take their best options.
  tablesFor(clues) {
    return this.acts ? solvePlan(this, clues).tables : this.tables;
  }

  // Other `tables` may stop short of the decisions and utilities, which come last.
  possible(clues, tables = this.tables) {
    const { values, inputs } = this.program;
    if (tables.length < this.tables.length) values.set(this.tables);
    values.set(tables);
    values.fill(1, this.tables.length, inputs);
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
    const plan = this.plan && solvePlan(this, clues);
    const beliefs = this.beliefs(clues, this.acts ? plan.tables : this.tables);
    const found = this.reading(question, clues, { beliefs, baselines: this.baseline, action: plan?.action, notes: [] });
    const interval = this.posterior && credibleInterval(this, clues, found.node, found.index, beliefs.get(found.node.name));
    return { ...found, interval: interval && { ...interval, given: interval.given.map(({ title }) => title) } };
  }

  // How far each clue has moved the answer, given all the others; the largest first.
  contributions({ clues, node, index, probability }) {
    const changes = clues.flatMap((clue) => {
      const others = clues.filter((other) => other !== clue);
      try {
        if (!this.possible(others, this.tablesFor(others))) return [];
      } catch (error) {
        if (error instanceof Refusal) return []; // The other findings need this decision.
        throw error;
      }
      return { ...clue, change: probability - this.program.shares()[node.weights + index] };
    });
    return changes.sort((a, b) => Math.abs(b.change) - Math.abs(a.change));
  }
}
