// A user's program. package.test.mjs compiles it against the packed package, and runs it.
import { Animator, DrawList, FLOATS_PER_QUAD, Movie, ReelError } from "reel-player";
import * as lite from "reel-player/lite";

export async function play(bundle: string): Promise<[full: number, lite: number, code: string]> {
  const hero = new Animator(await Movie.load(bundle));
  hero.crossFade("walk", 0);
  hero.update(100);
  const list = new DrawList();
  list.begin();
  hero.draw(list);

  const player = new lite.Player(await lite.Movie.load(bundle), { animation: "walk" });
  const liteList = new lite.DrawList();
  liteList.begin();
  lite.Player.step([player], 100, liteList);

  let code = "";
  try {
    // @ts-expect-error: the types know the modes.
    hero.crossFade("hit", 100, { mode: "wipe" });
  } catch (error) {
    if (error instanceof ReelError) code = error.code;
  }
  return [list.quads.length / FLOATS_PER_QUAD, liteList.quads.length / FLOATS_PER_QUAD, code];
}

export function listen(names: (string | null)[]): Promise<void> {
  const element = document.createElement("reel-player");
  element.addEventListener("reel-event", ({ detail }) => names.push(detail.name));
  return element.ready;
}
