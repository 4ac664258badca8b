// Draws a game's sketch and its value map. It knows no game: a sketch is what sketch.gd describes.

const NUMBERS_PER_SHAPE = 10;
// A cell's number is this share of its side, and is never drawn smaller than this many pixels.
const NUMBER_SIZE = 0.37, SMALLEST_PIXELS = 9;

// Packed floats, as lists of `size` each.
function groupsOf(text, size) {
  const numbers = new Float32Array(bytesOf(text).buffer);
  return upTo(numbers.length / size).map((group) => [...numbers.subarray(group * size, (group + 1) * size)]);
}

// Browsers draw tiny fonts badly, whatever the scale, so text is made large and then shrunk.
const scaledText = (x, y, height, words, style = "") =>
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
      () => scaledText(x, y, size, sketch.texts[x2], `fill: ${color}`),
    ][kind]();
  });
}

// Few characters, so that it fits a cell: .53, 1.42, -1.2, 340, 12k.
function cellNumber(value) {
  const size = Math.abs(value);
  if (size >= 999.5) return value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 2 }).replace("K", "k");
  if (value > -0.995 && value < 9.995) return value.toFixed(2).replace(/^(-?)0\./, "$1.");
  return value.toFixed(size < 9.95 ? 1 : 0);
}

function outlined(kind, [x, y, width, height]) {
  const gap = 0.04 * Math.min(width, height);
  return svg("rect", { class: kind, x: x + gap, y: y + gap, width: width - 2 * gap, height: height - 2 * gap, rx: 2.5 * gap });
}

// A larger value makes the tile greener, or redder if it is negative. `lowered` leaves room above.
function valueTile(area, value, scale, words, kind = "", lowered = 0) {
  const [x, y, width, height] = area;
  const strength = value === null ? 0 : 8 + 57 * Math.min(Math.abs(value) / scale || 0, 1) ** 2;
  const size = Math.min(NUMBER_SIZE * width, 0.6 * height, (1.5 * width) / words.length);
  return svg("g", { class: `worth ${value < 0 ? "bad" : "good"} ${kind}`, style: `--strength: ${strength}%` },
    outlined("", area), scaledText(x + width / 2, y + height * (0.5 + lowered), size, words));
}

function actionNumber(q) {
  if (q === null) return "–";
  return Math.abs(q) < 9.995 ? q.toFixed(2) : cellNumber(q);
}

// Compared models share each area, A above B.
function actionValues(sketch) {
  const count = sketch.values.length;
  const scale = Math.max(...sketch.values.flatMap(({ actions = [] }) => actions.map(({ q }) => Math.abs(q))));
  return sketch.values.flatMap(({ actions = [] }, subject) =>
    actions.map(({ q, greedy }, index) => {
      const [x, y, width, height] = sketch.actions[index];
      const letter = count > 1 ? `${"AB"[subject]} ` : "";
      const words = letter + actionNumber(q);
      const area = [x, y + (subject * height) / count, width, height / count];
      return valueTile(area, q, scale, words, greedy ? "action greedy" : "action");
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
  const arrow = arrowPath(cx - right * reach, cy - down * reach, cx + right * reach, cy + down * reach);
  const pauseSign = [-1, 1].map((sign) => `M${cx + sign * 0.06 * side} ${cy - 0.1 * side}v${0.2 * side}`).join("");
  const d = right || down ? arrow : pauseSign;
  return svg("path", { class: "move", d, "stroke-width": 0.05 * side });
}

function drawMap(target, sketch, subject) {
  const { states, greedy } = sketch.values[subject];
  if (!states) return target.replaceChildren();
  const areas = groupsOf(sketch.states, 4);
  const scale = Number(byId("footage").dataset.mapScale);
  const tiles = areas.flatMap((area, index) => {
    const direction = sketch.arrows.directions?.[greedy[index]];
    return [
      valueTile(area, states[index], scale, cellNumber(states[index]), index === sketch.current ? "current" : "", direction ? 0.2 : 0),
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
