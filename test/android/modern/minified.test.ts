import { expect, test } from 'vitest';
import { openApp } from '../../../src/android/app/open.ts';
import { Thing } from '../../../src/android/flow/heap.ts';
import { Units } from '../../../src/android/minified/units.ts';
import { AppCode } from '../../../src/android/state/code.ts';
import { buildApk } from '../../support/apk.ts';
import { findingsOf, fixture } from './apps.ts';

const TIME_OUT = 300_000;

test("follows a renamed fragment's callbacks, and reports only on the app's", { timeout: TIME_OUT }, async () => {
  const findings = await findingsOf(fixture('r8'));
  expect(findings.map(({ rule, state }) => `${rule} ${state.name}`)).toEqual(['unsaved-field r.a.Z']);
});

test('tells the authors of merged code apart', { timeout: TIME_OUT }, async () => {
  const app = openApp([await buildApk(fixture('r8'))]);
  const code = new AppCode(app);
  const type = code.program.type('t.a');
  const analyses = (key: string, classId?: number) => {
    const receiver = new Thing(type, undefined, false);
    receiver.cell(type.fields.get('dI')!).things = [new Thing(code.program.type('int'), undefined, false, classId)];
    return code.analyses(type.methods.get(key)!, receiver);
  };
  const onClick = 'onClick(Landroid/view/View;)V';
  expect([analyses('a()V'), analyses('b(Landroid/view/View;)V')]).toEqual([false, true]);
  expect([analyses(onClick, 0), analyses(onClick, 1)]).toEqual([false, true]);
  expect([...code.program.type('r.b').methods.values()].map(({ name }) => name)).toEqual(
    expect.arrayContaining(['onCreate', 'onCreateView', 'onSaveInstanceState']),
  );
  app.close();
});

test('a constant above the switch of a merged method belongs to the case that uses it', { timeout: TIME_OUT }, async () => {
  const app = openApp([await buildApk(fixture('r8'))]);
  const { program } = new AppCode(app);
  const units = new Units(program, [program.type('t.b')]).all;
  expect(units.map(({ variant, resources }) => [variant, resources])).toEqual([
    [undefined, []],
    [1, [0x7f010000]],
  ]);
  app.close();
});
