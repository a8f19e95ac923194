// The page's state, its controls, and the sections that follow from them.

const DATA = JSON.parse(byId("data").textContent);
const PALETTE = ["#2f7fc9", "#2a9d6f", "#a45cc2", "#d9a514", "#d6527c", "#22b0c4", "#7f8f2b", "#96705b"];
const MOST_CHOICES = 200; // A label with more values gets no filter.
const CAPACITIES = ["luts", "dsps", "brams", "flip_flops"];
const lutsOf = (point) => count(point.area.luts) + (point.flat ? "" : "†");

let state;
let panels = [];

function openGroup(index) {
  const group = DATA.groups[index];
  const all = [...group.points, ...group.failed];
  const choices = group.labels.map((_, i) => [...new Set(all.map((each) => each.values[i]))].sort(compare));
  state = { index, group, choices, filters: [], operation: "total", part: null, colour: null, scale: "auto" };
  state.picked = cheapest(group.points, (point) => point.mark.times.total);
  showControls();
  update();
}

// `options` are pairs of a value and its words.
function selector(title, options, change, chosen = 0) {
  const items = options.map(([, words], i) => html("option", { selected: i === chosen ? "" : null }, words));
  const listen = ({ target }) => change(options[target.selectedIndex][0]);
  const select = html("select", { "aria-label": title, change: listen }, items);
  return options.length > 1 && html("label", {}, html("span", {}, title), select);
}

function showControls() {
  const { group, choices } = state;
  const set = (target, key) => (value) => {
    target[key] = value;
    update();
  };
  const plain = (values) => values.map((value) => [value, value]);
  const operations = new Set(group.points.flatMap((point) => Object.keys(point.cycles)));
  const families = new Set(group.points.map((point) => point.family));
  const parts = DATA.parts.filter((part) => families.has(part.family)).map((part) => [part, part.name]);
  const labels = group.labels.map((name, i) => [i, name]).filter(([i]) => choices[i].length > 1);
  const groups = DATA.groups.map((each, i) => [i, each.name || "(no group)"]);
  show("controls",
    selector(`Group (one of ${count(groups.length)})`, groups, openGroup, state.index),
    selector("Time of", plain(["total", ...(operations.size > 1 ? operations : [])]), set(state, "operation")),
    selector("Fits", [[null, "any part"], ...parts], set(state, "part")),
    labels.filter(([i]) => choices[i].length <= MOST_CHOICES).map(([i, name]) =>
      selector(name, [[null, "all"], ...plain(choices[i])], set(state.filters, i))),
    selector("Colour by", [[null, "front"], ...labels.filter(([i]) => choices[i].length <= PALETTE.length)],
      set(state, "colour")),
    selector("Axes", plain(["auto", "linear", "log"]), set(state, "scale")));
}

// Ties are settled as `--fit` settles them.
function cheapest(points, cost) {
  const costs = (point) => [cost(point), point.mark.times.total, ...CAPACITIES.map((key) => point.area[key])];
  const order = (a, b) => a.map((each, i) => each - b[i]).find(Boolean) ?? 0;
  return points.reduce((best, each) => (order(costs(each), costs(best)) < 0 ? each : best), points[0]);
}

function showWinners({ points, time }) {
  const { filters, part } = state;
  const among = (part ? ` on ${part.name}` : "") + (filters.some((each) => each != null) ? ", of those shown" : "");
  const card = (title, cost, unit, text) => {
    const point = cheapest(points, cost);
    return html("button", { class: "winner", click: () => pick(point) },
      html("span", { class: "note" }, title + among),
      html("strong", {}, `${text(point, cost(point))} ${unit}`),
      html("span", {}, point.name),
      html("span", { class: "note" }, `${timed(point, time(point))} µs, ${sizeOf(point.area)}`));
  };
  show("winners", points.length > 0 && [
    card("Fastest", time, "µs", timed),
    card("Smallest", (point) => point.area.luts, "LUTs", lutsOf),
    card("Least LUTs × time", (point) => point.area.luts * time(point), "LUT·µs", timed),
  ]);
}

function fits({ area, family }, part) {
  return family === part.family && CAPACITIES.every((key) => area[key] <= part[key]);
}

function currentView() {
  const { group, filters, operation, part, colour, choices, scale } = state;
  const time = (item) => item.mark.times[operation];
  const passes = (point) => filters.every((value, i) => value == null || point.values[i] === value);
  const points = group.points.filter((each) => passes(each) && time(each) && (!part || fits(each, part)));
  const estimated = points.some((point) => !point.routed) ? " (estimated)" : "";
  return {
    points, time, scale,
    failed: group.failed.filter(passes),
    peers: group.peers.map((mark) => ({ mark, name: mark.name, isPeer: true })).filter(time),
    axes: group.axes,
    timeAxis: operation === "total" ? group.time_axis : `${operation}, µs${estimated}`,
    colour: (point, onFront) => colour == null
      ? `var(${onFront ? "--ours" : "--beaten"})`
      : PALETTE[choices[colour].indexOf(point.values[colour])],
  };
}

