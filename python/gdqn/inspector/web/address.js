// The page's address says what is showing, as in #behavior=runner&episode=3&step=26.

const addressed = (key) => new URLSearchParams(location.hash.slice(1)).get(key);
const tabs = [...document.querySelectorAll("template[data-behavior]")];
const addressedTab = () => tabs.find((template) => template.dataset.behavior === addressed("behavior"));
const openTab = addressedTab() ?? tabs[0];
document.body.prepend(openTab.content);
document.title = `${document.querySelector("h1").textContent} · gdqn inspect`;

// See setting.py.
const shared = JSON.parse(byId("shared").textContent);

// Both count from 0 here, and from 1 in the address.
function addressOf(episode, step) {
  const behavior = tabs.length > 1 ? { behavior: openTab.dataset.behavior } : {};
  return `#${new URLSearchParams({ ...behavior, episode: episode + 1, step: step + 1 })}`;
}

function addressedPlace() {
  const [episode, step] = ["episode", "step"].map((key) => parseInt(addressed(key)) - 1);
  return Number.isNaN(episode) ? null : { episode, step: step || 0 };
}

addEventListener("hashchange", () => {
  if ((addressedTab() ?? openTab) !== openTab) location.reload();
});
