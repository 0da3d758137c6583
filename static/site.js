// Conveniences only: every page works without this file.
"use strict";

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function followJob(live) {
  const started = performance.now();
  for (;;) {
    try {
      const response = await fetch(live.dataset.url);
      if (response.status === 404) break;
      const job = await response.json();
      if (!job.active) break;
      const percent = Math.floor(100 * job.progress);
      live.dataset.state = job.state;
      live.querySelector("progress").value = live.querySelector("output").value = percent;
      document.querySelector("h1 .badge").textContent = live.dataset[job.state];
    } catch {
      await pause(1000); // The server may be restarting; the job outlives that.
    }
    // Most jobs end at once, so ask often at first.
    await pause(Math.min(1000, 20 + (performance.now() - started) / 20));
  }
  location.reload();
}

function showDefaultRadius(output) {
  const labels = document.getElementById("id_n_labels");
  const show = (radius) => {
    output.value = document.getElementById("id_min_radius").placeholder = radius;
  };
  show(output.value);
  labels.addEventListener("input", async () => {
    const typed = labels.value;
    const response = await fetch(`${output.dataset.url}?n_labels=${encodeURIComponent(typed)}`);
    const radius = response.ok ? await response.text() : "";
    if (typed === labels.value) show(radius);
  });
}

function offerCopying(button) {
  const label = button.textContent;
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.nextElementSibling.textContent);
    button.textContent = button.dataset.copied;
    await pause(1500);
    button.textContent = label;
  });
}

document.querySelectorAll("#live").forEach(followJob);
document.querySelectorAll("#default-min-radius").forEach(showDefaultRadius);
document.querySelectorAll(".snippet button").forEach(offerCopying);
document.querySelector("[aria-invalid]")?.focus();
