// Draws the timeline and the tables of one frame. Python has worked out every number.

const shared = JSON.parse(document.getElementById("shared").textContent);
const TINTS = ["a", "b"];
const MARGIN = { left: 56, right: 12 };

const signed = (value, digits = 3) => (value > 0 ? "+" : "") + value.toFixed(digits);
const cell = (content, kind = "") => html("td", { class: kind }, content);
const nameCell = (name) => html("td", { title: name }, name);
const differs = (frame) => String(frame.chosen[0]) !== String(frame.chosen.at(-1));

// A bar from zero to `value`, on a track that runs from `low` to `high`.
function bar(value, low, high, kind) {
  const percent = (length) => `${(100 * length) / (high - low || 1)}%`;
  const style = `margin-left: ${percent(Math.min(value, 0) - low)}; width: ${percent(Math.abs(value))}`;
  return cell(html("i", { style }), `track ${kind}`);
}

function drawQ(table, frame) {
  table.replaceChildren(...frame.actions.flatMap((action, index) => frame.q.map((values, subject) => {
    const [value, isBest] = [values[index], frame.chosen[subject].includes(action)];
    const kind = `${TINTS[subject]} ${isBest ? "best" : ""}`;
    const cells = value === null ? [cell(""), cell(shared.noValue, "quiet"), cell("")] : [
      bar(value, ...shared.qRange, kind),
      cell(value.toFixed(5), `value ${kind}`),
      cell(isBest ? "greedy" : signed(value - frame.value[subject]), "quiet"),
    ];
    return html("tr", { class: TINTS[subject] }, nameCell(subject ? "" : shared.actions[action]), ...cells);
  })));
}

function drawWhy(card, frame, subject) {
  const why = frame.why[subject];
  const [best, runnerUp] = [shared.actions[why.best], shared.actions[why.runnerUp]];
  const reach = Math.max(...[...why.shares, why.others, why.typicalLead, why.lead].map(Math.abs));
  const row = (name, seen, typical, share) => html("tr", {},
    nameCell(name), cell(seen), cell(typical, "quiet"),
    bar(share, -reach, reach, share < 0 ? "bad" : "good"), cell(signed(share)));
  card.querySelector(".question").textContent =
    why.best === why.runnerUp ? `Only ${best} is legal` : `Why ${best}, and not ${runnerUp}?`;
  if (why.best === why.runnerUp) return card.querySelector("table").replaceChildren();
  card.querySelector("table").replaceChildren(
    html("tr", {}, ...["input", "now", "mean", "", "effect"].map((text) => html("th", {}, text))),
    ...why.inputs.map((input, rank) =>
      row(shared.inputs[input], why.seen[rank].toFixed(2), shared.typical[input].toFixed(2), why.shares[rank])),
    row("other inputs", "", "", why.others),
    row("lead at the mean", "", "", why.typicalLead),
    row("lead now", "", "", why.lead));
}

function drawObservation(list, frame) {
  const entry = (name, text) => html("div", {}, html("dt", { title: name }, name), html("dd", {}, text));
  const entries = frame.observation?.map((value, index) => entry(shared.inputs[index], value.toFixed(3)));
  list.replaceChildren(...(entries ?? [entry("too wide to list", "see --json")]));
}

function drawFacts(target, reel, frame) {
  const fact = (name, text, kind = "") => html("span", { class: kind }, `${name} `, html("b", {}, text));
  if (reel.outcome === null) return;
  const isLarge = Math.abs(frame.td_error) > shared.valueScale / 10;
  target.replaceChildren(
    fact("took", frame.took),
    fact("reward", signed(frame.reward)),
    fact("TD error", signed(frame.td_error), isLarge ? (frame.td_error < 0 ? "bad" : "good") : ""),
    fact("return", frame.return.toFixed(3)),
    frame.step === reel.length - 1 ? fact("ends in", reel.outcome) : "");
}

// Returns the function that gives a frame's x.
function drawTimeline(target, { frames, outcome }) {
  const [right, bottom] = [target.clientWidth - MARGIN.right, target.clientHeight - 14];
  const pitch = (right - MARGIN.left) / (frames.length - 1 || 1);
  const all = frames.flatMap((frame) => [...frame.value, frame.return ?? 0, frame.td_error ?? 0]);
  const [low, high] = [Math.min(0, ...all), Math.max(0, ...all)];
  const x = (index) => MARGIN.left + index * pitch;
  const y = (value) => bottom - ((value - low) / (high - low || 1)) * (bottom - 14);
  const line = (kind, pick) => svg("path", {
    class: `line ${kind}`, d: `M${frames.map((frame, index) => `${x(index)} ${y(pick(frame))}`).join("L")}h0` });
  const levels = [0, ...[low, high].filter((level) => Math.abs(y(level) - y(0)) > 12)];
  const width = Math.max(1, Math.min(10, pitch * 0.6));
  target.replaceChildren(
    ...levels.flatMap((level) => [
      svg("path", { class: "grid", d: `M${MARGIN.left} ${y(level)}H${right}` }),
      svg("text", { x: MARGIN.left - 10, y: y(level) + 4, "text-anchor": "end" }, level.toFixed(2))]),
    ...frames.flatMap(({ step, td_error: error }, index) => [
      index && step > frames[index - 1].step + 1
        ? svg("rect", { class: "gap", x: x(index - 1), y: 8, width: pitch, height: bottom - 8 }) : "",
      error ? svg("rect", {
        class: `mark ${error < 0 ? "bad" : "good"}`, x: x(index) - width / 2, width,
        y: y(Math.max(error, 0)), height: Math.abs(y(error) - y(0)) }) : "",
      differs(frames[index]) ? svg("circle", { class: "mark b", cx: x(index), cy: bottom + 8, r: 3 }) : ""]),
    outcome === null ? "" : line("return", (frame) => frame.return),
    ...frames[0].value.map((_, subject) => line(TINTS[subject], (frame) => frame.value[subject])).reverse(),
    svg("path", { id: "cursor" }));
  return x;
}
