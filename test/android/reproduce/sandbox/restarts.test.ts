import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { fixtureApk, Session } from './session.ts';

let app: Session;
beforeAll(async () => void (app = await Session.open(await fixtureApk('restarts'))));
beforeEach(() => app.launch());
afterAll(() => app.device.close());

async function calls(session = app) {
  return (await session.field('com.example.App.calls'))!.match(/\w+/g)?.join(' ') ?? '';
}

async function kept() {
  await app.tap('Show');
  return app.status;
}

const EVERYTHING = 'field unparceled retained static service bundle preferences database';
const RECREATED = 'pause stop save destroy recreate start resume';

// The expected orders are those of the documentation of android.app.Activity.
test.each([
  ['pause', 'pause resume', EVERYTHING],
  ['stop', 'pause stop save start resume', EVERYTHING],
  ['rotate', `${RECREATED} ${RECREATED}`, 'unparceled retained static service bundle preferences database'],
  ['dark-mode', `${RECREATED} ${RECREATED}`, 'unparceled retained static service bundle preferences database'],
  ['process-death', 'provider application recreate start resume', 'bundle preferences database'],
] as const)('%s calls back and keeps what a device does', async (interruption, callbacks, places) => {
  await app.tap('Set', 'Forget calls');
  await app.interrupt(interruption);
  expect([await calls(), await kept()]).toEqual([callbacks, places]);
});

test('Back pops a fragment, then finishes without saving, and keeps the process', async () => {
  await app.tap('Set', 'Push fragment', 'Forget calls');
  await app.send('back');
  expect(await calls()).toBe('');
  await app.send('back');
  expect(app.screen).toEqual({ window: 'activity', widgets: [] });
  await app.reopen();
  expect([await calls(), await kept()]).toEqual([
    'pause stop destroy create start resume',
    'static service preferences database',
  ]);
});

test('a launch is a fresh install', async () => {
  await app.tap('Set');
  await app.launch();
  expect([await calls(), await kept()]).toEqual(['provider application create start resume', undefined]);
});

test('an app that targets Android 8 saves before it stops', async () => {
  const old = await Session.open(await fixtureApk('restarts', { targetSdk: 26 }));
  onTestFinished(() => old.device.close());
  await old.launch();
  await old.tap('Forget calls');
  await old.interrupt('stop');
  expect(await calls(old)).toBe('pause save stop start resume');
});

test.each([
  ['Open handling', 'rotate', 'landscape portrait'],
  ['Open handling', 'dark-mode', `${RECREATED} ${RECREATED}`],
  ['Open locked', 'rotate', ''],
] as const)('the manifest decides: %s, %s', async (button, interruption, callbacks) => {
  await app.tap(button, 'Forget calls');
  await app.interrupt(interruption);
  expect(await calls()).toBe(callbacks);
});

test.each(['rotate', 'process-death'] as const)('%s keeps only views with ids and managed dialogs', async (interruption) => {
  await app.act('type', 'with id', { text: 'kept' });
  await app.act('type', 'without id', { text: 'lost' });
  await app.tap('Plain dialog');
  expect([app.screen.window, app.texts]).toEqual(['dialog', ['Plain']]);
  await app.interrupt(interruption);
  expect([app.widget('with id').text, app.widget('without id').text]).toEqual(['kept', undefined]);
  await app.tap('Managed dialog');
  await app.interrupt(interruption);
  expect([app.screen.window, app.texts]).toEqual(['dialog', ['Managed']]);
});

test('the back stack, its intents and a pending result outlive the process', async () => {
  await app.tap('Set', 'Open picker');
  await app.interrupt('process-death');
  expect([app.screen.activity, await calls()]).toEqual(['com.example.PickerActivity', 'provider application']);
  await app.tap('Pick red');
  expect([app.status, await kept()]).toEqual(['7: red', 'bundle preferences database']);
});

test('a request to another app is cancelled', async () => {
  await app.tap('Open camera');
  expect(app.status).toBe('8: cancelled');
});

test('state that cannot be parceled crashes when the app stops, but not when it rotates', async () => {
  await app.tap('Spoil state');
  await app.interrupt('rotate');
  await app.tap('Spoil state');
  await expect(app.interrupt('stop')).rejects.toMatchObject({
    name: 'AppCrash',
    trace: expect.stringContaining('Caused by: java.io.NotSerializableException'),
  });
});

test('an app that was started at another activity comes back to it', async () => {
  const activity = 'com.example.PickerActivity';
  expect((await app.device.launch(activity)).activity).toBe(activity);
  await app.send('back');
  await app.reopen();
  expect(app.screen.activity).toBe(activity);
});
