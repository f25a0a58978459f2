// The gallery. The address keeps the search and the movie last opened, so Back and bookmarks work.
import { byId, fill, html } from "./dom.js";
import { count, naturalOrder } from "./format.js";
import { warningCard } from "./panels/warnings.js";
import type { Gallery, GalleryEntry, Project } from "./project.js";

/** Tiles are added this many at a time, as the end of the list comes into sight. */
const BATCH = 120;

const fileOf = (gallery: Gallery, entry: GalleryEntry, extension: string) =>
  `./${encodeURIComponent(gallery.folder)}/${entry.id}.${extension}`;

const searchInAddress = () => new URLSearchParams(location.search).get("q") ?? "";
const address = (search: string, more = {}) => `?${new URLSearchParams({ ...(search && { q: search }), ...more })}`;

/** Without case, and with wide and narrow forms of a character alike. */
const simplify = (text: string) => text.normalize("NFKC").toLowerCase();

const wordsOf = (search: string) => simplify(search).split(/\s+/);

/** The animation that a search found the entry by: the shortest name with the most of the words that its path lacks. */
function animationFound({ path, card }: GalleryEntry, search: string): string | undefined {
  const words = wordsOf(search).filter((word) => !simplify(path).includes(word));
  const score = (name: string) => words.filter((word) => simplify(name).includes(word)).length;
  const found = card?.animations.filter((name) => score(name) > 0);
  return found?.sort((a, b) => score(b) - score(a) || a.length - b.length)[0];
}

/** A page on disk may not fetch a file, but it may run a script. */
export function loadEntry(gallery: Gallery, entry: GalleryEntry): Promise<Project> {
  return new Promise((resolve, reject) => {
    const fail = () =>
      reject(new Error(`${entry.path} is missing: keep the folder ${gallery.folder} beside this page`));
    const script = html("script", { src: fileOf(gallery, entry, "js") });
    script.onload = () => (typeof reelProject === "object" ? resolve(reelProject) : fail());
    script.onerror = fail;
    document.head.append(script);
  });
}

export function linkToGallery(gallery: Gallery, entry: GalleryEntry): void {
  const href = `${address(searchInAddress())}#${entry.id}`;
  Object.assign(byId("to-gallery"), { textContent: gallery.title, href, hidden: false });
}

function tile(gallery: Gallery, entry: GalleryEntry, search: string): HTMLElement {
  const { thumbnail = false, warnings = 0, animations = [] } = entry.card ?? {};
  const slash = entry.path.lastIndexOf("/");
  const picture = thumbnail
    ? html("img", { loading: "lazy", decoding: "async", alt: "", src: fileOf(gallery, entry, "webp") })
    : html("span", { class: "hint" }, "Blank");
  const animation = animationFound(entry, search);
  const detail = animation ?? count(animations.length, "animation");
  const link = html(
    "a",
    { href: address(search, { open: entry.id, ...(animation && { animation }) }), title: entry.path },
    html("span", { class: "thumbnail" }, picture),
    html("b", {}, entry.path.slice(slash + 1)),
    html("small", {}, slash < 0 ? "" : `${entry.path.slice(0, slash)} · `, detail),
  );
  if (warnings > 0) link.append(html("span", { class: "badge" }, count(warnings, "warning")));
  link.onclick = () => history.replaceState(null, "", `#${entry.id}`);
  return html("li", {}, link);
}

export function showGallery(gallery: Gallery): void {
  const search = byId<HTMLInputElement>("search");
  const [tiles, more] = [byId("tiles"), byId("more")];
  gallery.entries.sort((a, b) => naturalOrder(a.path, b.path));
  const searchable = gallery.entries.map((entry) => ({
    entry,
    text: simplify([entry.path, ...(entry.card?.animations ?? [])].join("\n")),
  }));
  const total = gallery.entries.filter(({ failure }) => !failure).length;
  let matches: GalleryEntry[] = [];

  function showUpTo(end: number): void {
    for (const entry of matches.slice(tiles.children.length, end)) tiles.append(tile(gallery, entry, search.value));
    more.hidden = tiles.children.length >= matches.length;
  }

  function filter(): void {
    const words = wordsOf(search.value);
    const found = searchable.filter(({ text }) => words.every((word) => text.includes(word))).map(({ entry }) => entry);
    const failures = found.flatMap(({ failure }) => failure ?? []);
    matches = found.filter(({ failure }) => !failure);
    tiles.replaceChildren();
    showUpTo(BATCH);
    fill(byId("failures"), failures.map(warningCard));
    byId("failures-section").hidden = failures.length === 0;
    byId("failures-summary").textContent = `${count(failures.length, "file")} could not be opened`;
    byId("no-match").hidden = found.length > 0;
    byId("facts").textContent = (matches.length < total ? `${matches.length} of ` : "") + count(total, "movie");
  }

  search.value = searchInAddress();
  search.oninput = () => {
    filter();
    scrollTo(0, 0);
    history.replaceState(null, "", address(search.value));
  };
  search.onkeydown = ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) setTimeout(() => tiles.querySelector("a")?.focus());
  };
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.select();
  });

  const nearEnd = new IntersectionObserver(([seen]) => seen?.isIntersecting && more.click(), { rootMargin: "600px" });
  more.onclick = () => {
    showUpTo(tiles.children.length + BATCH);
    // Observing anew reports the button again if it is still in sight.
    nearEnd.unobserve(more);
    nearEnd.observe(more);
  };
  nearEnd.observe(more);

  filter();
  const visited = matches.findIndex(({ id }) => location.hash === `#${id}`);
  if (visited < 0) return;
  history.scrollRestoration = "manual";
  showUpTo(visited + BATCH / 2);
  const link = tiles.children[visited]?.querySelector("a");
  link?.scrollIntoView({ block: "center" });
  link?.focus();
}
