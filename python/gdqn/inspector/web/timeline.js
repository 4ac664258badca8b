// Draws an episode's track: values and TD errors, and beneath them the choice on each branch.

const MARGIN = { left: 64, right: 12, top: 10 };
const PLOT_HEIGHT = 70, STRIP_HEIGHT = 14, MAX_STRIPS = 4;
const LETTER_WIDTH = 6.5;
const TINTS = ["a", "b"];

const differsAt = ({ chosen }, step) => String(chosen[0][step]) !== String(chosen.at(-1)[step]);
const branchOf = (choice) => shared.branches.find((branch) => choice < branch.end);
// Successive hues lie a golden angle apart.
const colourOf = (choice) => `hsl(${(150 + 137.5 * (choice - branchOf(choice).start)) % 360} 55% 76%)`;

// Each stretch of equal values, as [value, first index, index after the last].
function runsOf(values) {
  const runs = [];
  values.forEach((value, index) => {
    if (runs.at(-1)?.[0] === value) runs.at(-1)[2] = index + 1;
    else runs.push([value, index, index + 1]);
  });
  return runs;
}

function drawPlot({ value, returns, td_errors }, x, pitch) {
  const all = [...value, returns ?? [], td_errors ?? []].flat();
  const [low, high] = [Math.min, Math.max].map((pick) => all.reduce((a, b) => pick(a, b), 0));
  const y = (level) => MARGIN.top + PLOT_HEIGHT * (1 - (level - low) / (high - low || 1));
  const line = (kind, levels) => svg("path", {
    class: `line ${kind}`, d: `M${levels.map((level, step) => `${x(step)} ${y(level)}`).join("L")}h0` });
  const errors = (kind, sign) => svg("path", {
    class: `errors ${kind}`, "stroke-width": Math.max(1, Math.min(10, pitch * 0.6)),
    d: td_errors.map((error, step) => (error * sign > 0 ? `M${x(step)} ${y(0)}V${y(error)}` : "")).join("") });
  const levels = [0, ...[low, high].filter((level) => Math.abs(y(level) - y(0)) > 12)];
  return [
    ...levels.flatMap((level) => [
      svg("path", { class: "grid", d: `M${x(-0.5)} ${y(level)}H${x(value[0].length - 0.5)}` }),
      svg("text", { x: MARGIN.left - 6, y: y(level) + 4, "text-anchor": "end" }, brief(level))]),
    ...(returns ? [errors("bad", -1), errors("good", 1), line("return", returns)] : []),
    ...value.map((own, subject) => line(TINTS[subject], own)),
  ];
}

function drawStrip(name, choices, x, top) {
  const paths = new Map(), labels = [], baseline = top + STRIP_HEIGHT - 4;
  for (const [choice, start, end] of runsOf(choices)) {
    const [left, right, label] = [x(start - 0.5), x(end - 0.5), shared.labels[choice]];
    paths.set(choice, `${paths.get(choice) ?? ""}M${left} ${top}H${right}v${STRIP_HEIGHT - 1}H${left}z`);
    if (right - left > LETTER_WIDTH * label.length) labels.push(svg("text", { x: (left + right) / 2, y: baseline }, label));
  }
  return [
    svg("text", { x: MARGIN.left - 6, y: baseline, "text-anchor": "end" }, name.length > 9 ? `…${name.slice(-8)}` : name),
    svg("g", { class: "strip" },
      ...[...paths].map(([choice, d]) => svg("path", { d, fill: colourOf(choice) }, svg("title", {}, shared.choices[choice]))),
      ...labels),
  ];
}

// Returns the function that gives a step's x.
function drawTimeline(target, { track, frames, length, outcome }) {
  const pitch = (target.clientWidth - MARGIN.left - MARGIN.right) / length;
  const x = (step) => MARGIN.left + (step + 0.5) * pitch;
  const isPair = track.value.length > 1;
  const plotBottom = MARGIN.top + PLOT_HEIGHT, stripsTop = plotBottom + (isPair ? 14 : 7);
  const strips = outcome === null ? [] : shared.branches.slice(0, MAX_STRIPS);
  const cuts = runsOf(upTo(length).map((step) => frames.has(step))).filter(([isKept]) => !isKept);
  const disagreements = upTo(length).filter((step) => differsAt(track, step));
  target.style.height = `${stripsTop + strips.length * STRIP_HEIGHT}px`;
  target.replaceChildren(
    ...cuts.map(([, start, end]) =>
      svg("rect", { class: "gap", x: x(start - 0.5), y: MARGIN.top, width: (end - start) * pitch, height: PLOT_HEIGHT })),
    ...drawPlot(track, x, pitch),
    svg("path", { class: "disagreements", d: disagreements.map((step) => `M${x(step)} ${plotBottom + 8}h0`).join("") }),
    ...strips.flatMap(({ name }, branch) => drawStrip(
      name || (isPair ? "A took" : "took"), track.chosen[0].map((choices) => choices[branch]), x, stripsTop + branch * STRIP_HEIGHT)),
    svg("path", { id: "cursor" }));
  return x;
}
