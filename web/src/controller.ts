import { ReelError } from "./error.js";
import { type FileContents, hooks, jsonBytes } from "./files.js";
import type { Movie } from "./movie.js";
import { c, download, heap, init, resolveUrl, times, withHost } from "./native.js";
import { Resource } from "./resource.js";

export interface ControllerOptions {
  /** Whose animations the clips name. */
  movie?: Movie | undefined;
  /** For messages. Default: "controller". */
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

/** The parameters, layers, states and transitions that animators run. It never changes; any number may share it. */
export class Controller extends Resource {
  readonly movie: Movie | undefined;
  /** Bottom first. */
  readonly layers: readonly LayerDefinition[];
  readonly parameters: readonly ParameterDefinition[];
  readonly warnings: readonly ReelError[];

  /** Reads a controller's JSON text, or its value. A fault throws, with its JSON path. */
  constructor(json: FileContents | object, { movie, file }: ControllerOptions = {}) {
    const warnings: ReelError[] = [];
    const desc = { ...hooks(), movie: movie?.pointer, file };
    const load = () => c.reel_controller_load_memory(heap.copy(jsonBytes(json)), desc);
    super(withHost({ warn: (warning) => warnings.push(warning) }, load), c.reel_controller_destroy);
    this.borrow(movie);
    this.movie = movie;
    this.warnings = warnings;

    const controller = this.pointer;
    this.layers = times(c.reel_controller_layer_count(controller), (layer) => ({
      name: c.reel_controller_layer_name(controller, layer) ?? "",
      states: times(c.reel_controller_state_count(controller, layer), (state) => {
        const { name, length } = c.reel_controller_state(controller, layer, state);
        return { name: name ?? "", length };
      }),
    }));
    this.parameters = times(c.reel_controller_parameter_count(controller), (parameter) => {
      const { name, type } = c.reel_controller_parameter(controller, parameter);
      return { name: name ?? "", type };
    });
  }

  static async load(address: string | URL, options: ControllerOptions = {}): Promise<Controller> {
    const [json] = await Promise.all([download(resolveUrl(address)), init()]);
    if (!json) throw new ReelError("unreadable", `${address}: cannot read: there is no such file`);
    return new Controller(json, { file: String(address), ...options });
  }
}
