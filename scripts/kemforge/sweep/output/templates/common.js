// What the other scripts share. The page holds them all as one module.

const RESOURCES = { luts: "LUTs", dsps: "DSPs", brams: "BRAMs" };
const PAGE_ROWS = 50;
const byId = (id) => document.getElementById(id);

// Strings become text nodes, so no name is ever read as markup.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child != null && child !== false));
  return node;
}
const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// A section with no content is hidden.
function show(id, ...children) {
  byId(id).replaceChildren();
  byId(id).hidden = !filled(byId(id), {}, children).firstChild;
}

const COUNT = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const SMALL = new Intl.NumberFormat("en", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const count = (value) => (value == null ? "?" : COUNT.format(value));
const rounded = (value) => (value == null ? "?" : value < 100 ? SMALL.format(value) : count(Math.round(value)));
const timed = (point, value) => (point.routed ? "" : "~") + rounded(value);
const sizeOf = (area) =>
  Object.entries(RESOURCES).map(([key, name]) => `${count(area[key])} ${name}`).join(", ");

// The items that no other beats in both costs, by rising x. Equal ones all stay.
function paretoFront(items, x, y) {
  const front = [];
  for (const item of items.toSorted((a, b) => x(a) - x(b) || y(a) - y(b))) {
    const last = front.at(-1);
    if (!last || y(item) < y(last) || (x(item) === x(last) && y(item) === y(last))) front.push(item);
  }
  return front;
}

const COLLATOR = new Intl.Collator("en", { numeric: true });
const compare = (a, b) => a - b || COLLATOR.compare(a, b);

// A column is {title, value(item), text(item), kind}. Its heading sorts, and rows come in pages.
function table(columns, items, { pick, sortBy = null } = {}) {
  const box = html("div");
  let [direction, shown] = [1, PAGE_ROWS];
  const sort = (column) => {
    [sortBy, direction] = [column, column === sortBy ? -direction : 1];
    draw();
    box.querySelector("[aria-sort] button").focus();
  };
  const heading = (column) => {
    const order = column !== sortBy ? null : direction > 0 ? "ascending" : "descending";
    const button = html("button", { class: "link", click: () => sort(column) }, column.title);
    return html("th", { class: column.kind === "figure" ? "figure" : null, "aria-sort": order }, button);
  };
  const row = (item) => {
    const cells = columns.map((each) => html("td", { class: each.kind }, (each.text ?? each.value)(item)));
    const keydown = (event) => event.key === "Enter" && pick(item);
    return html("tr", pick ? { tabindex: 0, click: () => pick(item), keydown } : {}, cells);
  };
  const more = () => {
    shown *= 4;
    draw();
  };
  function draw() {
    const order = (a, b) => direction * compare(sortBy.value(a), sortBy.value(b));
    const rows = (sortBy ? items.toSorted(order) : items).slice(0, shown).map(row);
    const grid = html("table", {}, html("thead", {}, html("tr", {}, columns.map(heading))), html("tbody", {}, rows));
    box.replaceChildren(html("div", { class: "scroll" }, grid));
    if (items.length > shown) {
      const text = `Show more (${count(shown)} of ${count(items.length)})`;
      box.append(html("button", { class: "button", click: more }, text));
    }
  }
  draw();
  return box;
}

const figureColumn = (title, value, text = (item) => count(value(item))) =>
  ({ title, value, text, kind: "figure" });
