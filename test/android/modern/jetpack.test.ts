import { expect, test } from 'vitest';
import { reproduce } from '../../../src/android/reproduce/reproduce.ts';
import { buildApk } from '../../support/apk.ts';
import { fixture } from './apps.ts';
import { lossesOf, OPTIONS, short, withFixes } from './jetpack.ts';

const TIME_OUT = 900_000;

test('reports what ViewModels and singletons lose with the process, and none of their twins', { timeout: TIME_OUT }, async () => {
  const summaries = (await lossesOf(fixture('jetpack'))).map(({ severity, rule, state, screens, lostOn, fix }) =>
    short(`${severity} ${rule} ${state.name} on ${screens.join()} (${lostOn.join()}), ${fix.language}`),
  );
  expect(summaries).toMatchInlineSnapshot(`
    [
      "error lost-singleton Account.user on ProfileActivity (process-death), kotlin",
      "error lost-singleton App.coupon on ProfileActivity (process-death), kotlin",
      "error lost-singleton Cart.note on CartActivity (process-death), kotlin",
      "error unsaved-view-model CounterModel.count on CounterActivity (process-death), kotlin",
      "error unsaved-view-model DraftModel.note on DraftActivity (process-death), kotlin",
      "error unsaved-view-model DraftModel.theme on DraftActivity (process-death), kotlin",
      "error unsaved-view-model NameModel._name on NameActivity (process-death), kotlin",
      "error unsaved-view-model PageModel.lost on PageActivity (process-death), kotlin",
      "error unsaved-field PhotoActivity.photo on PhotoActivity (config-change,process-death), kotlin",
      "error unsaved-view-model PlayerModel.player on PlayerActivity (process-death), java",
      "error unsaved-view-model QueryModel._query on QueryActivity (process-death), kotlin",
      "error unsaved-field ReaderFragment.page on ShopActivity (config-change,process-death), kotlin",
      "error lost-singleton Score.points on ScoreActivity (process-death), kotlin",
      "error unsaved-view-model ShopModel.product on ShopActivity (process-death), kotlin",
    ]
  `);
});

test('the steps to a destination go through the action that leads there', { timeout: TIME_OUT }, async () => {
  const { triggers } = (await lossesOf(fixture('jetpack'))).find(({ state }) => state.name.endsWith('ReaderFragment.page'))!;
  expect(triggers[0].gestures.map(({ widget }) => widget?.text)).toEqual(['Counter', 'Add']);
});

test("finds them in R8's output too, under their own names", { timeout: TIME_OUT }, async () => {
  const findings = await lossesOf(fixture('jetpack'), { minify: true, mapped: true });
  expect(findings.map(({ state, location }) => short(`${state.name} ${location.file}:${location.line}`))).toMatchInlineSnapshot(`
    [
      "Account.user Singletons.kt:32",
      "App.coupon Singletons.kt:34",
      "CounterModel.count ViewModels.kt:13",
      "DraftModel.note Stores.kt:59",
      "DraftModel.theme Stores.kt:60",
      "NameModel._name ViewModels.kt:31",
      "PageModel.lost ViewModels.kt:77",
      "PhotoActivity.photo Stores.kt:20",
      "PlayerModel.player ViewModels.kt:68",
      "QueryModel._query ViewModels.kt:48",
      "ReaderFragment.page Navigation.kt:81",
      "Score.points Singletons.kt:15",
      "ShopModel.product Navigation.kt:32",
    ]
  `);
});

test('each fix compiles, and removes its finding', { timeout: TIME_OUT }, async () => {
  const files = fixture('jetpack');
  expect(await lossesOf(withFixes(files, await lossesOf(files)))).toEqual([]);
});

test.for(['CounterModel.count', 'Score.points', 'ShopModel.product'])(
  'the running app keeps %s once it is fixed',
  { timeout: TIME_OUT },
  async (name) => {
    const files = fixture('jetpack');
    const findings = await lossesOf(files);
    const finding = findings.find(({ state }) => short(state.name) === name)!.id;
    const [before, after] = [await buildApk(files, OPTIONS), await buildApk(withFixes(files, findings), OPTIONS)];
    const { results } = await reproduce(after, { before, finding, seconds: 600 });
    expect(results.map(({ verdict }) => verdict)).toEqual(['refuted']);
  },
);
