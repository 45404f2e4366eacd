// The 90% credible interval of an answer. inference/credible.py explains the method.

function credibleInterval(solver, clues, target, index, belief) {
  const { tables, strengths, misfits, z, halfCase, fewCases } = solver.posterior;
  const smoothed = tables === solver.tables ? belief : solver.beliefs(clues, tables).get(target.name);
  const [own, rest] = [smoothed[index], sum(smoothed.filter((_, state) => state !== index))];
  const probability = belief[index];
  if (!(own * rest > 0)) return { low: Math.min(own, probability), high: Math.max(own, probability), given: [] };

  const [ifSo, ifNot] = [true, false].map((so) => {
    const weights = target.states.map((_, state) => Number((state === index) === so));
    solver.possible([...clues, { node: target, weights }], tables);
    return solver.program.shares();
  });
  const forced = new Set(clues.filter((clue) => clue.forced).map(({ node }) => node));
  const bearing = new Set([target, ...clues.map(({ node }) => node)]); // It grows as it is walked.
  for (const node of bearing) if (!forced.has(node)) node.parents.forEach((name) => bearing.add(solver.nodes.get(name)));
  const given = new Set();
  let [variance, pull] = [0, 0];
  for (const node of solver.nodes.values()) {
    const width = node.states.length;
    if (!bearing.has(node) || forced.has(node)) continue;
    for (let row = node.first; row < node.end; row += width) {
      let [slopes, total] = [0, 0];
      for (let at = row; at < row + width; at++) {
        const slope = ifSo[at] - ifNot[at];
        variance += slope ** 2 / strengths[at];
        pull += (halfCase * slope) / strengths[at];
        slopes += slope;
        total += strengths[at];
        if (strengths[at] === Infinity && Math.abs(slope) > 1e-9) given.add(node);
      }
      variance -= slopes ** 2 / total;
      pull -= (halfCase * slopes * width) / total;
    }
  }
  if (given.size && variance <= 1e-24) return null;
  const misfit = variance > 0 && misfits.find(({ about }) => about === target.name);
  if (misfit) {
    const byNode = new Map(misfit.findings);
    const found = [...new Set(clues.filter((clue) => !clue.forced).map(({ node }) => node.name))];
    variance += (misfit.own + sum(found.map((name) => byNode.get(name) ?? misfit.each))) / (own * rest);
  }

  const [angle, slope] = [Math.asin(Math.sqrt(own)), Math.sqrt(own * rest) / 2];
  const spread = z * Math.sqrt(Math.max(variance, 0));
  const low = Math.max(angle - slope * (spread + Math.max(1.5 * pull, 0.75 * pull)), 0);
  const high = Math.min(angle + slope * (spread - Math.min(1.5 * pull, 0.75 * pull)), Math.PI / 2);
  return {
    low: Math.min(Math.sin(Math.min(low, angle)) ** 2, probability),
    high: Math.max(Math.sin(Math.max(high, angle)) ** 2, probability),
    few: variance * own * rest * fewCases > 1,
    given: [...given],
  };
}
