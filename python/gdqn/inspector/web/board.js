// Draws the board and the value maps. One SVG unit is one cell, and row r lies at y = -r.

// Text only ever enters the page through here or textContent, so a name is never markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const box = (kind, left, row, width, height, rx = 0) =>
  svg("rect", { class: kind, x: left, y: -row - height / 2, width, height, rx });
const disc = (kind, [column, row], r) => svg("circle", { class: kind, cx: column, cy: -row, r });

function arrow([column, row], [right, up]) {
  const d = right || up ? "M-.15 0H.15M.03 -.12L.15 0L.03 .12" : "M-.06 -.11v.22M.06 -.11v.22";
  const turn = (Math.atan2(-up, right) * 180) / Math.PI;
  return svg("path", { class: "move", d, transform: `translate(${column} ${-row}) rotate(${turn})` });
}

function ground(board) {
  const last = board.velocities.length - 1;
  const rows = board.velocities.map((velocity, row) =>
    box(row === last ? "goal" : velocity ? "lane" : "lawn", -0.5, row, board.columns, 1));
  const across = rows.map((_, row) => `M-.5 ${0.5 - row}h${board.columns}`);
  const down = Array.from({ length: board.columns }, (_, x) => `M${x - 0.5} .5v${-rows.length}`);
  const tiles = svg("path", { class: "tile", d: [...across, ...down].join("") });
  return [...rows, tiles, ...board.trees.map((tree) => disc("tree", tree, 0.4))];
}

function traffic(board, scene, withSweep) {
  return scene.vehicles.flatMap(([row, left, right]) => {
    const velocity = board.velocities[row];
    const reach = right - left + Math.abs(velocity);
    return [
      withSweep ? box("sweep", left + Math.min(velocity, 0), row, reach, 0.56, 0.14) : "",
      box("vehicle", left, row, right - left, 0.56, 0.14),
      box("windscreen", velocity > 0 ? right - 0.42 : left + 0.28, row, 0.14, 0.4, 0.05),
    ];
  });
}

// The inner <svg> clips vehicles and rays at the board's edge, whatever the outer one's shape.
function paint(target, board, shapes) {
  const [width, height] = [board.columns, board.velocities.length];
  const viewBox = `-0.5 ${0.5 - height} ${width} ${height}`;
  target.setAttribute("viewBox", `0 0 ${width} ${height}`);
  target.replaceChildren(svg("svg", { viewBox, width, height }, ...ground(board), ...shapes));
}

function drawBoard(target, board, { scene, chosen }) {
  const rays = scene.rays.map(([row, from, to, hit, blocked]) =>
    svg("g", { class: blocked ? "ray blocked" : "ray" },
      svg("path", { d: `M${from} ${-row - 0.09}v.18m0 -.09H${to}` }),
      hit ? disc("", [to, row], 0.05) : ""));
  paint(target, board, [
    ...traffic(board, scene, true),
    ...rays,
    disc("target", scene.next, board.player_radius),
    disc("hero", scene.player, board.player_radius),
    arrow(scene.player, board.moves[chosen[0][0]]),
  ]);
}

function drawMap(target, board, { scene }, subject) {
  const { values, greedy } = scene.maps[subject];
  const outline = (kind, column, row) => box(kind, column - 0.46, row, 0.92, 0.92, 0.1);
  const cells = scene.cells.flatMap((cell, index) => {
    const [column, row, value] = [cell % board.columns, Math.floor(cell / board.columns), values[index]];
    const strength = 8 + 57 * Math.min(Math.abs(value) / shared.valueScale || 0, 1) ** 2;
    const tile = outline(`cell ${value < 0 ? "bad" : "good"}`, column, row);
    const transform = `translate(${column} ${0.33 - row}) scale(.01)`;
    return [
      fill(tile, { style: `--strength: ${strength}%` }, []),
      greedy[index] === scene.maps[0].greedy[index] ? "" : outline("differs", column, row),
      arrow([column, row + 0.17], board.moves[greedy[index]]),
      svg("text", { transform }, value.toFixed(shared.valueScale < 100 ? 2 : 0)),
    ];
  });
  paint(target, board, [...traffic(board, scene, false), ...cells, outline("here", ...scene.player)]);
}
