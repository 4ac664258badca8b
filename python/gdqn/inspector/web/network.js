// Runs the Q-networks of weights.py, for inputs that the user has changed.

// Abramowitz and Stegun's formula 7.1.26, which is right to 1.5e-7.
function erf(x) {
  const t = 1 / (1 + 0.3275911 * Math.abs(x));
  const sum = [1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592].reduce((a, b) => (a + b) * t, 0);
  return Math.sign(x) * (1 - sum * Math.exp(-x * x));
}

const ACTIVATIONS = {
  ReLU: (x) => Math.max(x, 0),
  Tanh: Math.tanh,
  LeakyReLU: (x) => Math.max(x, 0.01 * x),
  ELU: (x) => (x > 0 ? x : Math.expm1(x)),
  GELU: (x) => (x * (1 + erf(x / Math.SQRT2))) / 2,
  SiLU: (x) => x / (1 + Math.exp(-x)),
  Sigmoid: (x) => 1 / (1 + Math.exp(-x)),
  Mish: (x) => x * Math.tanh(Math.log1p(Math.exp(x))),
  SELU: (x) => 1.050700987355 * (x > 0 ? x : 1.673263242354 * Math.expm1(x)),
};

// Gives the function from inputs to outputs.
async function loadNetwork({ sizes, activation, weights }) {
  const numbers = new Float32Array(await unpacked(weights).arrayBuffer());
  return (inputs) => {
    let values = Float32Array.from(inputs);
    let start = 0;
    for (let layer = 1; layer < sizes.length; layer++) {
      const units = sizes[layer];
      const sums = linearLayer(values, numbers.subarray(start), units);
      start += (values.length + 1) * units;
      const isLast = layer === sizes.length - 1;
      values = isLast ? sums : sums.map(ACTIVATIONS[activation]);
    }
    return values;
  };
}

// `numbers` starts with each unit's weights, which are followed by the biases.
function linearLayer(inputs, numbers, units) {
  const sums = new Float32Array(units);
  for (let unit = 0; unit < units; unit++) {
    let sum = numbers[units * inputs.length + unit];
    for (let input = 0; input < inputs.length; input++) sum += inputs[input] * numbers[unit * inputs.length + input];
    sums[unit] = sum;
  }
  return sums;
}

// The choice on each branch that a joint action makes. The last branch changes fastest.
function choicesOfAction(action) {
  return shared.branches.toReversed().map(({ start, end }) => {
    const choice = start + (action % (end - start));
    action = Math.floor(action / (end - start));
    return choice;
  });
}

// For each choice, the value of the best legal action that makes it. See choices.py and subject.py.
function choiceValues(outputs, masked) {
  if (shared.isJoint) {
    const values = shared.choices.map(() => -Infinity);
    outputs.forEach((value, action) => {
      const choices = choicesOfAction(action);
      if (choices.some((choice) => masked.includes(choice))) return;
      for (const choice of choices) values[choice] = Math.max(values[choice], value);
    });
    return values;
  }
  const legal = Array.from(outputs, (value, choice) => (masked.includes(choice) ? -Infinity : value));
  const bests = shared.branches.map(({ start, end }) => Math.max(...legal.slice(start, end)));
  const total = bests.reduce((a, b) => a + b);
  return shared.branches.flatMap(({ start, end }, branch) =>
    legal.slice(start, end).map((value) => (total - bests[branch] + value) / bests.length));
}

// The frame's "actions", "q" and "chosen", had the networks been given these inputs.
function withInputs(networks, frame, inputs) {
  const values = networks.map((network) => choiceValues(network(inputs), frame.masked));
  const chosen = values.map((own) => shared.branches.map(({ start, end }) =>
    own.indexOf(Math.max(...own.slice(start, end)), start)));
  const actions = [...new Set([...frame.actions, ...chosen.flat()])].sort((a, b) => a - b);
  const q = values.map((own) => actions.map((choice) => (own[choice] === -Infinity ? null : own[choice])));
  return { actions, q, chosen };
}
