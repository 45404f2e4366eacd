// Runs the flat program that program.py writes. It knows nothing of networks.

function unpacked(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Float64Array(bytes.buffer);
}

// The cell at each point of a shape, with the last axis running fastest.
function cellsAt(shape, [start, ...strides]) {
  const cells = new Int32Array(shape.reduce((a, b) => a * b, 1));
  cells[0] = start;
  for (let axis = shape.length - 1, filled = 1; axis >= 0; filled *= shape[axis--]) {
    for (let i = filled; i < filled * shape[axis]; i++) cells[i] = cells[i - filled] + strides[axis];
  }
  return cells;
}

class Program {
  constructor({ steps, memory, weightStarts }) {
    this.inputs = weightStarts.at(-1);
    this.values = new Float64Array(memory);
    this.slopes = new Float64Array(memory);
    this.steps = steps.map(({ shape, places, cells }) => {
      const [out, left, right] = places.map((place) => cellsAt(shape, place));
      return { out, left, right, start: places[0][0], end: places[0][0] + cells, total: 0 };
    });
  }

  // Says whether the result is above 0. Each step's cells are scaled to sum to 1, against underflow.
  forward() {
    const { values } = this;
    values.fill(0, this.inputs);
    for (const step of this.steps) {
      const { out, left, right, start, end } = step;
      for (let i = 0; i < out.length; i++) values[out[i]] += values[left[i]] * values[right[i]];
      let total = 0;
      for (let cell = start; cell < end; cell++) total += values[cell];
      if (!(total > 0)) return false;
      for (let cell = start; cell < end; cell++) values[cell] /= total;
      step.total = total;
    }
    return true;
  }

  // After forward: each input's share of the result, which is its value times its slope.
  shares() {
    const { values, slopes } = this;
    slopes.fill(0);
    slopes[slopes.length - 1] = 1;
    for (let step = this.steps.length - 1; step >= 0; step--) {
      const { out, left, right, start, end, total } = this.steps[step];
      for (let cell = start; cell < end; cell++) slopes[cell] /= total;
      for (let i = 0; i < out.length; i++) {
        const slope = slopes[out[i]];
        slopes[left[i]] += slope * values[right[i]];
        slopes[right[i]] += slope * values[left[i]];
      }
    }
    const shares = values.slice(0, this.inputs);
    for (let cell = 0; cell < shares.length; cell++) shares[cell] *= slopes[cell];
    return shares;
  }
}
