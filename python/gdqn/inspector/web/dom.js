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
// A masked action's value is null.
const highest = (values) => Math.max(...values.map((value) => value ?? -Infinity));

// At most 8 characters, whatever the size.
function brief(value, decimals = 2) {
  const digits = Math.trunc(Math.abs(value)).toFixed(0).length;
  if (Math.abs(value) >= 1e7) return value.toExponential(1).replace("e+", "e");
  return value.toFixed(Math.max(0, Math.min(decimals, 5 - digits)));
}
const signed = (value) => (value > 0 ? "+" : "") + brief(value, 3);

const bytesOf = (base64) => Uint8Array.from(atob(base64), (mark) => mark.charCodeAt(0));

// The reverse of packing.py. Gives a Response, to be read as JSON or as bytes.
function unpacked(text) {
  const stream = new Blob([bytesOf(text)]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream("deflate")));
}

const SCROLL_MARGIN = 24;

// Scrolls the box to its current item. scrollIntoView would scroll the page too.
function markCurrent(box, item) {
  box.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!item) return;
  item.setAttribute("aria-current", "true");
  const [outer, inner] = [box.getBoundingClientRect(), item.getBoundingClientRect()];
  const overhang = (start, end) => {
    const beforeStart = inner[start] - outer[start] - SCROLL_MARGIN;
    return beforeStart < 0 ? beforeStart : Math.max(0, inner[end] - outer[end]);
  };
  box.scrollBy(overhang("left", "right"), overhang("top", "bottom"));
}
