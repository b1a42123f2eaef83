/** A value whose type only a shader or a table knows, so that a cell may use it without a cast. */
// deno-lint-ignore no-explicit-any
export type Dynamic = any;

/**
 * An input in which any list may stand for a tuple, as a vector that a cell has computed does. Its
 * length is checked at run time.
 */
export type Loose<T> = T extends readonly (infer Item)[] ? readonly Loose<Item>[]
  : T extends object ? { readonly [Key in keyof T]: Loose<T[Key]> }
  : T;
