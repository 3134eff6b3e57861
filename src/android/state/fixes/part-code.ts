/** Writes the code by which a part of a screen, such as a custom view or an adapter, saves its fields. */
import type { Thing } from '../../flow/heap.ts';
import type { Type } from '../../flow/program.ts';
import { isFragment, VIEW } from '../../platform/classes.ts';
import type { Screen } from '../screen/screen.ts';
import {
  AT_START,
  bundleCode,
  type BundleLines,
  className,
  fieldHolding,
  type Language,
  statements,
  whileShown,
} from './snippets.ts';

function methodsSection(language: Language, owner: Type, methods: [header: string, body: string[]][]): string {
  const texts = methods.map(([header, body]) => `${header} {\n${statements(language, body, '    ')}\n}`);
  return `// In the class ${className(owner)}:\n${texts.join('\n')}`;
}

function viewOverrides(language: Language, owner: Type, { saves, restores }: BundleLines): string {
  const isJava = language === 'java';
  return methodsSection(language, owner, [
    [
      isJava ? '@Override\npublic Parcelable onSaveInstanceState()' : 'override fun onSaveInstanceState(): Parcelable',
      [
        isJava ? 'Bundle outState = new Bundle()' : 'val outState = Bundle()',
        'outState.putParcelable("super", super.onSaveInstanceState())',
        ...saves,
        'return outState',
      ],
    ],
    [
      isJava
        ? '@Override\npublic void onRestoreInstanceState(Parcelable state)'
        : 'override fun onRestoreInstanceState(state: Parcelable?)',
      [
        isJava ? 'Bundle savedInstanceState = (Bundle) state' : 'val savedInstanceState = state as Bundle',
        'savedInstanceState.setClassLoader(getContext().getClassLoader())',
        'super.onRestoreInstanceState(savedInstanceState.getParcelable("super"))',
        ...restores,
      ],
    ],
  ]);
}

/** Two methods of the part, and the calls to them from the activity or fragment that holds it. */
function delegation(screen: Screen, part: Thing, owner: Type, { saves, restores }: BundleLines, key: string): string {
  const language = screen.code.languageOf(owner);
  const header = (name: string, bundle: string): string =>
    language === 'java' ? `public void ${name}(Bundle ${bundle})` : `fun ${name}(${bundle}: Bundle)`;
  const fragments = screen.entries.flatMap(({ frame: { receiver } }) =>
    receiver && isFragment(receiver.type) ? [receiver] : [],
  );
  const holder = fragments.find((fragment) => fieldHolding(fragment, part)) ?? screen.framework.activity;
  const name = fieldHolding(holder, part) ?? `/* the ${className(owner)} */`;
  const restore = `${name}.restoreFrom(savedInstanceState)`;
  const [place, guard] = isFragment(holder.type)
    ? ['the callback that makes it, after that line', `if (savedInstanceState.containsKey(${key})) `]
    : [AT_START, ''];
  const calls = bundleCode(screen.code.languageOf(holder.type), holder.type, place, {
    saves: [whileShown(holder.type, `${name}.saveTo(outState)`)],
    restores: [guard + restore],
  });
  const methods = methodsSection(language, owner, [
    [header('saveTo', 'outState'), saves],
    [header('restoreFrom', 'savedInstanceState'), restores],
  ]);
  return `${methods}\n\n// The rest is for ${className(holder.type)}.\n\n${calls}`;
}

/** `owner` declares the fields, and `key` is one that the lines save. `place` says in words where they are saved. */
export function partCode(
  screen: Screen,
  part: Thing,
  owner: Type,
  lines: BundleLines,
  key: string,
): { place: string; code?: string } {
  const name = className(owner);
  const hasLines = lines.saves.length > 0 && lines.restores.length > 0 && /^[A-Za-z]/.test(name);
  const overrides = [...owner.methods.values()].some((method) => /^on(Save|Restore)InstanceState$/.test(method.name));
  if (!owner.is(VIEW) || overrides) {
    return {
      place: "in the screen's onSaveInstanceState",
      code: hasLines ? delegation(screen, part, owner, lines, key) : undefined,
    };
  }
  return {
    place: `in ${name}'s onSaveInstanceState (which runs only if the view has an id)`,
    code: hasLines ? viewOverrides(screen.code.languageOf(owner), owner, lines) : undefined,
  };
}
