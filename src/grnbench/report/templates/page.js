// A click on a heading sorts by its column, and a second click reverses. Blanks stay last.
for (const heading of document.querySelectorAll(".sortable th")) {
  heading.addEventListener("click", () => {
    const table = heading.closest("table");
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const text = (row) => row.cells[heading.cellIndex].textContent;
    const compare = heading.classList.contains("r")
      ? (a, b) => parseFloat(a) - parseFloat(b)
      : (a, b) => a.localeCompare(b, "en", { numeric: true });
    const rows = [...table.tBodies[0].rows];
    rows.sort((a, b) => !text(a) - !text(b) || sign * compare(text(a), text(b)) || 0);
    table.tBodies[0].append(...rows);
    for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  });
}

const choice = document.getElementById("board");
if (choice) {
  const show = () =>
    document.querySelectorAll(".board").forEach((board, index) => {
      board.hidden = index !== choice.selectedIndex;
      board.querySelector("h3").hidden = true;
    });
  choice.hidden = false;
  choice.addEventListener("change", show);
  show();
}
