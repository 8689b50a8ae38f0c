// The loader that scripts/build-wasm makes. Numbers are addresses in the module's memory.
export interface Linter {
  _sbatchlint_ask(request: number): number;
  _free(address: number): void;
  stringToNewUTF8(text: string): number;
  UTF8ToString(address: number): string;
}

export default function loadLinter(): Promise<Linter>;
