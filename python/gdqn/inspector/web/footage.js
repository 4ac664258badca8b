// Shows the game's own picture and sketch of a step. See footage.py.

// A take is all the pictures and sketches of one episode. Only the open one is unpacked.
let openTake = { source: null, take: null };
let latestRequest = null;

async function unpackTake(source) {
  if (!source.textContent) return { pictures: [], sketches: [] };
  return unpacked(source.textContent).json();
}

// The one of this step, else the latest before it, else the first.
const nearestShot = (shots, step) => shots.findLast((shot) => shot.step <= step) ?? shots[0];

function staleness(shot, step) {
  if (!shot || shot.step === step) return "";
  return `at step ${shot.step + 1}, the nearest that was kept`;
}

function pictureCaption(picture) {
  if (!picture) return "This episode has no pictures. The worst failures and a few successes have, and are marked in the list.";
  return picture.mark.length ? "The ring marks the agent." : "";
}

function showPicture(take, step, isEnding = false) {
  const picture = isEnding ? take.ending : nearestShot(take.pictures, step);
  const remark = isEnding ? "in the last frame before the episode ended" : staleness(picture, step);
  byId("picture-step").textContent = remark;
  byId("picture-caption").textContent = pictureCaption(picture);

  const image = byId("picture");
  if (picture) image.src = `data:image/webp;base64,${picture.webp}`;
  else image.removeAttribute("src");
  image.classList.toggle("is-stale", !isEnding && Boolean(remark));

  const ring = byId("followed");
  ring.hidden = !picture?.mark.length;
  if (!ring.hidden) ring.style.cssText = `left: ${100 * picture.mark[0]}%; top: ${100 * picture.mark[1]}%`;

  const button = byId("show-ending");
  button.hidden = !take.ending;
  button.setAttribute("aria-pressed", isEnding);
  button.onclick = () => showPicture(take, step, !isEnding);
}

function showSketch(take, step) {
  const sketch = nearestShot(take.sketches, step);
  const drawings = document.querySelectorAll("#footage :is(#board, .map)");
  document.querySelector(".sketch-step").textContent = staleness(sketch, step);
  byId("board-caption").textContent = sketch ? sketch.caption : "This episode was not drawn.";
  drawings.forEach((drawing) => drawing.classList.toggle("is-stale", sketch?.step !== step));
  if (!sketch) return drawings.forEach((drawing) => drawing.replaceChildren());
  paint(byId("board"), sketch, [...shapesOf(sketch), ...actionValues(sketch)]);
  document.querySelectorAll("#footage .map").forEach((map, subject) => drawMap(map, sketch, subject));
}

// `episode` is a place in the list, and `step` counts from 0.
async function showFootage(episode, step) {
  const source = document.querySelectorAll("#footage .take")[episode];
  if (!source) return;
  const request = {};
  latestRequest = request;
  if (openTake.source !== source) openTake = { source, take: unpackTake(source) };
  const take = await openTake.take;
  if (request !== latestRequest) return; // Another step was chosen while this one unpacked.
  if (byId("picture")) showPicture(take, step);
  if (byId("board")) showSketch(take, step);
  byId("footage").dataset.shows = `${episode} ${step}`;
}
