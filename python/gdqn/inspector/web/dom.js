// Making elements, writing numbers, and reading the page's packed data.

// Text only ever enters the page through here or textContent, so a name is never markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const byId = (id) => document.getElementById(id);
const upTo = (count) => Array.from({ length: count }, (_, index) => index);

// At most 8 characters, whatever the size.
function brief(value, decimals = 2) {
  const digits = Math.trunc(Math.abs(value)).toFixed(0).length;
  if (Math.abs(value) >= 1e7) return value.toExponential(1).replace("e+", "e");
  return value.toFixed(Math.max(0, Math.min(decimals, 5 - digits)));
}
const signed = (value) => (value > 0 ? "+" : "") + brief(value, 3);

// The reverse of packing.py. Gives a Response, to be read as JSON or as bytes.
function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (mark) => mark.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

// Scrolls the box to its current item. scrollIntoView would scroll the page too.
function markCurrent(box, item) {
  box.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!item) return;
  item.setAttribute("aria-current", "true");
  const [outer, inner] = [box.getBoundingClientRect(), item.getBoundingClientRect()];
  const overhang = (before, after) => Math.min(0, inner[before] - outer[before] - 24) || Math.max(0, inner[after] - outer[after]);
  box.scrollBy(overhang("left", "right"), overhang("top", "bottom"));
}
