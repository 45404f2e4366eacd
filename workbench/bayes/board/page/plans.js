// Backward induction on the flat program, by the method of decisions/solving.py. A decision's table is
// its policy, and its shares, once a utility is seen to gain or to lose, are what each option is worth.

const TIE = 1e-12;

// Gives the tables in which each open decision takes its best option, and the advice on the first.
function solvePlan(solver, clues) {
  const { stages, terms } = solver.plan;
  const clueOn = new Map(clues.map((clue) => [clue.node.name, clue]));
  requireChoices(solver, clueOn);
  const tables = solver.tables.slice();
  let action = { ...terms, options: [], depends: [] };
  for (const stage of stages.filter(({ name }) => !clueOn.has(name)).reverse()) {
    const situationOf = situations(stage, clueOn);
    const cases = weighed(solver, clues, tables, stage, situationOf);
    tables.fill(0, stage.first, stage.end);
    situationOf.forEach((situation, row) => (tables[stage.first + row * stage.states.length + cases.get(situation).best] = 1));
    action = { ...terms, ...advice(stage, [...cases.values()].filter(({ chance }) => chance > 0)) };
  }
  return { tables, action };
}

// Nothing can have been seen that depends on a decision still to be taken.
function requireChoices(solver, clueOn) {
  for (const { node, forced } of solver.acts ? clueOn.values() : []) {
    const above = new Set(forced ? [] : node.parents); // It grows as it is walked.
    for (const name of above) {
      const { decision, title, parents } = solver.nodes.get(name);
      if (decision && !clueOn.has(name)) {
        throw new Refusal(`${node.title} depends on the decision ${title}. Enter what was decided, or retract the finding.`, node.name);
      }
      if (!clueOn.get(name)?.forced) parents.forEach((parent) => above.add(parent));
    }
  }
}

// A measured value is all that a decision sees of its node, so rows that differ only there are one situation.
function situations({ reads }, clueOn) {
  const measured = ({ name }) => typeof clueOn.get(name)?.finding === "number" && !clueOn.get(name).forced;
  const sizes = reads.map(({ states }) => states.length);
  const strides = reads.map((read, axis) => (measured(read) ? 0 : sizes.slice(axis + 1).reduce((a, b) => a * b, 1)));
  return cellsAt(sizes, [0, ...strides]);
}

// Each situation's chance, what each option is worth in it, and the first of the best.
function weighed(solver, clues, tables, { first, states }, situationOf) {
  const width = states.length;
  const cases = new Map([...new Set(situationOf)].map((row) => [row, { row, chance: 0, worth: states.map(() => 0) }]));
  if (!solver.possible(clues, tables)) solver.refuse(clues);
  const before = solver.program.shares();
  situationOf.forEach((situation, row) => (cases.get(situation).chance += before[first + row * width]));
  for (const utility of solver.plan.utilities) {
    for (const [state, sign] of [1, -1].entries()) {
      const expected = utility.scale * before[utility.weights + state] * width;
      if (!expected) continue;
      solver.possible([...clues, { node: utility, weights: [1 - state, state, 0] }], tables);
      const shares = solver.program.shares();
      situationOf.forEach((situation, row) => {
        const found = cases.get(situation);
        states.forEach((_, option) => (found.worth[option] += sign * expected * shares[first + row * width + option]));
      });
    }
  }
  for (const found of cases.values()) {
    const top = Math.max(...found.worth);
    found.best = found.worth.findIndex((worth) => worth >= top - TIE * Math.abs(top));
  }
  return cases;
}

// The options, the best first; and if no one is best in all these situations, what tells them apart.
function advice({ title, states, reads }, cases) {
  const options = states.map((name, option) => ({ name, worth: sum(cases.map(({ worth }) => worth[option])) }));
  const agreed = cases.every(({ best }) => best === cases[0].best);
  const ranked = options.toSorted((a, b) => (agreed && (b === options[cases[0].best]) - (a === options[cases[0].best])) || b.worth - a.worth);
  let stride = reads.reduce((cells, read) => cells * read.states.length, 1);
  const varying = reads.filter((read) => {
    stride /= read.states.length;
    return new Set(cases.map(({ row }) => Math.floor(row / stride) % read.states.length)).size > 1;
  });
  return { title, options: ranked, depends: agreed ? [] : varying.map((read) => read.title) };
}
