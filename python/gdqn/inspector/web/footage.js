// The game's own pictures and sketches. It knows no game: a sketch is what sketch.gd describes.

const showFootage = (() => {
  const NUMBERS_PER_SHAPE = 10;
  // A cell's number is this share of its side, and is never drawn smaller than this many pixels.
  const NUMBER_SIZE = 0.37, SMALLEST_PIXELS = 9;
  const find = (id) => document.getElementById(id);
  const bytesOf = (text) => Uint8Array.from(atob(text), (mark) => mark.charCodeAt(0));
  const groupsOf = (text, size) => {
    const numbers = new Float32Array(bytesOf(text).buffer);
    return Array.from({ length: numbers.length / size }, (_, n) => [...numbers.subarray(n * size, (n + 1) * size)]);
  };
  let opened = { source: null, take: null }, latest = null;

  async function takeOf(source) {
    if (!source.textContent) return { pictures: [], sketches: [] };
    const stream = new Blob([bytesOf(source.textContent)]).stream();
    return new Response(stream.pipeThrough(new DecompressionStream("deflate"))).json();
  }

  // The one of this step, else the latest before it, else the first.
  const nearest = (shots, step) => shots.findLast((shot) => shot.step <= step) ?? shots[0];
  const staleness = (shot, step) => (shot && shot.step !== step ? `at step ${shot.step + 1}, the nearest that was kept` : "");

  function showPicture(take, step, isEnding = false) {
    const picture = isEnding ? take.ending : nearest(take.pictures, step);
    const [image, ring, button] = ["picture", "followed", "show-ending"].map(find);
    const remark = isEnding ? "in the last frame before the episode ended" : staleness(picture, step);
    if (picture) image.src = `data:image/webp;base64,${picture.webp}`;
    else image.removeAttribute("src");
    image.classList.toggle("is-stale", !isEnding && Boolean(remark));
    find("picture-step").textContent = remark;
    ring.hidden = !picture?.mark.length;
    if (!ring.hidden) ring.style.cssText = `left: ${100 * picture.mark[0]}%; top: ${100 * picture.mark[1]}%`;
    find("picture-caption").textContent =
      !picture ? "This episode has no pictures. The worst failures and a few successes have, and are marked in the list."
      : ring.hidden ? "" : "The ring marks the agent.";
    button.hidden = !take.ending;
    button.setAttribute("aria-pressed", isEnding);
    button.onclick = () => showPicture(take, step, !isEnding);
  }

  // Browsers draw tiny fonts badly, whatever the scale, so text is made large and then shrunk.
  const label = (x, y, height, words, style = "") =>
    svg("text", { transform: `translate(${x} ${y}) scale(${height / 100})`, style: `font-size: 100px; ${style}` }, words);

  function arrowPath(x1, y1, x2, y2) {
    const [dx, dy] = [(x2 - x1) * 0.4, (y2 - y1) * 0.4];
    return `M${x1} ${y1}L${x2} ${y2}M${x2 - dx + dy} ${y2 - dy - dx}L${x2} ${y2}L${x2 - dx - dy} ${y2 - dy + dx}`;
  }

  function shapesOf(sketch) {
    return groupsOf(sketch.shapes, NUMBERS_PER_SHAPE).map(([kind, r, g, b, alpha, x, y, x2, y2, size]) => {
      const color = `rgb(${[r, g, b].map((part) => Math.round(255 * part)).join(" ")} / ${alpha})`;
      const outline = { fill: "none", stroke: color, "stroke-width": size, "stroke-linecap": "round", "stroke-linejoin": "round" };
      return [
        () => svg("rect", { x, y, width: x2, height: y2, rx: size, fill: color }),
        () => svg("circle", { cx: x, cy: y, r: x2, ...(size ? outline : { fill: color }) }),
        () => svg("path", { d: `M${x} ${y}L${x2} ${y2}`, ...outline }),
        () => svg("path", { d: arrowPath(x, y, x2, y2), ...outline }),
        () => label(x, y, size, sketch.texts[x2], `fill: ${color}`),
      ][kind]();
    });
  }

  // Few characters, so that it fits a cell: .53, 1.42, -1.2, 340, 12k.
  function brief(value) {
    const size = Math.abs(value);
    if (size >= 999.5) return value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 2 }).replace("K", "k");
    return value.toFixed(value > -0.995 && value < 9.995 ? 2 : size < 9.95 ? 1 : 0).replace(/^(-?)0\./, "$1.");
  }

  function outlined(kind, [x, y, width, height]) {
    const gap = 0.04 * Math.min(width, height);
    return svg("rect", { class: kind, x: x + gap, y: y + gap, width: width - 2 * gap, height: height - 2 * gap, rx: 2.5 * gap });
  }

  // A tile that is the greener or the redder the larger its value. `lowered` leaves room above.
  function worth(area, value, scale, words, kind = "", lowered = 0) {
    const [x, y, width, height] = area;
    const strength = value === null ? 0 : 8 + 57 * Math.min(Math.abs(value) / scale || 0, 1) ** 2;
    const size = Math.min(NUMBER_SIZE * width, 0.6 * height, (1.5 * width) / words.length);
    return svg("g", { class: `worth ${value < 0 ? "bad" : "good"} ${kind}`, style: `--strength: ${strength}%` },
      outlined("", area), label(x + width / 2, y + height * (0.5 + lowered), size, words));
  }

  // Compared models share each area, A above B.
  function actionValues(sketch) {
    const count = sketch.values.length;
    const scale = Math.max(...sketch.values.flatMap(({ actions = [] }) => actions.map(({ q }) => Math.abs(q))));
    return sketch.values.flatMap(({ actions = [] }, subject) =>
      actions.map(({ q, greedy }, index) => {
        const [x, y, width, height] = sketch.actions[index];
        const words = (count > 1 ? `${"AB"[subject]} ` : "") + (q === null ? "–" : Math.abs(q) < 9.995 ? q.toFixed(2) : brief(q));
        const area = [x, y + (subject * height) / count, width, height / count];
        return worth(area, q, scale, words, greedy ? "action greedy" : "action");
      }));
  }

  // The inner <svg> clips at the sketch's edge, whatever the outer one's shape.
  function paint(target, sketch, shapes) {
    const [, , width, height] = sketch.bounds;
    target.setAttribute("viewBox", `0 0 ${width} ${height}`);
    target.replaceChildren(svg("svg", { viewBox: sketch.bounds.join(" "), width, height }, ...shapes));
  }

  function moveArrow([x, y, width, height], [right, down]) {
    const [side, cx, cy] = [Math.min(width, height), x + width / 2, y + 0.3 * height];
    const reach = (0.14 * side) / (Math.hypot(right, down) || 1);
    const d = right || down ? arrowPath(cx - right * reach, cy - down * reach, cx + right * reach, cy + down * reach)
      : [-1, 1].map((sign) => `M${cx + sign * 0.06 * side} ${cy - 0.1 * side}v${0.2 * side}`).join("");
    return svg("path", { class: "move", d, "stroke-width": 0.05 * side });
  }

  function drawMap(target, sketch, subject) {
    const { states, greedy } = sketch.values[subject];
    if (!states) return target.replaceChildren();
    const areas = groupsOf(sketch.states, 4);
    const scale = Number(find("footage").dataset.mapScale);
    const tiles = areas.flatMap((area, index) => {
      const direction = sketch.arrows.directions?.[greedy[index]];
      return [
        worth(area, states[index], scale, brief(states[index]), index === sketch.current ? "current" : "", direction ? 0.2 : 0),
        direction ? moveArrow(area, direction) : "",
        greedy[index] === sketch.values[0].greedy[index] ? "" : outlined("differs", area),
      ];
    });
    const backdrop = svg("g", { class: "backdrop" }, ...shapesOf(sketch).slice(0, sketch.backdrop));
    paint(target, sketch, [backdrop, ...tiles, sketch.current < 0 ? "" : outlined("here", areas[sketch.current])]);
    // A map that would be too small to read takes more room, and scrolls if there is none.
    const pixelsPerUnit = (1.02 * SMALLEST_PIXELS) / (NUMBER_SIZE * Math.min(areas[0][2], areas[0][3]));
    const [width, height] = sketch.bounds.slice(2).map((length) => Math.ceil(length * pixelsPerUnit));
    target.style.cssText = `min-width: ${width}px; min-height: ${height}px`;
    target.closest("figure").style.minWidth = `min(100%, ${width}px)`;
  }

  function showSketch(take, step) {
    const sketch = nearest(take.sketches, step);
    const drawings = document.querySelectorAll("#footage :is(#board, .map)");
    document.querySelector(".sketch-step").textContent = staleness(sketch, step);
    find("board-caption").textContent = sketch ? sketch.caption : "This episode was not drawn.";
    drawings.forEach((drawing) => drawing.classList.toggle("is-stale", sketch?.step !== step));
    if (!sketch) return drawings.forEach((drawing) => drawing.replaceChildren());
    paint(find("board"), sketch, [...shapesOf(sketch), ...actionValues(sketch)]);
    document.querySelectorAll("#footage .map").forEach((map, subject) => drawMap(map, sketch, subject));
  }

  // `episode` is a place in the list, and `step` counts from 0.
  return async (episode, step) => {
    const source = document.querySelectorAll("#footage .take")[episode];
    if (!source) return;
    const request = (latest = {});
    if (opened.source !== source) opened = { source, take: takeOf(source) };
    const take = await opened.take;
    if (request !== latest) return; // Another step was chosen while this one unpacked.
    if (find("picture")) showPicture(take, step);
    if (find("board")) showSketch(take, step);
    find("footage").dataset.shows = `${episode} ${step}`;
  };
})();
