// Loads a controller: the state machine that an Animator runs.
import { ReelError } from "./error.js";
import { type FileContents, hooks, jsonBytes } from "./files.js";
import type { Movie } from "./movie.js";
import { c, download, heap, init, resolveUrl, times, withHost } from "./native.js";
import { Resource } from "./resource.js";

export interface ControllerOptions {
  /** The movie whose animations the clips name. */
  movie?: Movie | undefined;
  /** The name in messages. Default: "controller". */
  file?: string | undefined;
}

export interface LayerDefinition {
  name: string;
  states: { name: string; length: number }[];
}

export interface ParameterDefinition {
  name: string;
  type: "number" | "bool" | "trigger";
}

type ReadFile = (path: string) => Uint8Array | undefined;

/** The parameters, layers, states and transitions that animators run. It never changes; any number may share it. */
export class Controller extends Resource {
  readonly movie: Movie | undefined;
  /** Bottom first. */
  readonly layers: readonly LayerDefinition[];
  readonly parameters: readonly ParameterDefinition[];
  /** The names of the movie's animations that its states play. */
  readonly animations: readonly string[];
  readonly warnings: readonly ReelError[];

  /** Reads a controller's JSON text, or its value. A fault throws, with its JSON path. */
  constructor(json: FileContents | object, options?: ControllerOptions);
  /** @internal `read` gives the keyframe files that its states name. */
  constructor(json: FileContents | object, options: ControllerOptions, read: ReadFile);
  constructor(json: FileContents | object, { movie, file }: ControllerOptions = {}, read: ReadFile = () => undefined) {
    const warnings: ReelError[] = [];
    const desc = { ...hooks(), movie: movie?.pointer, file };
    const load = () => c.reel_controller_load_memory(heap.copy(jsonBytes(json)), desc);
    super(withHost({ read, warn: (warning) => warnings.push(warning) }, load), c.reel_controller_destroy);
    this.borrow(movie);
    this.movie = movie;
    this.warnings = warnings;

    const controller = this.pointer;
    const played = new Set<number>();
    this.layers = times(c.reel_controller_layer_count(controller), (layer) => ({
      name: c.reel_controller_layer_name(controller, layer) ?? "",
      states: times(c.reel_controller_state_count(controller, layer), (state) => {
        const { name, length, animation } = c.reel_controller_state(controller, layer, state);
        played.add(animation);
        return { name: name ?? "", length };
      }),
    }));
    this.animations = [...played].flatMap((index) => movie?.animationAt(index)?.name ?? []);
    this.parameters = times(c.reel_controller_parameter_count(controller), (parameter) => {
      const { name, type } = c.reel_controller_parameter(controller, parameter);
      return { name: name ?? "", type };
    });
  }

  /** It also fetches the keyframe files that its states `animate`. */
  static async load(address: string | URL, options: ControllerOptions = {}): Promise<Controller> {
    const [json] = await Promise.all([download(resolveUrl(address)), init()]);
    if (!json) throw new ReelError("unreadable", `${address}: cannot read: there is no such file`);
    const file = options.file ?? String(address);
    const folder = file.replace(/[^\\/]*$/, "").length;
    const fetched = new Map<string, Uint8Array | undefined>();
    // C cannot wait for a download, so it is run again until it asks for nothing new.
    for (;;) {
      const wanted = new Set<string>();
      try {
        const controller = new Controller(json, { ...options, file }, (path) => {
          if (!fetched.has(path)) wanted.add(path);
          return fetched.get(path);
        });
        if (wanted.size === 0) return controller;
        controller.destroy();
      } catch (error) {
        if (wanted.size === 0) throw error;
      }
      for (const path of wanted) {
        const relative = path.startsWith(file.slice(0, folder)) ? path.slice(folder) : path;
        fetched.set(path, await download(new URL(relative, resolveUrl(address))));
      }
    }
  }
}
