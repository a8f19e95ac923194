// One panel: time against a resource, with the front, the peers, hovering and zoom.

const HEIGHT = 340;
const MARGIN = { left: 62, right: 14, top: 10, bottom: 42 };
const REACH = 18; // How near the pointer must be to a mark, in pixels.
const WIDE_RANGE = 8; // From this ratio of its ends, an axis is logarithmic.
const NARROW_RANGE = 2; // Below this ratio it does not start at 0, or all points would lie in a row.
const TICK = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });

function linearTicks(low, high, least) {
  const rough = (high - low) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(least, power * [1, 2, 5, 10].find((each) => each * power >= rough));
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step + 0);
}

function logTicks(low, high) {
  const ticks = [];
  for (let power = 10 ** Math.floor(Math.log10(low)); power <= high; power *= 10) {
    ticks.push(...(high > 300 * low ? [1] : [1, 2, 5]).map((each) => each * power));
  }
  return ticks.filter((each) => low <= each && each <= high);
}

// From `values`, or from a `zoom` of [low, high], to the pixels `start` to `end`.
function axis(values, { zoom, scale, start, end, leastStep = 0 }) {
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  const isLog = least > 0 && (scale === "log" || (scale === "auto" && most >= WIDE_RANGE * least));
  const [forth, back] = isLog ? [Math.log, Math.exp] : [Number, Number];
  const isNarrow = scale === "auto" && least < most && most < NARROW_RANGE * least;
  const room = 0.1 * (isNarrow ? most - least : most || 1);
  const whole = isLog ? [least / 1.3, most * 1.3] : [isNarrow ? least - room : -0.3 * room, (most || 1) + room];
  const [low, high] = zoom ?? whole;
  const pixelsAUnit = (end - start) / (forth(high) - forth(low));
  return {
    ticks: isLog && high > 5 * low ? logTicks(low, high) : linearTicks(low, high, leastStep),
    place: (value) => start + (forth(value) - forth(low)) * pixelsAUnit,
    value: (pixel) => back(forth(low) + (pixel - start) / pixelsAUnit),
  };
}

class Panel {
  // `view` has the points and peers to show, and `events` hears of hovering and picking.
  constructor(resource, view, events) {
    Object.assign(this, { resource, view, events, zoom: {}, placed: [], rings: {} });
    const known = (item) => item.mark[resource] != null;
    this.items = [...view.points, ...view.peers.filter(known)];
    this.front = paretoFront(view.points, (item) => item.mark[resource], view.time);
    this.node = svg("svg", {
      role: "img",
      "aria-label": `Time against ${RESOURCES[resource]}`,
      "data-resource": resource,
      height: HEIGHT,
      pointerdown: (event) => this.press(event),
      pointermove: (event) => this.move(event),
      pointerup: (event) => this.release(event),
      pointercancel: () => this.dropBand(),
      pointerleave: () => events.hover(null),
      dblclick: () => this.draw({}),
    });
  }

  draw(zoom = this.zoom) {
    const { resource, view } = this;
    const width = this.node.getBoundingClientRect().width;
    const box = { left: MARGIN.left, right: width - MARGIN.right, top: MARGIN.top, bottom: HEIGHT - MARGIN.bottom };
    const amounts = this.items.map((item) => item.mark[resource]);
    const leastStep = resource === "brams" ? 0.5 : 1;
    const x = axis(amounts, { zoom: zoom.x, scale: view.scale, start: box.left, end: box.right, leastStep });
    const y = axis(this.items.map(view.time), { zoom: zoom.y, scale: view.scale, start: box.bottom, end: box.top });
    const spot = (item) => ({ item, x: x.place(item.mark[resource]), y: y.place(view.time(item)) });
    const inside = (at) => box.left <= at.x && at.x <= box.right && box.top <= at.y && at.y <= box.bottom;
    Object.assign(this, { zoom, x, y, placed: this.items.map(spot).filter(inside) });

    const onFront = new Set(this.front);
    const steps = this.front.map(spot).map((at, i) => (i ? `H${at.x}V${at.y}` : `M${at.x} ${at.y}`));
    const size = { x: box.left, y: box.top, width: box.right - box.left, height: box.bottom - box.top };
    this.node.replaceChildren();
    filled(this.node, {}, [
      svg("clipPath", { id: `inside-${resource}` }, svg("rect", size)),
      this.frame(box),
      !amounts.some(Boolean) && svg("text", { x: width / 2, y: HEIGHT / 2 - 30 }, `No point uses ${RESOURCES[resource]}`),
      svg("path", { class: "steps", d: steps.join(""), "clip-path": `url(#inside-${resource})` }),
      this.dots(this.placed.filter((at) => !at.item.isPeer && !onFront.has(at.item))),
      this.placed.filter((at) => onFront.has(at.item)).map(({ item, x, y }) =>
        svg("circle", { class: "front", cx: x, cy: y, r: 5.5, style: `fill: ${view.colour(item, true)}` })),
      this.peers(this.placed.filter((at) => at.item.isPeer), box),
    ]);
    for (const [kind, ring] of Object.entries(this.rings)) this.ring(kind, ring.item);
  }

