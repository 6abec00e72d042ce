import { CopyText } from '../messages/copy-text';

const LARGE_LENGTH = 65_536;

/**
 * JSON.stringify, but for two things: a date is in seconds, and a message's text brings its own JSON, which ten
 * subscribers' copies share. A large text stays a piece of its own, as joining it to the rest would copy it.
 */
export function resultJson(value: unknown): string[] {
  const pieces: string[] = [];
  pieces.push(append('', value, pieces));
  return pieces;
}

/** Gives the JSON since the last of the pieces. */
function append(before: string, value: unknown, pieces: string[]): string {
  if (typeof value === 'string') return before + quoted(value);
  if (typeof value !== 'object' || value === null) return before + JSON.stringify(value);
  if (value instanceof Date) return before + value.getTime() / 1000;
  if (value instanceof CopyText) {
    const text = value.json();
    if (text.length <= LARGE_LENGTH) return before + text;
    pieces.push(before, text);
    return '';
  }

  const isList = Array.isArray(value);
  let json = before + (isList ? '[' : '{');
  let comma = '';
  if (isList) {
    for (const item of value) {
      json = append(json + comma, item, pieces);
      comma = ',';
    }
    return `${json}]`;
  }
  for (const name in value) {
    const member = (value as Record<string, unknown>)[name];
    if (member === undefined) continue;
    json = append(json + comma + label(name), member, pieces);
    comma = ',';
  }
  return `${json}}`;
}

/** Most are names and ids, for which a test is quicker than a call into the engine. */
const quoted = (text: string): string => (/^[\w-]*$/.test(text) ? `"${text}"` : JSON.stringify(text));

/** Nearly all names are AWS's own few. Users' attribute names come here too, hence the limit. */
const MAX_LABELS = 1000;
const labels = new Map<string, string>();

function label(name: string): string {
  let text = labels.get(name);
  if (text === undefined) {
    if (labels.size === MAX_LABELS) labels.clear();
    labels.set(name, (text = JSON.stringify(name).concat(':')));
  }
  return text;
}