function update() {
  const view = (state.view = currentView());
  const resources = view.points.length ? Object.keys(RESOURCES) : [];
  panels = resources.map((resource) => new Panel(resource, view, { hover, pick }));
  show("charts", panels.map((panel) => panel.node));
  showWinners(view);
  showLegend(view);
  showPoints(view);
  showFailures(view);
  showPeers(view);
  showDetails(state.picked);
  for (const panel of panels) {
    panel.draw();
    panel.ring("picked", state.picked);
  }
}

function showLegend({ points, peers }) {
  const { colour, choices, group } = state;
  const key = (fill, words, kind = "") =>
    html("span", {}, html("i", { class: `key ${kind}`, style: `background: ${fill}` }), words);
  const ours = colour == null
    ? [key("var(--ours)", "Pareto front"), key("var(--beaten)", "Other points")]
    : choices[colour].map((value, i) => key(PALETTE[i], `${group.labels[colour]}=${value}`));
  show("legend", points.length ? [...ours, peers.length > 0 && key("var(--peer)", "Other cores", "peer")] : []);
  const scaled = group.as_vivado ? ` Beside other cores, the plot divides Yosys's LUTs by ${DATA.lut_ratio}.` : "";
  byId("hint").textContent = points.length
    ? `Click a point for its commands. Drag to zoom in, and double-click to zoom out.${scaled}`
    : "No measured point to show.";
}

const labelColumns = () => state.group.labels.map((title, i) => ({ title, value: (each) => each.values[i] }));

function showPoints({ points, time }) {
  const used = panels.filter(({ resource }) => points.some((each) => each.mark[resource]));
  const fronts = used.map((panel) => [RESOURCES[panel.resource], new Set(panel.front)]);
  const frontsOf = (point) => fronts.filter(([, members]) => members.has(point)).map(([name]) => name);
  const microseconds = figureColumn("µs", time, (each) => timed(each, time(each)));
  const product = (each) => each.area.luts * time(each);
  const columns = [
    ...labelColumns(),
    microseconds,
    figureColumn("Cycles", (each) => Math.round(time(each) * each.mhz)),
    figureColumn("MHz", (each) => each.mhz, (each) => timed(each, each.mhz)),
    figureColumn("LUTs", (each) => each.area.luts, lutsOf),
    figureColumn("FFs", (each) => each.area.flip_flops),
    figureColumn("DSPs", (each) => each.area.dsps),
    figureColumn("BRAMs", (each) => each.area.brams),
    figureColumn("LUT·µs", product, (each) => timed(each, product(each))),
    { title: "On the front for", value: (each) => -frontsOf(each).length, text: (each) => frontsOf(each).join(", ") },
  ];
  const title = html("h2", {}, `Points: ${count(points.length)}`);
  show("points", points.length ? [title, table(columns, points, { pick, sortBy: microseconds })] : []);
}

function showFailures({ failed }) {
  const columns = [
    ...labelColumns(),
    { title: "Status", value: (each) => each.status, kind: "status" },
    { title: "Reason", value: (each) => each.cause },
  ];
  const title = html("h2", {}, `Points without figures: ${count(failed.length)}`);
  show("failed", failed.length ? [title, table(columns, failed, { pick })] : []);
}

function showPeers({ time }) {
  const peers = state.group.peers.map((mark) => ({ mark }));
  const titles = { ...RESOURCES, luts: "Vivado LUTs" };
  const columns = [
    { title: "Design", value: (each) => each.mark.name },
    figureColumn("µs", time, (each) => rounded(time(each))),
    ...Object.entries(titles).map(([key, title]) => figureColumn(title, (each) => each.mark[key])),
    { title: "Source", value: (each) => each.mark.note },
  ];
  const note = html("p", { class: "note" }, "? is not known. Some figures are for one operation: choose it above.");
  show("peers", peers.length ? [html("h2", {}, "Other cores"), table(columns, peers), note] : []);
}

function hover(item, event) {
  for (const panel of panels) panel.ring("hover", item);
  if (!item) return show("tooltip");
  const time = state.view.time(item);
  const figures = `${item.isPeer ? rounded(time) : timed(item, time)} µs, ${sizeOf(item.area ?? item.mark)}`;
  show("tooltip", html("b", {}, item.name), html("div", {}, figures), html("div", {}, item.mark.note));
  const { style, offsetWidth } = byId("tooltip");
  style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - offsetWidth - 20))}px`;
  style.top = `${event.clientY + 16}px`;
}

function pick(point) {
  state.picked = point;
  for (const panel of panels) panel.ring("picked", point);
  showDetails(point);
  byId("details").scrollIntoView({ block: "nearest", behavior: "smooth" });
}

addEventListener("resize", () => panels.forEach((panel) => panel.draw()));
if (DATA.groups.length) openGroup(0);
document.body.dataset.ready = "yes";
