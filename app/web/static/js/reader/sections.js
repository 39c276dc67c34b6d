// Questions about a book's outline, which is a flat list in reading order.

const holds = (section, page) => section.first_page <= page && page <= section.last_page;

/** The highest level that occurs more than once. A lone heading above it is the book's title. */
function chapterLevel(outline) {
  const levels = outline.map((section) => section.level).sort((one, other) => one - other);
  return levels.find((level, place) => level === levels[place + 1]) ?? 1;
}

export function chaptersOf(outline) {
  const level = chapterLevel(outline);
  return outline.filter((section) => section.level === level);
}

export const chapterAt = (outline, page) => chaptersOf(outline).findLast((chapter) => holds(chapter, page));

/** The last section to begin on or before the page, however deep it lies. */
export const sectionAt = (outline, page) => outline.findLast((section) => holds(section, page));

/** The top sections, each with its `parts`. */
export function nested(outline) {
  const open = [{ level: 0, parts: [] }];
  for (const section of outline) {
    while (open.at(-1).level >= section.level) open.pop();
    const entry = { ...section, parts: [] };
    open.at(-1).parts.push(entry);
    open.push(entry);
  }
  return open[0].parts;
}
