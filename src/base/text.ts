/** Makes text from an app or a recording safe for a terminal: control and direction characters become escapes. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Like `printable`, but keeps line breaks and tabs. */
export function printableLines(text: string): string {
  return text.replace(/[^\n\t]+/g, printable);
}

/** "1,200". `toLocaleString` would first load its locale data, which takes 10 ms. */
export function withCommas(count: number): string {
  if (count < 1000) return String(count);
  return `${withCommas(Math.floor(count / 1000))},${String(count % 1000).padStart(3, '0')}`;
}

/** "1 file", "1,200 files". */
export function plural(count: number, noun: string, many: string = `${noun}s`): string {
  return `${withCommas(count)} ${count === 1 ? noun : many}`;
}

export function capitalised(word: string): string {
  return word[0].toUpperCase() + word.slice(1);
}
