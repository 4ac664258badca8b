// Draws a whole Q-table: as its map if it has one, else with a row for each state.

function shaded(value) {
  const strength = 6 + 40 * Math.min(Math.abs(value) / shared.valueScale || 0, 1);
  return `background: color-mix(in oklab, var(${value < 0 ? "--bad" : "--good"}) ${strength}%, var(--card))`;
}

function bestOf(q) {
  const value = highest(q);
  return { value, actions: upTo(q.length).filter((action) => q[action] === value) };
}

function mapOfStates(table, stateButton) {
  const cells = [...table.map.join("")].map((letter, state) => {
    if (letter in table.landmarks) return html("span", { class: "landmark" }, table.landmarks[letter]);
    if (!table.visited[state]) return html("span", { class: "landmark", title: "Never visited" }, "?");
    const { value, actions } = bestOf(table.q[state]);
    const move = actions.length > 1 ? "tie" : table.arrows[actions[0]];
    return fill(stateButton(state, html("b", {}, move), brief(value)), { style: shaded(value) }, []);
  });
  return html("div", { class: "cells", style: `--columns: ${table.map[0].length}` }, ...cells);
}

function listOfStates(table, stateButton) {
  const rows = table.states.map((state, row) => {
    const { actions } = bestOf(table.q[row]);
    const cells = table.q[row].map((value, action) => (value === null ? cell("") : html("td", {
      style: shaded(value), class: String(actions) === String(action) ? "greedy" : "" }, brief(value, 3))));
    const button = stateButton(state, state);
    const line = html("tr", {}, nameCell(button), ...cells);
    line.onclick = () => button.click();
    return line;
  });
  return html("table", {}, headings("state", ...shared.labels), ...rows);
}

// `seek` takes the player to a row of the reel.
function drawTables(reel, seek) {
  const rows = new Map([...reel.frames.values()].reverse().map((frame) => [frame.observation[0], frame.step]));
  const stateButton = (state, ...content) => {
    const button = html("button", { "data-state": state, title: `State ${state}` }, ...content);
    button.disabled = !rows.has(state);
    button.onclick = () => seek(rows.get(state));
    return button;
  };
  document.querySelectorAll(".states").forEach((target, subject) => {
    const table = shared.tables[subject];
    target.replaceChildren((table.map ? mapOfStates : listOfStates)(table, stateButton));
  });
}

function markState(state) {
  for (const target of document.querySelectorAll(".states")) {
    markCurrent(target, target.querySelector(`[data-state="${state}"]`));
  }
}
