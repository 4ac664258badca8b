// Which episode and step are showing, and the buttons, keys and links that change that.

const STEP_MILLISECONDS = 350, LONG_EPISODE_STEP_MILLISECONDS = 130, LONG_EPISODE = 60;
// A finger must go this far sideways before it drags the timeline, so that a swipe only scrolls.
const DRAG_PIXELS = 12;
const packedReels = document.querySelectorAll(".reel");
const listed = document.querySelectorAll("#episodes li");
let episode = 0, reel = null, position = 0, xOf = null, timer = null;

// `step` may also be "fall".
async function openEpisode(wanted, step = 0) {
  const chosen = (episode = Math.max(0, Math.min(wanted, packedReels.length - 1)));
  const content = await unpacked(packedReels[chosen].textContent).json();
  if (chosen !== episode) return; // Another was chosen while this one unpacked.
  reel = { ...content, index: chosen, frames: new Map(content.frames.map((frame) => [frame.step, frame])) };
  if (listed.length) markCurrent(byId("episodes"), listed[episode]);
  const omitted = reel.length - reel.frames.size;
  byId("omitted").textContent = omitted
    ? `To keep the page small, ${omitted.toLocaleString("en")} steps, shaded above, have no Q bars or inputs. Fewer --episodes leave room for more.` : "";
  byId("scrubber").max = reel.length - 1;
  if (byId("differ")) byId("differ").disabled = !disagreements().length;
  xOf = drawTimeline(byId("timeline"), reel);
  if (shared.tables.length) drawTables(reel, seek);
  seek(step === "fall" ? reel.fall : step);
}

function show(wanted) {
  position = Math.max(0, Math.min(wanted, reel.length - 1));
  const frame = reel.frames.get(position);
  byId("scrubber").value = position;
  drawCursor();
  Object.assign(byId("link"), { href: addressOf(reel.index, position), textContent: "Copy link" });
  byId("position").textContent = positionText(frame);
  drawFacts(byId("facts"), reel, position);
  showFootage(reel.index, position);
  byId("tab").classList.toggle("cut", !frame);
  byId("cut").hidden = Boolean(frame);
  if (frame) showDetails(frame);
  else showCut();
}

function positionText(frame) {
  if (reel.outcome !== null) return `Step ${position + 1} of ${reel.length}`;
  if (shared.tables.length && frame) return `State ${frame.observation[0]}`;
  return `Observation ${position + 1}`;
}

const drawCursor = () => byId("cursor").setAttribute("d", `M${xOf(position)} 4V999`);

function showDetails(frame) {
  drawQ(byId("q"), frame);
  document.querySelectorAll(".why").forEach((card, subject) => drawWhy(card, frame.why[subject]));
  if (byId("parts")) drawParts(byId("parts"), reel, frame);
  if (byId("cameras")) drawCameras(byId("cameras"), frame);
  if (byId("observation")) drawObservation(frame);
  if (shared.tables.length) markState(frame.observation[0]);
}

function showCut() {
  const distance = (step) => Math.abs(step - position);
  const nearest = [...reel.frames.keys()].reduce((a, b) => (distance(b) < distance(a) ? b : a));
  byId("cut").replaceChildren(
    "This step's Q bars and inputs were left out to keep the page small. The nearest that has them is ",
    html("a", { href: addressOf(reel.index, nearest) }, `step ${nearest + 1}`), ".");
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

// Browsers limit how often the address may change, so it waits for the user to settle.
let addressTimer = null;
function keepAddress() {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", addressOf(reel.index, position)), 200);
}

function seek(wanted) {
  pause();
  show(wanted);
  keepAddress();
}

function playOrPause() {
  if (timer) return seek(position);
  if (position === reel.length - 1) show(0);
  byId("play").textContent = "Pause";
  const advance = () => (position < reel.length - 1 ? show(position + 1) : seek(position));
  timer = setInterval(advance, reel.length > LONG_EPISODE ? LONG_EPISODE_STEP_MILLISECONDS : STEP_MILLISECONDS);
}

const disagreements = () => upTo(reel.length).filter((step) => differsAt(reel.track, step));

function nextDisagreement() {
  const steps = disagreements();
  seek(steps.find((step) => step > position) ?? steps[0] ?? position);
}

const KEYS = {
  arrowleft: () => seek(position - 1),
  arrowright: () => seek(position + 1),
  home: () => seek(0),
  end: () => seek(Infinity),
  " ": playOrPause,
  d: nextDisagreement,
  ...(listed.length && {
    arrowup: () => openEpisode(episode - 1),
    arrowdown: () => openEpisode(episode + 1),
    f: () => seek(reel.fall),
  }),
};
const BUTTONS = { back: "arrowleft", forward: "arrowright", play: " ", fall: "f", differ: "d" };

function onKey(event) {
  const act = KEYS[event.key.toLowerCase()];
  const isTyping = event.target.matches("input[type=number]");
  const pressesButton = event.key === " " && event.target.matches("button");
  if (!act || isTyping || pressesButton || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act();
}

function listenToTimeline(timeline) {
  let start = null, isDragging = false;
  const follow = (event) => {
    const x = event.clientX - timeline.getBoundingClientRect().left;
    seek(Math.round((x - xOf(0)) / (xOf(1) - xOf(0))));
  };
  timeline.onpointerdown = (event) => {
    [start, isDragging] = [event, event.pointerType === "mouse"];
    timeline.setPointerCapture(event.pointerId);
    if (isDragging) follow(event);
  };
  timeline.onpointermove = (event) => {
    if (!start || !event.buttons) return;
    const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY].map(Math.abs);
    isDragging ||= across > Math.max(DRAG_PIXELS, 2 * down);
    if (isDragging) follow(event);
  };
  timeline.onclick = follow;
}

async function copyLink(event) {
  event.preventDefault();
  await navigator.clipboard.writeText(event.target.href);
  event.target.textContent = "Copied";
}

async function followAddress() {
  clearTimeout(addressTimer);
  const place = addressedPlace();
  if (!place) return;
  await openEpisode(place.episode, place.step);
  const { top } = document.querySelector(".player").getBoundingClientRect();
  if (top < 0 || top > innerHeight / 3) document.querySelector(".player").scrollIntoView();
}

async function start() {
  await startObservation();
  const place = addressedPlace() ?? { episode: 0, step: listed[0]?.classList.contains("lost") ? "fall" : 0 };
  await openEpisode(place.episode, place.step);
  addEventListener("keydown", onKey);
  addEventListener("hashchange", followAddress);
  for (const [id, key] of Object.entries(BUTTONS)) byId(id)?.addEventListener("click", KEYS[key]);
  listed.forEach((item, index) => {
    item.querySelector(".open").onclick = () => openEpisode(index);
    item.querySelector(".fall").onclick = () => openEpisode(index, "fall");
  });
  byId("link").onclick = copyLink;
  byId("scrubber").oninput = (event) => seek(Number(event.target.value));
  listenToTimeline(byId("timeline"));
  // A phone's keyboard resizes the window, and must not undo what is being typed.
  addEventListener("resize", () => {
    xOf = drawTimeline(byId("timeline"), reel);
    drawCursor();
  });
}

start();
