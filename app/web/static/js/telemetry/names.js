// Records outlive their books and users. Each comes with the names that still stand.

export const bookOf = ({ book_id, book_title }) =>
  book_title ?? (book_id ? "A deleted book" : "Several books");

export const askerOf = ({ user_name }) => user_name ?? "Not named";
