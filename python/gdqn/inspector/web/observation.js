// The observation's fields, and what the networks make of a change to them.

const MAX_FLOAT32 = 3.4e38;
const fields = [];
// By input, the values that the user has typed for this step.
const changes = new Map();
let networks = [], observed = null;

function makeField(input) {
  const attributes = { type: "number", step: "any", "aria-label": shared.inputs[input] };
  const field = (fields[input] = html("input", attributes));
  field.readOnly = !shared.networks.length;
  field.oninput = () => {
    if (Math.abs(field.valueAsNumber) < MAX_FLOAT32) changes.set(input, field.valueAsNumber);
    else changes.delete(input);
    drawChanges();
  };
  return field;
}

// With a history, an input has a column for each age.
function makeFields(target, count) {
  const ages = Math.max(shared.history, 1), width = count / ages;
  const ageNames = upTo(ages).map((age) => html("span", {}, age ? `${age} ago` : "now"));
  const nameOf = (input) => (shared.history ? shared.inputs[input].replace(/@t-1$/, " (the action before)") : shared.inputs[input]);
  target.style.setProperty("--ages", ages);
  target.classList.toggle("history", ages > 1);
  target.replaceChildren(
    ages > 1 ? html("div", { class: "quiet ages" }, html("span", {}), ...ageNames) : "",
    ...upTo(width).map((input) => html("div", {},
      html("span", { class: "quiet input" }, nameOf(input)), ...upTo(ages).map((age) => makeField(age * width + input)))));
}

function drawObservation(frame) {
  const target = byId("observation");
  if (!frame.observation) return target.replaceChildren("Too wide to list. --json prints every input.");
  if (!fields.length) makeFields(target, frame.observation.length);
  observed = frame;
  changes.clear();
  frame.observation.forEach((value, input) => (fields[input].value = Number(brief(value, 3))));
  drawChanges();
}

function changeSentence(frame, subject) {
  const who = frame.chosen.length > 1 ? "AB"[subject] : "It";
  const now = actionName(frame.chosen[subject]);
  const before = actionName(observed.chosen[subject]);
  const takes = now === before ? `still takes ${now}` : `now takes ${now}, not ${before}`;
  const bestQ = ({ q }) => brief(highest(q[subject]), 3);
  return `${who} ${takes}: Q was ${bestQ(observed)}, and is ${bestQ(frame)}.`;
}

function drawChanges() {
  const isChanged = changes.size > 0;
  const inputs = observed.observation.map((value, input) => changes.get(input) ?? value);
  const frame = isChanged ? withInputs(networks, observed, inputs) : observed;
  const sentences = upTo(frame.chosen.length).map((subject) => changeSentence(frame, subject));
  drawQ(byId("q"), frame);
  fields.forEach((field, input) => field.classList.toggle("changed", changes.has(input)));
  byId("whatif").textContent = isChanged ? sentences.join(" ") : "";
  byId("edited").hidden = byId("undo").hidden = !isChanged;
  byId("tab").classList.toggle("edited", isChanged);
}

async function startObservation() {
  networks = await Promise.all(shared.networks.map(loadNetwork));
  byId("undo")?.addEventListener("click", () => drawObservation(observed));
}
