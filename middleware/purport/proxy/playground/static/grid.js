// Gives each point of the map a cell of its own, as near to its place as is free, so that no picture hides another.

const CELLS_A_POINT = 2;
const FEWEST_CELLS = 160;

/** Points and groups come back with x and y in percent of the plane. A group's label stands above its middle. */
export function onGrid(points, groups, aspect) {
  const rows = Math.ceil(Math.sqrt(Math.max(FEWEST_CELLS, CELLS_A_POINT * points.length) / aspect));
  const columns = Math.round(rows * aspect);
  const free = new Set();
  for (let row = 1; row <= rows; row++) for (let column = 0; column < columns; column++) free.add({ column, row });
  const placed = points.map((point) => {
    const distance = ({ column, row }) => Math.hypot(column - (1 + point.x * (columns - 3)), row - (2 + point.y * (rows - 3)));
    const cell = [...free].reduce((best, other) => (distance(other) < distance(best) ? other : best));
    free.delete(cell);
    return { ...point, x: (100 * (cell.column + 1)) / (columns + 1), y: (100 * (cell.row + 0.5)) / (rows + 1.5) };
  });
  const labelled = groups.map((group) => {
    const members = placed.filter((point) => point.group === group.id);
    const x = members.map((point) => point.x).sort((a, b) => a - b)[members.length >> 1];
    const heights = members.filter((point) => point.x === x).map((point) => point.y).sort((a, b) => a - b);
    return { ...group, x, y: heights[heights.length >> 2] - 80 / rows };
  });
  return { columns: columns + 1, points: placed, groups: labelled };
}
