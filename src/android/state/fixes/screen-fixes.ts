/** Writes the fixes for lost dialogs and settings, and for a missing super call. */
import { capitalised } from '../../../base/text.ts';
import { outerName } from '../../flow/names.ts';
import type { Method, Type } from '../../flow/program.ts';
import { hasAncestor, isFragment } from '../../platform/classes.ts';
import type { Setting } from '../../platform/settings.ts';
import type { AppCode } from '../code.ts';
import type { Fix } from '../finding.ts';
import { bundleCode, literal, statements, takesBundle } from './snippets.ts';

export function settingFix(code: AppCode, { name, method, type }: Setting, userClass: string): Fix {
  const holder = code.program.type(outerName(userClass));
  const language = code.languageOf(holder);
  const summary = `Keep the ${name} in a field, save that in onSaveInstanceState, and apply it each time the camera is opened.`;
  if (!type || !takesBundle(holder)) return { summary, language };
  const property = method.slice('set'.length);
  const [field, kind, unset] = [`chosen${property}`, ...(type === 'int' ? ['Int', '0'] : ['String', 'null'])];
  const declaration =
    language === 'java' ? `private ${type} ${field};` : `private var ${field}: ${kind}${type === 'int' ? '' : '?'} = ${unset}`;
  const applying = [
    `${language === 'java' ? 'Camera.Parameters' : 'val'} parameters = camera.getParameters()`,
    `parameters.${method}(${field})`,
    'camera.setParameters(parameters)',
  ];
  const key = literal(language, field);
  const sections = [
    `// In the class:\n${declaration}`,
    `// After the line that sets it:\n${statements(language, [`${field} = parameters.get${property}()`])}`,
    bundleCode(language, holder, 'onCreate', {
      saves: [`outState.put${kind}(${key}, ${field})`],
      restores: [`${field} = savedInstanceState.get${kind}(${key})`],
    }),
    `// After the camera is opened:\nif (${field} != ${unset}) {\n${statements(language, applying, '    ')}\n}`,
  ];
  return { summary, language, code: sections.join('\n\n') };
}

export function superFix(code: AppCode, { name, owner }: Method): Fix {
  const language = code.languageOf(owner);
  const call = `super.${name}(${name === 'onSaveInstanceState' ? 'outState' : 'savedInstanceState'})`;
  return { summary: `Call super.${name}.`, language, code: `// In ${name}:\n${statements(language, [call])}` };
}

export function dialogFix(code: AppCode, shownBy: Type, title: string | undefined): Fix {
  const language = code.languageOf(shownBy);
  const words = title?.match(/[A-Za-z]+/g)?.slice(0, 3) ?? ['Kept'];
  const name = `${words.map(capitalised).join('')}Dialog`;
  const holder = code.program.type(outerName(shownBy.name));
  const isSupport = hasAncestor(holder, /^(androidx|android\.support)\./);
  const manager = isFragment(holder)
    ? 'getChildFragmentManager()'
    : isSupport
      ? 'getSupportFragmentManager()'
      : 'getFragmentManager()';
  const built = `AlertDialog.Builder(getActivity())${title ? `.setTitle(${literal(language, title)})` : ''}.create()`;
  const show = `${language === 'java' ? 'new ' : ''}${name}().show(${manager}, ${literal(language, name)})`;
  const lines =
    language === 'kotlin'
      ? [
          `class ${name} : DialogFragment() {`,
          '    override fun onCreateDialog(savedInstanceState: Bundle?): Dialog =',
          `        ${built}`,
          '}',
        ]
      : [
          `public static class ${name} extends DialogFragment {`,
          '    @Override',
          '    public Dialog onCreateDialog(Bundle savedInstanceState) {',
          `        return new ${built};`,
          '    }',
          '}',
        ];
  return {
    summary: 'Build the dialog in a DialogFragment, which the platform shows again.',
    language,
    code: `// In the class:\n${lines.join('\n')}\n\n// In place of show():\n${statements(language, [show])}`,
  };
}
