/** What a check hands back for one screen, and the parts that all findings share. */
import type { Frame, Step } from '../flow/heap.ts';
import { outerName, simpleName, writtenName } from '../flow/names.ts';
import { pathTo } from '../flow/order.ts';
import { isComposeState } from '../platform/jetpack.ts';
import type { CodeLocation, Finding, TracePoint, Trigger } from './finding.ts';
import type { Occurrence, Screen } from './screen/screen.ts';
import { triggerOf } from './screen/triggers.ts';

/** A finding on one screen. Drafts of one rule with one `cause` become one finding, whose id is made from the two. */
export interface Draft extends Omit<Finding, 'id' | 'screens'> {
  cause: string;
}

export type Check = (screen: Screen) => Draft[];

const MAX_TRIGGERS = 4;
/** In 16-bit units. */
const MAX_SETTER_SIZE = 24;
/** Accessors, and the classes that only pass a lambda's call on. */
const GENERATED = /\.(access\$|\$r8\$lambda)|\$\$(ExternalSynthetic)?Lambda/;

/** Kotlin writes these for a property and for a delegated variable, and gives them the line of the declaration. */
function isPropertySetter({ code }: Screen, { body: { method, blocks } }: Frame): boolean {
  const isDelegate = /\$lambda[$-]\d+$/.test(method.name) && isComposeState(code.program.type(method.parameters[0] ?? 'void'));
  const isSetter = isDelegate ? method.returns === 'void' : /^set[A-Z]/.test(method.name) && method.parameters.length === 1;
  return isSetter && blocks.length === 2 && method.code!.size <= MAX_SETTER_SIZE && code.languageOf(method.owner) === 'kotlin';
}

export function locate(screen: Screen, { frame, node }: Step): CodeLocation {
  return screen.code.locate(frame.body.method, node.offset);
}

export function point(screen: Screen, kind: TracePoint['kind'], step: Step, message: string): TracePoint {
  return { kind, message, location: locate(screen, step) };
}

/** Such as `EditActivity.onClick`. An anonymous class goes by the class that holds it. */
export function placeOf({ frame }: Pick<Step, 'frame'>): string {
  const { owner, name } = frame.body.method;
  return `${simpleName(outerName(owner.name))}.${writtenName(name)}`;
}

/** The calls from a callback to a step, up to the last that is in the app's own code and that a person wrote. */
export function ownPath(screen: Screen, { entry, step }: Occurrence): Step[] {
  const isWritten = ({ frame }: Step): boolean =>
    !GENERATED.test(`${frame.body.method.owner.name}.${frame.body.method.name}`) && !isPropertySetter(screen, frame);
  const own = pathTo(entry.frame, step).filter((each) => screen.code.owns(each.frame));
  return own.some(isWritten) ? own.filter(isWritten) : own;
}

/** The parts of a draft that tell how the state changes. At least one of `changes` must pass through the app's own code. */
export function changeOf(screen: Screen, changes: Occurrence[], message: string): Pick<Draft, 'location' | 'trace' | 'triggers'> {
  const ways = changes
    .slice(0, MAX_TRIGGERS * 4)
    .map((change) => ({ change, path: ownPath(screen, change), trigger: triggerOf(screen, change) }))
    .filter(({ path }) => path.length > 0)
    .sort((a, b) => a.trigger.gestures.length - b.trigger.gestures.length);
  const [{ change, path, trigger }] = ways;
  const { method } = change.entry.frame.body;
  const trace = path
    .slice(0, -1)
    .map((step, index) => point(screen, 'call', step, `${placeOf(step)} calls ${placeOf(path[index + 1])}`));
  if (screen.code.owns(change.entry.frame)) {
    const cause = change.entry.gesture ? `The user ${describeLast(trigger)}` : 'The screen opens';
    trace.unshift({
      kind: 'event',
      message: `${cause}, which runs ${placeOf(change.entry)}`,
      location: screen.code.locate(method, 0),
    });
  }
  trace.push(point(screen, 'change', path.at(-1)!, message));
  const triggers = new Map(ways.map((way) => [JSON.stringify(way.trigger), way.trigger]));
  return { location: trace.at(-1)!.location!, trace, triggers: [...triggers.values()].slice(0, MAX_TRIGGERS) };
}

function describeLast({ gestures }: Trigger): string {
  const { kind, widget } = gestures.at(-1)!;
  const name = widget?.text ? `"${widget.text}"` : widget?.idName;
  if (kind === 'activity-result') return 'comes back with a result';
  if (kind === 'back' || kind === 'key') return kind === 'back' ? 'presses Back' : 'presses a key';
  if (kind.endsWith('long-click')) return `long-presses ${name ?? 'a view'}`;
  if (kind === 'click' || kind === 'dialog-button') return `taps ${name ?? 'a button'}`;
  if (kind.includes('item') || kind === 'pick')
    return kind.startsWith('item') && name ? `picks from ${name}` : `picks ${name ?? 'an item'}`;
  return `${kind === 'text' ? 'types in' : 'uses'} ${name ?? 'a view'}`;
}

export const PROCESS_DEATH: TracePoint = {
  kind: 'exit',
  message: 'The system kills the process in the background, and calls nothing more',
};

/** The exit point of a loss on recreation. */
export function recreation(screen: Screen): TracePoint {
  const causes = screen.restartsOnRotation ? 'on rotation' : 'on a change of theme or language';
  return {
    kind: 'exit',
    message: `The system destroys ${simpleName(screen.name)} ${causes}, or to free memory, and makes a new one`,
  };
}