  frame({ left, right, top, bottom }) {
    const text = (x, y, anchor, words, more = {}) => svg("text", { x, y, "text-anchor": anchor, ...more }, words);
    const upright = { class: "title", transform: "rotate(-90)" };
    return [
      ...this.x.ticks.flatMap((tick) => [
        svg("path", { class: "grid", d: `M${this.x.place(tick)} ${top}V${bottom}` }),
        text(this.x.place(tick), bottom + 15, "middle", TICK.format(tick)),
      ]),
      ...this.y.ticks.flatMap((tick) => [
        svg("path", { class: "grid", d: `M${left} ${this.y.place(tick)}H${right}` }),
        text(left - 6, this.y.place(tick) + 4, "end", TICK.format(tick)),
      ]),
      text((left + right) / 2, HEIGHT - 6, "middle", this.view.axes[this.resource], { class: "title" }),
      text(-(top + bottom) / 2, 12, "middle", this.view.timeAxis, upright),
    ];
  }

  // One path for each colour, which is far quicker than an element for each point.
  dots(spots) {
    const kind = spots.length > 300 ? "dots many" : "dots";
    return [...Map.groupBy(spots, (at) => this.view.colour(at.item, false))].map(([colour, each]) => {
      const d = each.map((at) => `M${at.x.toFixed(1)} ${at.y.toFixed(1)}h0`).join("");
      return svg("path", { class: kind, d, style: `stroke: ${colour}` });
    });
  }

  // A name stands on the side that has room, and below any other that it would touch.
  peers(spots, box) {
    const taken = [];
    return spots.toSorted((a, b) => a.y - b.y).flatMap(({ item, x, y }) => {
      const width = 6.5 * item.name.length;
      const start = x + 9 + width > box.right ? x - 9 - width : x + 9;
      const touches = (other) => other.start < start + width && start < other.end;
      const line = Math.max(y + 4, ...taken.filter(touches).map((other) => other.line + 13));
      taken.push({ start, end: start + width, line });
      const side = start < x ? { x: x - 9, "text-anchor": "end" } : { x: start };
      return [
        svg("path", { class: "peer", d: `M${x} ${y - 6}l6 6l-6 6l-6 -6z` }),
        svg("text", { class: "peer", y: line, ...side }, item.name),
      ];
    });
  }

  ring(kind, item) {
    this.rings[kind]?.node?.remove();
    const at = this.placed.find((each) => each.item === item);
    const node = at && svg("circle", { class: `ring ${kind}`, cx: at.x, cy: at.y, r: 9 });
    this.rings[kind] = { item, node };
    if (node) this.node.append(node);
  }

  pointer(event) {
    const corner = this.node.getBoundingClientRect();
    return { x: event.clientX - corner.left, y: event.clientY - corner.top };
  }

  nearest({ x, y }) {
    let [found, least] = [null, REACH];
    for (const at of this.placed) {
      const distance = Math.hypot(at.x - x, at.y - y);
      if (distance < least) [found, least] = [at.item, distance];
    }
    return found;
  }

  press(event) {
    if (event.button) return;
    this.node.setPointerCapture(event.pointerId);
    this.band = { from: this.pointer(event), node: this.node.appendChild(svg("rect", { class: "band" })) };
  }

  move(event) {
    const to = this.pointer(event);
    this.events.hover(this.band ? null : this.nearest(to), event);
    if (!this.band) return;
    const { from, node } = this.band;
    const [width, height] = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)];
    filled(node, { x: Math.min(from.x, to.x), y: Math.min(from.y, to.y), width, height }, []);
  }

  dropBand() {
    this.band?.node.remove();
    this.band = null;
  }

  // A drag zooms, and a click picks.
  release(event) {
    const [from, to] = [this.band?.from, this.pointer(event)];
    this.dropBand();
    if (!from) return;
    if (Math.abs(to.x - from.x) > 8 && Math.abs(to.y - from.y) > 8) {
      const range = (name) => [from, to].map((at) => this[name].value(at[name])).sort((a, b) => a - b);
      this.draw({ x: range("x"), y: range("y") });
    } else {
      const item = this.nearest(to);
      if (item && !item.isPeer) this.events.pick(item);
    }
  }
}
