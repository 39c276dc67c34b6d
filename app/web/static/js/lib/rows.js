// A table's row is one line of a page's text: `| Teal | | 58 |`.

export const isRow = (line) => /^\| (.* )?\|$/.test(line);

/** Each cell's `text`, and its `start` and `end` in the row, in code points. */
export function cellsOf(row) {
  const points = [...row];
  const borders = points.flatMap((point, place) =>
    point === "|" && points[place - 1] !== "\\" ? place : [],
  );
  return borders.slice(1).map((border, place) => {
    const start = borders[place] + 2;
    const end = Math.max(start, border - 1);
    return { start, end, text: points.slice(start, end).join("").replaceAll("\\|", "|") };
  });
}
