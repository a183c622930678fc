// Draws the way from each leaf up to the total.

const WIDTH = 320;
const TOP = 34;

/** @type {(parent: Element, name: string, attributes: Record<string, string | number>, text?: string) => Element} */
function addShape(parent, name, attributes, text = "") {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [attribute, value] of Object.entries(attributes)) shape.setAttribute(attribute, String(value));
  shape.textContent = text;
  return parent.appendChild(shape);
}

/** Draws one leaf's levels in the column around `x`. @type {(svg: Element, levels: Level[], x: number, reach: number, bottom: number) => void} */
function drawColumn(svg, levels, x, reach, bottom) {
  const step = (bottom - TOP - 20) / Math.max(levels.length, 1);
  const points = [`${x},${bottom}`];
  // The last level joins at the root itself.
  levels.forEach(({ side, turnsRight }, height) => {
    const isLast = height === levels.length - 1;
    const joint = isLast ? { x: WIDTH / 2, y: TOP } : { x, y: bottom - step * (height + 1) };
    points.push(`${joint.x},${joint.y}`);
    if (isEmpty(side) || isLast) return;
    const other = { x: x + (turnsRight ? -reach : reach), y: joint.y + step / 2 };
    addShape(svg, "line", { class: "other", x1: joint.x, y1: joint.y, x2: other.x, y2: other.y });
    addShape(svg, "circle", { class: "other", cx: other.x, cy: other.y, r: Math.min(2 + height / 6, reach / 2) });
  });
  addShape(svg, "polyline", { class: "path", points: [...points, `${WIDTH / 2},${TOP}`].join(" ") });
  addShape(svg, "circle", { class: "own", cx: x, cy: bottom, r: 6 });
}

/** @type {(paths: {levels: Level[], name: string}[], top: string) => Element} */
function drawPaths(paths, top) {
  const deepest = Math.max(...paths.map(({ levels }) => levels.length));
  const bottom = TOP + Math.min(60 + 10 * deepest, 400);
  const column = WIDTH / paths.length;
  const svg = addShape(document.createElement("div"), "svg", {
    viewBox: `0 0 ${WIDTH} ${bottom + 30}`,
    role: "img",
    "aria-label": `The way up to the total, over as many as ${deepest} levels`,
  });
  paths.forEach(({ levels, name }, place) => {
    const x = column * (place + 0.5);
    drawColumn(svg, levels, x, Math.min(column / 3, 22), bottom);
    const fits = 7 * name.length < column;
    addShape(svg, "text", { x, y: bottom + 22 }, fits ? name : String(place + 1));
  });
  addShape(svg, "circle", { class: "own", cx: WIDTH / 2, cy: TOP, r: 8 });
  addShape(svg, "text", { x: WIDTH / 2, y: TOP - 16, "font-weight": "bold" }, 7 * top.length < WIDTH ? top : "Total");
  return svg;
}
