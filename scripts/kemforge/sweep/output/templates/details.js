// All that is known of one point, and the commands that make it again.

function commandBox(command) {
  // In boxes, so that no line ends between an option's hyphens and its name.
  const text = html("pre", {}, command.split(/(?<= )(?=-)/).map((words) => html("span", {}, words)));
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(text);
    await navigator.clipboard.writeText(command);
    target.textContent = "Copied";
  };
  return html("div", { class: "command" }, text, html("button", { class: "button", click: copy }, "Copy"));
}

function fileBox([name, content]) {
  const href = `data:application/octet-stream,${encodeURIComponent(content.toWellFormed())}`;
  const summary = html("summary", {}, `${name} `, html("a", { href, download: name }, "download"));
  return html("details", {}, summary, html("pre", {}, content));
}

function figuresOf(point) {
  const { area } = point;
  const operations = Object.entries(point.cycles).map(([name, timing]) => ({ name, ...timing }));
  const columns = [
    { title: "Operation", value: (each) => each.name },
    figureColumn("Cycles", (each) => each.median),
    figureColumn("At most", (each) => each.maximum),
    figureColumn("One every", (each) => each.interval),
    figureColumn("µs", (each) => each.median, (each) => timed(point, each.median / point.mhz)),
  ];
  const how = point.routed ? "Placed and routed" : "Estimated, not routed";
  const synthesis = point.flat ? "whole" : "task by task";
  return [
    html("p", {}, `${timed(point, point.mhz)} MHz, ${sizeOf(area)}, ${count(area.flip_flops)} flip-flops`),
    html("p", { class: "note" },
      `${how}, with a delay of ${point.delay_ns.toFixed(2)} ns. Synthesised ${synthesis}. `,
      `Checked against ${point.checked_against}; samples: ${count(point.samples)}.`),
    ...point.warnings.map((text) => html("p", { class: "note" }, `Warning: ${text}`)),
    table(columns, operations),
  ];
}

function showDetails(point) {
  if (!point) return show("details");
  const failure = () => [html("p", { class: "status" }, point.status), html("pre", {}, point.reason)];
  const findings = html("div", {},
    html("p", { class: "note" }, `${point.subject} on ${point.part}`),
    point.mark ? figuresOf(point) : failure());
  const commands = html("div", {},
    html("h3", {}, "Measure it alone"), commandBox(point.measure),
    html("h3", {}, "Build it, from the files below"), commandBox(point.build),
    Object.entries(point.files).map(fileBox));
  show("details", html("h2", {}, point.name), html("div", { class: "columns" }, findings, commands));
}
