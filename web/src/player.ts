// The Player, which plays one animation at a time.
import { Character, type CharacterOptions } from "./character.js";
import type { DrawList } from "./draw-list.js";
import type { Matrix, Rect } from "./geometry.js";
import type { Animation, Movie } from "./movie.js";
import { c, heap, requireMemory } from "./native.js";
import { addCues, type SoundCue } from "./sound.js";

export interface PlayerOptions extends CharacterOptions {
  /** Default: the movie's `defaultAnimation`. */
  animation?: string | undefined;
  /** Hold the last frame instead of looping. */
  once?: boolean | undefined;
  /** How many events one update can report. Default: 32. */
  maxEvents?: number | undefined;
}

/** An `event_X` label that a playhead crossed. */
export interface PlayerEvent {
  /** The X of `event_X`. */
  name: string;
  /** The name of the innermost named instance around the label, or "". */
  part: string;
  /** When it was crossed, as a value of the player's `time`. */
  time: number;
  /** Only if the event starts or stops one of the movie's sounds. */
  sound?: SoundCue;
}

const place = (player: number, m: Matrix) => c.reel_web_place(player, m.a, m.b, m.c, m.d, m.tx, m.ty);

/** One instance of a movie, playing one animation at a time. Seeking costs the same as playing. */
export class Player extends Character {
  #smooth: boolean;

  /** It starts out playing. */
  constructor(movie: Movie, options: PlayerOptions = {}) {
    super(c.reel_player_create(movie.pointer, options), movie, {
      destroy: c.reel_player_destroy,
      setTransform: place,
      setAlpha: c.reel_player_set_alpha,
      setOverrides: c.reel_player_set_overrides,
      bounds: c.reel_player_bounds,
      pose: c.reel_player_pose,
      hit: (player, point, hit) => c.reel_pose_hit(c.reel_player_pose(player), point, hit),
    });
    this.#smooth = options.smooth ?? false;
  }

  /** Updates the players and appends them to `list`, in one call into WebAssembly. None may be in the array twice. */
  static step(players: readonly Player[], ms: number, list?: DrawList): void {
    heap.scoped(() => {
      const array = heap.temporary(players.length * 4);
      const pointers = new Uint32Array(heap.bytes.buffer, array, players.length);
      let movie: Movie | undefined;
      for (let index = 0; index < players.length; index++) {
        const player = players[index] as Player;
        pointers[index] = player.pointer;
        if (player.movie !== movie) list?.borrow(player.movie);
        movie = player.movie;
      }
      requireMemory(c.reel_players_step(array, players.length, ms, list?.pointer ?? 0, null));
    });
  }

  /** Starts an animation, and ends a pause. Throws, listing the names, if there is no such animation. */
  play(animation: string): void {
    c.reel_player_play(this.pointer, animation);
  }

  update(ms: number): void {
    c.reel_player_update(this.pointer, ms);
  }

  draw(list: DrawList): void {
    list.borrow(this.movie);
    requireMemory(c.reel_player_draw(this.pointer, list.pointer));
  }

  /** The events of the last update, in the order that they were crossed. */
  get events(): PlayerEvent[] {
    const { items, count } = c.reel_player_events(this.pointer);
    const events = heap.readArray("reel_player_event", items, count) as PlayerEvent[];
    return addCues(events, this.sounds, (at, cue) => c.reel_web_player_cue(this.movie.pointer, this.pointer, at, cue));
  }

  /** The animation that is playing. Null only if the movie has none. */
  get animation(): Animation | null {
    return this.movie.animationAt(c.reel_player_animation(this.pointer));
  }

  /** Milliseconds since the animation began, over all its loops. Setting it seeks, and skips the events on the way. */
  get time(): number {
    return c.reel_player_time(this.pointer);
  }

  set time(ms: number) {
    c.reel_player_seek(this.pointer, ms);
  }

  /** The present frame, counted from 0. Setting it seeks. */
  get frame(): number {
    return c.reel_player_frame(this.pointer);
  }

  set frame(frame: number) {
    c.reel_player_seek_frame(this.pointer, Math.max(frame, 0));
  }

  get paused(): boolean {
    return c.reel_player_paused(this.pointer);
  }

  set paused(paused: boolean) {
    c.reel_player_set_paused(this.pointer, paused);
  }

  /** Turning it off lets the present loop play to its end. */
  get looping(): boolean {
    return c.reel_player_looping(this.pointer);
  }

  set looping(looping: boolean) {
    c.reel_player_set_looping(this.pointer, looping);
  }

  /** Below 0 it plays backwards. */
  get speed(): number {
    return c.reel_player_speed(this.pointer);
  }

  set speed(speed: number) {
    c.reel_player_set_speed(this.pointer, speed);
  }

  get smooth(): boolean {
    return this.#smooth;
  }

  set smooth(smooth: boolean) {
    c.reel_player_set_smooth(this.pointer, smooth);
    this.#smooth = smooth;
  }

  /** How many loops it has finished. */
  get loops(): number {
    return c.reel_player_loops(this.pointer);
  }

  /** Whether it has come to its end: it does not loop, or a frame action left the animation. */
  get finished(): boolean {
    return c.reel_player_finished(this.pointer);
  }

  /** Once a frame action has left the animation, the one that it asked for. Playing it is up to you. */
  get next(): string | null {
    return c.reel_player_next(this.pointer);
  }

  /** The box around every frame of the present animation, in the world. */
  get animationBounds(): Rect {
    return c.reel_player_animation_bounds(this.pointer);
  }
}
