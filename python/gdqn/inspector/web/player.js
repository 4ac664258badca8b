// Which episode and step are showing, and the buttons and keys that change that.

const STEP_MILLISECONDS = 350;
const byId = (id) => document.getElementById(id);
const packedReels = document.querySelectorAll(".reel");
const listed = document.querySelectorAll("#episodes li");
let episode = 0, reel = null, position = 0, xOf = null, timer = null;

async function openEpisode(wanted, atFall = false) {
  const chosen = (episode = Math.max(0, Math.min(wanted, packedReels.length - 1)));
  const bytes = Uint8Array.from(atob(packedReels[chosen].textContent), (mark) => mark.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const unpacked = await new Response(stream).json();
  if (chosen !== episode) return; // Another was chosen while this one unpacked.
  reel = unpacked;
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  listed[episode]?.setAttribute("aria-current", "true");
  listed[episode]?.scrollIntoView({ block: "nearest" });
  const omitted = reel.length - reel.frames.length;
  byId("omitted").textContent = omitted ? ` · ${omitted.toLocaleString("en")} left out to keep the page small` : "";
  byId("scrubber").max = reel.frames.length - 1;
  if (byId("differ")) byId("differ").disabled = !reel.frames.some(differs);
  xOf = drawTimeline(byId("timeline"), reel);
  seek(atFall ? reel.fall : 0);
}

function show(wanted) {
  position = Math.max(0, Math.min(wanted, reel.frames.length - 1));
  const frame = reel.frames[position];
  byId("scrubber").value = position;
  byId("cursor").setAttribute("d", `M${xOf(position)} 6V999`);
  byId("position").textContent =
    reel.outcome !== null ? `Step ${frame.step + 1} of ${reel.length}`
    : byId("observation") ? `Observation ${frame.step + 1}` : `State ${frame.observation[0]}`;
  drawFacts(byId("facts"), reel, frame);
  drawQ(byId("q"), frame);
  document.querySelectorAll(".why").forEach((card, subject) => drawWhy(card, frame, subject));
  if (byId("observation")) drawObservation(byId("observation"), frame);
  if (reel.board) drawBoard(byId("board"), reel.board, frame);
  document.querySelectorAll(".map").forEach((map, subject) => drawMap(map, reel.board, frame, subject));
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function seek(wanted) {
  pause();
  show(wanted);
}

function playOrPause() {
  if (timer) return pause();
  if (position === reel.frames.length - 1) show(0);
  byId("play").textContent = "Pause";
  timer = setInterval(() => (position < reel.frames.length - 1 ? show(position + 1) : pause()), STEP_MILLISECONDS);
}

function nextDisagreement() {
  const places = reel.frames.flatMap((frame, index) => (differs(frame) ? [index] : []));
  seek(places.find((index) => index > position) ?? places[0] ?? position);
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

openEpisode(0, listed[0]?.classList.contains("lost")).then(() => {
  addEventListener("keydown", (event) => {
    const act = KEYS[event.key.toLowerCase()];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });
  for (const [id, key] of Object.entries(BUTTONS)) byId(id)?.addEventListener("click", KEYS[key]);
  listed.forEach((item, index) => {
    item.querySelector(".open").onclick = () => openEpisode(index);
    item.querySelector(".fall").onclick = () => openEpisode(index, true);
  });
  byId("scrubber").oninput = (event) => seek(Number(event.target.value));
  byId("timeline").onpointerdown = byId("timeline").onpointermove = (event) => {
    const x = event.clientX - event.currentTarget.getBoundingClientRect().left;
    if (event.buttons) seek(Math.round((x - xOf(0)) / (xOf(1) - xOf(0))));
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
  };
  addEventListener("resize", () => {
    xOf = drawTimeline(byId("timeline"), reel);
    show(position);
  });
});
