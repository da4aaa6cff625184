"use strict";

// Narrows the list of contributors to the name that is typed.

const login = document.getElementById("login");
const rows = [...document.querySelectorAll("tr[data-login]")];

login.hidden = rows.length === 0;
login.addEventListener("input", () => {
  const wanted = login.value.normalize("NFKC").trim().replace(/^@/, "").toLowerCase();
  for (const row of rows) row.hidden = !row.dataset.login.toLowerCase().includes(wanted);
  const isFound = rows.some((row) => !row.hidden);
  document.getElementById("nobody").textContent = isFound ? "" : "Nobody of that name has XP yet.";
});
