// What internal/script/host gives to the layer for Puccini's scripts, and to no other script.
declare module 'partitura/puccini' {
  /** Counts the changes to the Clout so far. */
  export function writes(): number;
  export function log(line: string): void;
  /** Like `output`, for parts that are written one after the other. */
  export function outputAll(parts: unknown[]): void;
  /** Formats with Go's verbs. */
  export function sprintf(format: string, values: unknown[]): string;
  /** Reads YAML or JSON, and returns a view. */
  export function decode(text: string): unknown;
  export function toBytes(text: string): ArrayLike<number>;
  export function toText(bytes: number[]): string;
  export function toBase64(bytes: number[]): string;
  export function fromBase64(text: string): ArrayLike<number>;
  export function escape(text: string): string;
  export function unescape(html: string): string;
  /** Formats with one of Go's layouts. */
  export function formatTime(milliseconds: number, layout: string): string;
  export function url(parts: Named<string>, query: Named<string[]>): string;
}
