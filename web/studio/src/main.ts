// The page is the studio for one project, or a gallery, or with ?open=ID the studio for one of a gallery's entries.
import { byId, showFailure } from "./dom.js";
import { linkToGallery, loadEntry, showGallery } from "./gallery.js";
import { openProject } from "./open.js";
import type { Gallery, Project } from "./project.js";

function showPage(name: "studio" | "gallery", title: string): void {
  document.body.append(byId<HTMLTemplateElement>(`${name}-page`).content);
  document.title = `${title} · reel`;
  byId("title").textContent = byId("title").title = title;
}

async function start(): Promise<void> {
  const dataElement = byId("data");
  const data: Project | Gallery = JSON.parse(dataElement.textContent ?? "");
  dataElement.remove();
  if (!("entries" in data)) {
    showPage("studio", data.title);
    return openProject(data);
  }
  const query = new URLSearchParams(location.search);
  const entry = data.entries.find(({ id }) => id === query.get("open"));
  if (!entry) {
    showPage("gallery", data.title);
    return showGallery(data);
  }
  showPage("studio", entry.path);
  linkToGallery(data, entry);
  return openProject(await loadEntry(data, entry), query.get("animation") ?? undefined);
}

addEventListener("DOMContentLoaded", async () => {
  document.body.ariaBusy = "true";
  await start().catch(showFailure);
  document.body.ariaBusy = "false";
});
