/** Owns one instance of each cache, or other state, that is asked of it. They go when their owner does. */
export class Instances {
  #made = new Map<unknown, unknown>();

  /** Calls `create` the first time, and gives the same result from then on. */
  of<Parameters extends unknown[], Instance>(
    create: (...given: Parameters) => Instance,
    ...given: Parameters
  ): Instance {
    if (!this.#made.has(create)) this.#made.set(create, create(...given));
    return this.#made.get(create) as Instance;
  }
}
