/** Writes the fixes for lost views, dialogs and settings. */
import type { Thing } from '../../flow/heap.ts';
import { outerName, simpleName } from '../../flow/names.ts';
import type { Method, Type } from '../../flow/program.ts';
import { isFragment } from '../../platform/classes.ts';
import type { Setting } from '../../platform/settings.ts';
import type { AppCode } from '../code.ts';
import type { Fix } from '../finding.ts';
import type { Screen } from '../screen/screen.ts';
import { widgetOf } from '../screen/triggers.ts';
import { bundleCode, literal, statements, takesBundle } from './snippets.ts';

/** For each property that fits in a Bundle: the kind of its value, and its getter and setter. */
const ACCESSORS: Record<string, [kind: string, getter: string, setter: string] | undefined> = {
  visibility: ['Int', 'getVisibility', 'setVisibility'],
  enabled: ['Boolean', 'isEnabled', 'setEnabled'],
  base: ['Long', 'getBase', 'setBase'],
  value: ['Int', 'getValue', 'setValue'],
};

export function viewFix(screen: Screen, view: Thing, property: string, userClass: string): Fix {
  const { idName } = widgetOf(screen, view);
  if (property === 'text' && idName) {
    const code = `<!-- On the view with the id ${idName}: -->\nandroid:freezesText="true"`;
    return { summary: 'Have the view save its own text.', language: 'xml', code };
  }
  const holder = screen.code.program.type(outerName(userClass));
  const language = screen.code.languageOf(holder);
  const accessors = ACCESSORS[property];
  if (!accessors || !idName || !takesBundle(holder)) {
    return {
      summary: 'Keep what the view shows in a field, save that in onSaveInstanceState, and set the view from it at start.',
      language,
    };
  }
  const [kind, getter, setter] = accessors;
  const type = property === 'base' || property === 'value' ? simpleName(view.type.name) : 'View';
  const root = isFragment(holder) ? (language === 'kotlin' ? 'requireView().' : 'getView().') : '';
  const lookup = language === 'kotlin' ? `${root}findViewById<${type}>(R.id.${idName})` : `${root}findViewById(R.id.${idName})`;
  const found = language === 'java' && type !== 'View' ? `((${type}) ${lookup})` : lookup;
  const key = literal(language, `${idName}.${property}`);
  const code = bundleCode(language, holder, `${isFragment(holder) ? 'onViewCreated' : 'onCreate'}, after the view is set up`, {
    saves: [`outState.put${kind}(${key}, ${found}.${getter}())`],
    restores: [`${found}.${setter}(savedInstanceState.get${kind}(${key}))`],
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
  const name = `${words.map((word) => word[0].toUpperCase() + word.slice(1)).join('')}Dialog`;
  const holder = code.program.type(outerName(shownBy.name));
  const isSupport = [...holder.ancestors].some((type) => /^(androidx|android\.support)\./.test(type.name));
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
