// Draws the tables of one step.

const qText = (value) => (Math.abs(value) < 1000 ? value.toFixed(5) : brief(value));

const cell = (content, kind = "") => html("td", { class: kind }, content);
const nameCell = (...content) => html("td", {}, ...content);
const headings = (...texts) => html("tr", {}, ...texts.map((text) => html("th", {}, text)));
const tagOf = (subject) => html("b", { class: `tag ${TINTS[subject]}` }, "AB"[subject]);
const actionName = (choices) => choices.map((choice) => shared.choices[choice]).join(" ");

// A bar from zero to `value`, on a track that runs from `low` to `high`.
function bar(value, low, high, kind) {
  const percent = (length) => `${(100 * length) / (high - low || 1)}%`;
  const style = `margin-left: ${percent(Math.min(value, 0) - low)}; width: ${percent(Math.abs(value))}`;
  return cell(html("i", { style }), `track ${kind}`);
}

// One model's bar for one choice. `places` are those of the choice's branch in the frame's lists.
function qRow({ actions, q, chosen }, subject, place, places, [low, high]) {
  const values = q[subject], choice = actions[place], value = values[place];
  const swatch = byId("episodes") ? html("i", { class: "swatch", style: `background: ${colourOf(choice)}` }) : "";
  const start = [subject ? nameCell() : nameCell(swatch, shared.labels[choice])];
  if (q.length > 1) start.push(cell(tagOf(subject)));
  if (value === null) {
    const reason = shared.tables.length ? "none" : "masked";
    return html("tr", { class: `${TINTS[subject]} masked` }, ...start, cell(""), cell(reason, "quiet"), cell(""));
  }
  const best = highest(places.map((other) => values[other]));
  const isTie = value === best && places.filter((other) => values[other] === best).length > 1;
  const isGreedy = chosen[subject].includes(choice) && !isTie;
  let gap = signed(value - best);
  if (isTie) gap = "tie";
  if (isGreedy) gap = "greedy";
  const kind = `${TINTS[subject]} ${isGreedy ? "best" : ""}`;
  return html("tr", { class: TINTS[subject] },
    ...start, bar(value, low, high, kind), cell(qText(value), `value ${kind}`), cell(gap, "quiet"));
}

function branchRows(frame, branch, range) {
  const { actions, q } = frame;
  const places = upTo(actions.length).filter((place) => branchOf(actions[place]) === branch);
  const rows = places.flatMap((place) => upTo(q.length).map((subject) => qRow(frame, subject, place, places, range)));
  const size = branch.end - branch.start;
  const title = branch.name + (places.length < size ? ` (the best ${places.length} of ${size})` : "");
  if (title) rows.unshift(html("tr", {}, html("th", { class: "branch", colspan: 3 + q.length }, title)));
  return rows;
}

// `frame` is a frame of steps.py, or the same lists from the page's own network.
function drawQ(table, frame) {
  const all = [...shared.qRange, ...frame.q.flat().filter((value) => value !== null)];
  const range = [Math.min(...all), Math.max(...all)];
  const columns = ["name", ...(frame.q.length > 1 ? ["letter"] : []), "", "number", "gap"];
  table.style.setProperty("--digits", Math.max(...all.map((value) => qText(value).length)));
  table.replaceChildren(
    html("colgroup", {}, ...columns.map((kind) => html("col", { class: kind }))),
    ...shared.branches.flatMap((branch) => branchRows(frame, branch, range)));
}

function drawWhy(card, why) {
  const [best, runnerUp] = [shared.outputs[why.best], shared.outputs[why.runnerUp]];
  const reach = Math.max(...[...why.shares, why.others, why.typicalLead, why.lead].map(Math.abs));
  const number = (value) => (typeof value === "number" ? brief(value) : "");
  const row = (name, share, seen, typical) => html("tr", {},
    nameCell(name), cell(number(seen)), cell(number(typical), "quiet"),
    bar(share, -reach, reach, share < 0 ? "bad" : "good"), cell(signed(share)));
  card.querySelector(".question").textContent =
    why.best === why.runnerUp ? `Only ${best} is legal` : `Why ${best}, and not ${runnerUp}?`;
  if (why.best === why.runnerUp) return card.querySelector("table").replaceChildren();
  card.querySelector("table").replaceChildren(
    headings("input", "now", "mean", "", "effect"),
    ...why.inputs.map((input, rank) => row(shared.inputs[input], why.shares[rank], why.seen[rank], shared.typical[input])),
    row("other inputs", why.others),
    row("lead at the mean", why.typicalLead),
    row("lead now", why.lead));
}

function drawParts(table, reel, frame) {
  const totals = reel.parts.map(([, total]) => total);
  const [low, high] = [Math.min(0, ...totals), Math.max(0, ...totals)];
  table.replaceChildren(
    headings("part", "this step", "so far", "", "episode"),
    ...reel.parts.map(([name, total], index) => {
      const [now, soFar] = frame.parts[index];
      return html("tr", {}, nameCell(name), cell(now ? signed(now) : ""), cell(signed(soFar), "quiet"),
        bar(total, low, high, total < 0 ? "bad" : "good"), cell(signed(total)));
    }));
}

function drawCameras(card, frame) {
  card.querySelectorAll(".image").forEach((image, camera) => (image.src = frame.images[camera]));
  const maps = frame.images.flatMap((_, camera) => (frame.why ?? []).map((why) => why.attention[camera]));
  card.querySelectorAll(".attention").forEach((image, index) => (image.src = maps[index]));
}

function drawFacts(target, { track, length, outcome }, step) {
  const fact = (name, text, kind = "") => html("span", { class: kind }, `${name} `, html("b", {}, text));
  if (outcome === null) return;
  const [own, other] = track.chosen.map((choices) => actionName(choices[step]));
  const error = track.td_errors[step], isLarge = Math.abs(error) > shared.valueScale / 10;
  target.replaceChildren(
    fact(other ? "A took" : "took", own),
    other ? fact("B would take", other) : "",
    fact("reward", signed(track.rewards[step])),
    fact("TD error", signed(error), isLarge ? (error < 0 ? "bad" : "good") : ""),
    fact("return", brief(track.returns[step], 3)),
    step === length - 1 ? fact("ends in", outcome) : "");
}
