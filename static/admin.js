// Keeps the progress of a run current, and reloads the page when the run ends.

const run = document.getElementById("run");

async function refresh() {
  const answer = await fetch(run.dataset.source, { redirect: "manual" }).catch(() => null);
  if (answer) {
    run.innerHTML = answer.ok ? await answer.text() : "";
    if (!run.querySelector("[data-running]")) return location.reload();
  }
  setTimeout(refresh, 1000);
}

setTimeout(refresh, 1000);
