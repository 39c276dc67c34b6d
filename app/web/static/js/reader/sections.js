// Questions about a book's outline, which is a flat list in reading order.

const holds = ({ first_page, start, last_page, end }, page, offset) =>
  (first_page < page || (first_page === page && start <= offset)) &&
  (page < last_page || (page === last_page && offset < (end ?? Infinity)));

export const beginningOn = (outline, page) => outline.filter((section) => section.first_page === page);

/** The highest level that occurs more than once. A lone heading above it is the book's title. */
function chapterLevel(outline) {
  const levels = outline.map((section) => section.level).sort((one, other) => one - other);
  return levels.find((level, place) => level === levels[place + 1]) ?? 1;
}

export function chaptersOf(outline) {
  const level = chapterLevel(outline);
  return outline.filter((section) => section.level === level);
}

/** The chapter that a section is, or lies in. */
export const chapterOf = (outline, section) =>
  section &&
  chaptersOf(outline).findLast(
    (each) => each.id <= section.id && holds(each, section.first_page, section.start),
  );

/** The innermost section at an offset into a page's text, or else the first to begin on that page. */
export const sectionAt = (outline, page, offset) =>
  outline.findLast((section) => holds(section, page, offset)) ?? beginningOn(outline, page)[0];

/** The target that sends a viewer to a section's heading. */
export const headingOf = (section) => ({ page: section.first_page, section });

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
