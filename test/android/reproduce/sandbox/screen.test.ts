import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { fixtureApk, Session } from './session.ts';

const MAIN = 'com.example.MainActivity';

let app: Session;
beforeAll(async () => void (app = await Session.open(await fixtureApk('widgets'), { watch: [`${MAIN}.edit`, `${MAIN}.load`] })));
beforeEach(() => app.launch());
afterAll(() => app.device.close());

test('types, taps, slides and selects', async () => {
  await app.act('type', 'amount', { text: '12x' });
  await app.tap('agree');
  await app.act('slide', 'volume', { fraction: 1 });
  await app.act('select', 'size', { option: 1 });
  const described = ['amount', 'agree', 'volume', 'size'].map((label) => ({ ...app.widget(label), parent: undefined }));
  expect(described).toEqual([
    { type: 'android.widget.EditText', description: 'amount', text: '12', caret: '2-2', input: 'number', gestures: ['type'] },
    { type: 'android.widget.CheckBox', description: 'agree', checked: true, gestures: ['tap'] },
    { type: 'android.widget.SeekBar', description: 'volume', value: '100', gestures: ['slide'] },
    {
      type: 'android.widget.Spinner',
      description: 'size',
      value: 'large',
      options: ['small', 'large'],
      gestures: ['tap', 'select'],
    },
  ]);
});

test('uses the rows of a list and their context menu', async () => {
  await app.tap('second');
  expect(app.status).toBe('row 1');
  await app.act('long-press', 'first');
  expect([app.screen.window, app.texts]).toEqual(['menu', ['Delete row 0']]);
  await app.tap('Delete row 0');
  expect(app.status).toBe('chose Delete row 0');
});

test('opens the options menu, and Back closes it', async () => {
  await app.send('open-menu');
  expect([app.screen.window, app.texts]).toEqual(['menu', ['About']]);
  await app.send('back');
  expect([app.screen.activity, app.screen.window]).toEqual([MAIN, 'activity']);
  await app.send('open-menu');
  await app.tap('About');
  expect(app.status).toBe('chose About');
});

test('a view animation comes to its end', async () => {
  await app.tap('Fade');
  expect(app.status).toBe('faded');
});

test('picks a date in a dialog', async () => {
  await app.tap('Date');
  await app.act('select', 'datePicker', { option: 0 });
  await app.tap('OK');
  expect(app.status).toBe('2021/3/14');
});

test('reads and uses a tree of virtual nodes, as Compose has', async () => {
  await app.tap('Clicked 0');
  await app.act('type', 'note', { text: 'hello' });
  expect([app.widget('Clicked 1').gestures, app.widget('note').text]).toEqual([['tap'], 'hello']);
});

test('gives a picture one name, however it was set', async () => {
  const images = [];
  for (const button of ['By id', 'By drawable', 'Highlight']) {
    await app.tap(button);
    images.push(app.widget('icon').image);
  }
  expect(images).toEqual(['star_on', 'star_on', 'star_on on #ffff0000']);
});

test('waits for background work, and moves the clock by a second for each event', async () => {
  await app.tap('Load');
  expect(app.status).toBe('loaded');
  await app.tap('Later');
  expect(app.status).toBe('loaded');
  await app.send('wait');
  expect(app.status).toBe('later');
});

test("has Android's key store, ciphers and regular expressions", async () => {
  await app.tap('Encrypt');
  expect(app.status).toBe('16 bytes');
  await app.tap('Match');
  expect(app.status).toBe('true');
});

test('reports the watched methods that ran since it was last asked', async () => {
  await app.tap('Edit');
  const probe = app.device.probe!;
  expect([await probe.methodsRun(), await probe.methodsRun()]).toEqual([[`${MAIN}.edit`], []]);
});

test('reads fields by their contents, and initializes no class of the app', async () => {
  await app.tap('Edit');
  const fields = ['.draft', '$Draft.title', '$Lazy.name', '.initialized', '.absent', '$Absent.field'];
  expect(await app.device.probe!.readFields(fields.map((field) => MAIN + field))).toEqual([
    {
      value: 'MainActivity$Draft(counts={"lines"=1, "words"=2}, lock=Object, marks=[1, 2], title="letter")',
      owner: expect.any(Number),
    },
    { value: '"letter"', owner: expect.any(Number) },
    { value: '"initial"', owner: 0 },
    { value: 'false', owner: 0 },
    null,
    null,
  ]);
});

test('tells one owner of a field from another', async () => {
  const owner = async () => (await app.device.probe!.readFields([`${MAIN}.draft`]))[0]!.owner;
  const first = await owner();
  await app.interrupt('stop');
  expect(await owner()).toBe(first);
  await app.interrupt('rotate');
  expect(await owner()).not.toBe(first);
});

test('takes a screenshot of the display, which shows a change', async () => {
  const before = Buffer.from((await app.device.screenshot())!);
  expect([before.toString('latin1', 1, 4), before.readUInt32BE(16), before.readUInt32BE(20)]).toEqual(['PNG', 411, 891]);
  await app.tap('Date');
  expect(before.equals((await app.device.screenshot())!)).toBe(false);
});
