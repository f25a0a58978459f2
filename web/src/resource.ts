// Ties the life of a C object to its JavaScript wrapper, and to the other objects that use it.
import { ReelError } from "./error.js";

/** A C object's address, or a function that makes the object when it is first needed. */
type Source = number | (() => number);

/** A C object. It is freed when its owner and all that borrow it have let go. */
class Allocation {
  source: Source;
  readonly borrowed = new Set<Allocation>();
  readonly #free: (pointer: number) => void;
  #users = 1;

  constructor(source: Source, free: (pointer: number) => void) {
    this.source = source;
    this.#free = free;
  }

  borrow(other: Allocation): void {
    if (this.borrowed.has(other)) return;
    this.borrowed.add(other);
    other.#users++;
  }

  giveBack(other: Allocation): void {
    if (this.borrowed.delete(other)) other.release();
  }

  release(): void {
    if (--this.#users > 0) return;
    if (typeof this.source === "number") this.#free(this.source);
    this.source = 0;
    for (const other of this.borrowed) this.giveBack(other);
  }
}

const finalizer = new FinalizationRegistry<Allocation>((allocation) => allocation.release());

/**
 * Something that holds WebAssembly memory. The garbage collector frees it in the end, but cannot see how much that is,
 * so call `destroy()` on large things such as movies.
 */
export abstract class Resource {
  readonly #allocation: Allocation;

  /** @internal Neither function may refer to this object, or it would never be collected. */
  protected constructor(source: Source, free: (pointer: number) => void) {
    this.#allocation = new Allocation(source, free);
    finalizer.register(this, this.#allocation, this);
  }

  /** Frees it, as soon as nothing else uses it: a movie lasts as long as its players. A second call does nothing. */
  destroy(): void {
    if (finalizer.unregister(this)) this.#allocation.release();
  }

  /** @internal */
  get pointer(): number {
    const allocation = this.#allocation;
    if (typeof allocation.source !== "number") allocation.source = allocation.source();
    if (!allocation.source) throw new ReelError("bad_value", "the object has been destroyed");
    return allocation.source;
  }

  /** @internal Keeps `other` alive for as long as this, and gives its pointer. */
  borrow(other: Resource | null | undefined): number {
    if (!other) return 0;
    const pointer = other.pointer;
    this.#allocation.borrow(other.#allocation);
    return pointer;
  }

  /** @internal Keeps alive all that `other` keeps alive. */
  borrowAllOf(other: Resource): void {
    for (const borrowed of other.#allocation.borrowed) this.#allocation.borrow(borrowed);
  }

  /** @internal Undoes `borrow()`. */
  giveBack(other: Resource | null | undefined): void {
    if (other) this.#allocation.giveBack(other.#allocation);
  }

  /** @internal */
  giveAllBack(): void {
    for (const other of this.#allocation.borrowed) this.#allocation.giveBack(other);
  }
}
