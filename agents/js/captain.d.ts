/** One number of the observation: the quantity that `meaning` gives, divided by `scale`. */
export interface Feature {
  readonly name: string;
  readonly scale: number;
  readonly meaning: string;
}

/** Every feature's quantity by its name, not yet scaled. A flag may be a boolean. */
export type Situation = Readonly<Record<string, number | boolean>>;

/** Bad weights or bad input. The message names the cause. */
export class CaptainError extends Error {}

/** A trained captain. It keeps no memory, so one serves any number of battles. */
export class Captain {
  /** @param weights `captain.json` from `skyenv export`: as text, as bytes, or parsed. */
  constructor(weights: string | object);

  readonly features: readonly Feature[];
  readonly actions: readonly string[];

  /**
   * Draws one of the legal orders.
   * @param random Called once, for a number from 0 to under 1, as `Math.random` gives.
   */
  decide<Order extends string>(
    situation: Situation,
    legal: readonly Order[],
    random: () => number,
  ): Order;

  /** The chance of each legal order. */
  probabilities<Order extends string>(
    situation: Situation,
    legal: readonly Order[],
  ): Record<Order, number>;

  /** The network's `observation` input. A missing or unknown quantity is an error. */
  observe(situation: Situation): Float32Array;

  /** The network's `action_mask` input. */
  mask(legal: readonly string[]): Int8Array;

  /** The network itself: a probability for every action, 0 where it is masked. */
  run(observation: Float32Array | readonly number[], mask: Int8Array | readonly number[]): Float64Array;
}
