/** Writes steps as a flow for Maestro (https://maestro.dev). The flow fails until the loss is fixed. */
import { printable } from '../../base/text.ts';
import { type Reading, SCREEN } from './readings.ts';
import { describeStep, type Step, type Target } from './steps.ts';

/** A YAML string. JSON's are, apart from a few characters that YAML reads as line breaks. */
function quoted(text: string): string {
  return printable(JSON.stringify(text)).replace(/[\u2028\u2029]/g, (char) => `\\u${char.charCodeAt(0).toString(16)}`);
}

/** Maestro reads selectors as regular expressions, after running any `${…}` in them. Escaping stops both. */
function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

function selector(parts: Record<string, string | number | boolean | undefined>): string {
  const entries = Object.entries(parts).filter(([, value]) => value !== undefined);
  return `{ ${entries.map(([key, value]) => `${key}: ${typeof value === 'string' ? quoted(value) : value}`).join(', ')} }`;
}

/** A label may be only the start of a widget's text, and a row's label belongs to a view inside the row. */
function selectorOf({ id, label, index }: Target): string | undefined {
  if (label) return selector({ text: `${literal(label)}.*`, index });
  return id === undefined ? undefined : selector({ id: literal(id), index });
}

function commandsFor(step: Step): string[] | undefined {
  const resume = 'launchApp: { stopApp: false }';
  const on = 'target' in step && step.kind !== 'scroll' ? selectorOf(step.target) : '';
  if (on === undefined) return undefined;
  switch (step.kind) {
    case 'launch':
      return ['launchApp: { clearState: true }'];
    case 'reopen':
      return [resume];
    case 'tap':
      return [`tapOn: ${on}`];
    case 'long-press':
      return [`longPressOn: ${on}`];
    case 'type': {
      const field = step.target.id === undefined ? on : selectorOf({ ...step.target, label: undefined });
      return [`tapOn: ${field}`, 'eraseText', `inputText: ${quoted(step.text)}`, 'hideKeyboard'];
    }
    case 'select':
      return [`tapOn: ${on}`, `tapOn: ${selector({ text: literal(step.option ?? '') })}`];
    case 'slide':
      return [`swipe: { from: ${on}, direction: ${step.fraction < 0.5 ? 'LEFT' : 'RIGHT'} }`];
    case 'scroll':
      return ['scroll'];
    case 'open-menu':
      return ['tapOn: "More options"'];
    case 'open-drawer':
      return ['swipe: { start: "1%, 50%", end: "80%, 50%" }'];
    case 'back':
      return ['back'];
    case 'wait':
      return ['waitForAnimationToEnd'];
    // Maestro cannot pause an app without stopping it too.
    case 'pause':
    case 'stop':
      return ['pressKey: Home', resume];
    case 'rotate':
      return ['setOrientation: LANDSCAPE_LEFT', 'setOrientation: PORTRAIT'];
    case 'dark-mode':
      return ['setDarkMode: enabled', 'setDarkMode: disabled'];
    case 'process-death':
      return ['pressKey: Home', 'killApp', resume];
    case 'reach':
      return undefined;
  }
}

function assertionFor(name: string, { property, value, widget }: Reading): string | undefined {
  const id = widget?.id === undefined ? undefined : literal(widget.id);
  if (property === 'window') return name === SCREEN ? undefined : selector({ text: `${literal(value)}.*` });
  if (property === 'text' && value) return selector({ id, text: literal(value) });
  if (property === 'visibility') return selector({ id });
  const text = widget?.text ? literal(widget.text) : undefined;
  if (id === undefined && text === undefined) return undefined;
  if (property === 'checked' || property === 'selected') return selector({ id, text, [property]: value === 'true' });
  return property === 'disabled' ? selector({ id, text, enabled: false }) : undefined;
}

/** `expected` holds what must still be on the screen at the end. Maestro starts an app only from the launcher. */
export function maestroFlow(appId: string, steps: Step[], expected: [string, Reading][]): string | undefined {
  if (steps.some((step) => step.kind === 'launch' && step.activity !== undefined)) return undefined;
  const commands = steps.flatMap(
    (step) =>
      commandsFor(step)?.map((command) => `- ${command}`) ?? [`# No selector fits this step: ${quoted(describeStep(step))}`],
  );
  const assertions = expected.flatMap(([name, reading]) => assertionFor(name, reading) ?? []);
  return [`appId: ${quoted(appId)}`, '---', ...commands, ...assertions.map((on) => `- assertVisible: ${on}`), ''].join('\n');
}
