import type { Finding } from '../../../src/android/state/finding.ts';
import type { ApkOptions } from '../../support/apk.ts';
import type { Files } from '../../support/files.ts';
import { edit, findingsOf, sectionsOf } from './apps.ts';

export const OPTIONS: ApkOptions = { jetpack: 'views', processors: ['androidx.room:room-compiler:2.6.1'] };

/** Notes on what Back loses, and the view that shows each result, are other rules' business. */
export async function lossesOf(files: Files, options: object = {}) {
  const findings = await findingsOf(files, { ...OPTIONS, ...options });
  return findings.filter(({ state, lostOn }) => state.kind === 'field' && !lostOn.includes('back'));
}

export const short = (name: string) => name.replaceAll('com.example.modern.', '');

const sourceOf = (files: Files, className: string) =>
  Object.keys(files).find((path) => String(files[path]).includes(`class ${className}`))!;

function fixViewModel(files: Files, finding: Finding) {
  const [model, field] = short(finding.state.name).split(/[.$]/);
  const path = sourceOf(files, model);
  const source = () => String(files[path]).slice(String(files[path]).indexOf(`class ${model}`));
  const change = (old: string, replacement: string) => edit(files, path, `class ${model}`, old, replacement);
  const sections = sectionsOf(finding);
  const parameter = sections['As a parameter of the constructor'];
  const [constructor, parameters] = new RegExp(`${model}\\((.*?)\\)`).exec(source())!;
  if (!parameters.includes(parameter)) change(constructor, `${model}(${[parameters, parameter].filter(Boolean).join(', ')})`);
  if (finding.fix.language === 'java') {
    return change(`${field} = new MutableLiveData<>("Guest");`, sections['In the constructor, in place of the new LiveData']);
  }
  const [declaration] = new RegExp(`va[lr] ${field}\\b.*`).exec(source())!;
  if (sections['In init']) {
    change(declaration, `${declaration}\ninit { ${sections['In init']} }`);
    return change(`${field}++`, `${field}++\n${sections['After each change']}`);
  }
  change(declaration, sections['In place of the declaration']);
  const write = sections[`In place of each ${field}.value = value`];
  if (!write) return;
  change(new RegExp(`${field}\\.(value = value|emit\\(value\\))`).exec(source())![0], write);
  if (source().includes('.asStateFlow()')) change('.asStateFlow()', '');
}

/** The line of each class's onCreate in front of which it may restore, if that is not its first call to `show`. */
const RESTORE_BEFORE: Record<string, string> = { PhotoActivity: 'onAdd', ReaderFragment: 'zoom = args' };

function fixScreen(files: Files, finding: Finding) {
  const holder = short(finding.rule === 'unsaved-field' ? finding.state.fields![0].class : finding.screens[0]);
  const path = sourceOf(files, holder);
  for (const [place, code] of Object.entries(sectionsOf(finding))) {
    const before = (anchor: string, old: string) => edit(files, path, `class ${anchor}`, old, `${code}\n${old}`);
    if (place === 'In the class') before(holder, 'override fun onCreate');
    else if (place.endsWith('before startActivity')) before('MainActivity', 'startActivity(intent)');
    else before(holder, RESTORE_BEFORE[holder] ?? 'show(');
  }
}

/** The sources with the lines of each fix put where their comments say. */
export function withFixes(original: Files, findings: Finding[]): Files {
  const files = { ...original };
  for (const finding of findings) (finding.rule === 'unsaved-view-model' ? fixViewModel : fixScreen)(files, finding);
  return files;
}
