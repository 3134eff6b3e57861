/** Writes the fixes for what views lose. */
import type { Thing } from '../../flow/heap.ts';
import { outerName } from '../../flow/names.ts';
import type { Type } from '../../flow/program.ts';
import { ACTIVITY, isFragment } from '../../platform/classes.ts';
import type { Player } from '../../platform/views.ts';
import type { AppCode } from '../code.ts';
import type { Fix } from '../finding.ts';
import type { Screen } from '../screen/screen.ts';
import { widgetOf } from '../screen/triggers.ts';
import {
  bundleCode,
  callbackSection,
  className,
  fieldHolding,
  literal,
  statements,
  takesBundle,
  whileShown,
} from './snippets.ts';

/** For each property that fits in a Bundle: the kind of its value, and its getter and setter. */
const ACCESSORS: Record<string, [kind: string, getter: string, setter: string] | undefined> = {
  visibility: ['Int', 'getVisibility', 'setVisibility'],
  enabled: ['Boolean', 'isEnabled', 'setEnabled'],
  base: ['Long', 'getBase', 'setBase'],
  value: ['Int', 'getValue', 'setValue'],
};

/** An expression for the view as a `type`, by its id, in the code of an activity or a fragment. */
function lookUp(screen: Screen, view: Thing, holder: Type, type: string): string | undefined {
  const { idName } = widgetOf(screen, view);
  if (!idName || !takesBundle(holder)) return undefined;
  const isKotlin = screen.code.languageOf(holder) === 'kotlin';
  const root = isFragment(holder) ? (isKotlin ? 'requireView().' : 'getView().') : '';
  if (isKotlin) return `${root}findViewById<${type}>(R.id.${idName})`;
  return type === 'View' ? `${root}findViewById(R.id.${idName})` : `((${type}) ${root}findViewById(R.id.${idName}))`;
}

export function viewFix(screen: Screen, view: Thing, property: string, userClass: string): Fix {
  const { idName } = widgetOf(screen, view);
  if (property === 'text' && idName) {
    const code = `<!-- On the view with the id ${idName}: -->\nandroid:freezesText="true"`;
    return { summary: 'Have the view save its own text.', language: 'xml', code };
  }
  const holder = screen.code.program.type(outerName(userClass));
  const language = screen.code.languageOf(holder);
  const accessors = ACCESSORS[property];
  const found = lookUp(screen, view, holder, property === 'base' || property === 'value' ? className(view.type) : 'View');
  if (!accessors || !found) {
    return {
      summary: 'Keep what the view shows in a field, save that in onSaveInstanceState, and set the view from it at start.',
      language,
    };
  }
  const [kind, getter, setter] = accessors;
  const [key, value] = [literal(language, `${idName}.${property}`), `${found}.${getter}()`];
  const code = bundleCode(language, holder, `${isFragment(holder) ? 'onViewCreated' : 'onCreate'}, after the view is set up`, {
    saves: [whileShown(holder, `outState.put${kind}(${key}, ${value})`)],
    restores: [`${found}.${setter}(savedInstanceState.get${kind}(${key}, ${value}))`],
  });
  return { summary: `Save the view's ${property} in onSaveInstanceState, and set it again at start.`, language, code };
}

/** `reason` is why the platform does not save the input view. */
export function inputFix(screen: Screen, view: Thing, reason: string, userClass: string): Fix {
  const language = screen.code.languageOf(screen.code.program.type(userClass));
  if (reason.includes('does not save its value')) return viewFix(screen, view, 'value', userClass);
  const attribute = /save\w*Enabled/.exec(reason)?.[0];
  if (attribute) return { summary: `Leave ${attribute} on.`, language: 'xml', code: `android:${attribute}="true"` };
  if (reason.includes('no id')) {
    const summary = 'Give the view an id that is the same in every instance, from a layout or from res/values/ids.xml.';
    if (screen.framework.views.facts.has(view)) return { summary, language: 'xml', code: 'android:id="@+id/input"' };
    return { summary, language, code: `// After the view is made:\n${statements(language, ['input.setId(R.id.input)'])}` };
  }
  return {
    summary: 'Save the values of these views in onSaveInstanceState, and fill the views from them as they are made again.',
    language,
  };
}

export function overwriteFix(code: AppCode, holder: Type): Fix {
  const language = code.languageOf(holder);
  const sections = [
    `// In the class:\n${language === 'java' ? 'private boolean filled;' : 'private var filled = false'}`,
    `// In onCreate:\n${statements(language, ['filled = savedInstanceState != null'])}`,
    '// In front of the line that sets the view:\nif (!filled)',
    `// At the end of onResume:\n${statements(language, ['filled = true'])}`,
  ];
  const summary = 'Fill the view only the first time that the screen opens. From then on the platform keeps it.';
  return { summary, language, code: sections.join('\n\n') };
}

export function draftFix(screen: Screen, view: Thing, userClass: string): Fix {
  const holder = screen.code.program.type(outerName(userClass));
  const language = screen.code.languageOf(holder);
  const summary =
    'If a draft should outlast Back, store it in onPause, load it in onCreate, ' +
    'and clear the view once it is confirmed. Or ask before leaving.';
  const found = holder.is(ACTIVITY) && lookUp(screen, view, holder, 'EditText');
  if (!found) return { summary, language };
  const [preferences, key] = ['getPreferences(MODE_PRIVATE)', literal(language, `${widgetOf(screen, view).idName}.draft`)];
  const store = `${preferences}.edit().putString(${key}, ${found}.getText().toString()).apply()`;
  const load = `${found}.setText(${preferences}.getString(${key}, ""))`;
  const sections = [
    callbackSection(language, holder, 'onPause', [store]),
    `// In onCreate, after the view is set up:\n${statements(language, [load])}`,
  ];
  return { summary, language, code: sections.join('\n\n') };
}

export function playerFix(screen: Screen, view: Thing, player: Player, userClass: string): Fix {
  const holder = screen.code.program.type(outerName(userClass));
  const language = screen.code.languageOf(holder);
  const instance = screen.entries.find(({ frame }) => frame.receiver?.type.is(holder.name))?.frame.receiver;
  // A fragment may load the view before getView() gives it.
  const found = fieldHolding(instance, view) ?? (holder.is(ACTIVITY) && lookUp(screen, view, holder, className(view.type)));
  if (!found || !takesBundle(holder)) return { summary: player.cure, language };
  const save = callbackSection(language, holder, 'onSaveInstanceState', [whileShown(holder, player.save(found))]);
  return { summary: player.cure, language, code: `${save}\n\n${player.restore(found, language === 'java' ? ';' : '')}` };
}
