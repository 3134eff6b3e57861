import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { button, crash, fieldFinding, input, label, reproduceModel } from './model.ts';

const LAUNCH = 'Launch the app';
const ROTATE = 'Rotate the device, and rotate it back';
const KILL = 'Press Home, let the system kill the process, then return to the app';

/** A counter in one of the holders, which a lifecycle callback may reset. */
const counter =
  (holder, resetOn?, owner = 'Main') =>
  (app) => {
    app.on(resetOn, () => delete app[holder].count);
    const add = () => {
      app.run(`${owner}.change`);
      app[holder].count = (app[holder].count ?? 0) + 1;
    };
    return [label('count', app[holder].count ?? 0), button('Plus', add, 'plus')];
  };

describe.each([
  ['pause', counter('memory', 'pause'), counter('memory', 'stop'), ['Cover the app with another window, then return']],
  ['stop', counter('memory', 'stop'), counter('memory'), ['Press Home, then return to the app']],
  ['config-change', counter('memory'), counter('statics'), [ROTATE]],
  ['process-death', counter('statics'), counter('saved'), [KILL]],
  ['back', counter('saved'), counter('disk'), ['Press Back', 'Open the app again from the launcher']],
])('%s', (restart, faulty, correct, ending) => {
  const finding = fieldFinding('Main.count', [restart]);

  test('confirms the loss', async () => {
    expect(await reproduceModel({ Main: faulty }, [finding])).toMatchObject([
      {
        verdict: 'confirmed',
        restart,
        steps: [LAUNCH, 'Tap "Plus" (plus)', ...ending],
        before: { 'Main.count': '1', 'text of TextView count': '1' },
        after: { 'Main.count': '0', 'text of TextView count': '0' },
      },
    ]);
  });

  test('refutes it in the correct twin', async () => {
    const [{ verdict, before, after }] = await reproduceModel({ Main: correct }, [finding]);
    expect({ verdict, after }).toEqual({ verdict: 'refuted', after: before });
  });
});

test('Back does not confirm a finding that claims more', async () => {
  const finding = fieldFinding('Main.count', ['config-change', 'process-death', 'back']);
  expect(await reproduceModel({ Main: counter('saved') }, [finding])).toMatchObject([{ verdict: 'refuted' }]);
});

test('a locked orientation is tested with dark mode', async () => {
  const options = { activity: { screenOrientation: 'portrait' } };
  const [{ steps }] = await reproduceModel({ Main: counter('memory') }, [fieldFinding('Main.count', ['config-change'])], options);
  expect(steps.at(-1)).toBe('Switch dark mode on, and off again');
});

test('an activity that no screen leads to is started directly, if it is exported', async () => {
  const activities = { Main: () => [button('Nothing', () => {})], Share: counter('memory', undefined, 'Share') };
  const run = (isExported) =>
    reproduceModel(activities, [fieldFinding('Share.count', ['config-change'])], { activity: { isExported } });
  expect(await run(true)).toMatchObject([
    { verdict: 'confirmed', steps: ['Start the exported activity Share', 'Tap "Plus" (plus)', ROTATE], maestro: undefined },
  ]);
  expect(await run(false)).toMatchObject([{ verdict: 'unreached' }]);
});

test('state that never changes is unreached', async () => {
  const Main = () => [button('Nothing', () => {})];
  expect(await reproduceModel({ Main }, [fieldFinding('Main.count', ['config-change'])])).toMatchObject([
    { verdict: 'unreached', reason: 'Nothing that was tried on Main changed the state.' },
  ]);
});

test('a value that changes with no restart fails the control', async () => {
  const Main = (app) => {
    if (app.memory.count) app.memory.count = app.ticks;
    return counter('memory')(app);
  };
  const results = await reproduceModel({ Main }, [fieldFinding('Main.count', ['config-change'])], { survey: true });
  expect(results).toMatchObject([{ verdict: 'unreached' }]);
});

test('a clock and a refreshed value are no losses', async () => {
  const Main = (app) => [
    label('clock', app.ticks),
    label('tip', (app.memory.tip ??= `tip ${app.ticks}`)),
    button('Hi', () => {}),
  ];
  expect(await reproduceModel({ Main }, [], { survey: true })).toEqual([]);
});

test('without a probe, the effect on the screen stands for the field', async () => {
  const triggers = [{ screen: 'Main', gestures: [{ kind: 'click', widget: { idName: 'plus' }, callback: {} }] }];
  const finding = fieldFinding('Main.count', ['config-change'], { triggers });
  const verdicts = [];
  for (const holder of ['memory', 'saved'])
    verdicts.push(...(await reproduceModel({ Main: counter(holder) }, [finding], { probe: false })));
  expect(verdicts).toMatchObject([{ verdict: 'confirmed', before: { 'text of TextView count': '1' } }, { verdict: 'refuted' }]);
});

test('gets past a first-run dialog, an empty list and a form, by the shortest way, whatever the seed', async () => {
  const app = {
    Main: ({ disk, show, start, dismiss }) => {
      const accept = () => {
        disk.accepted = true;
        dismiss();
      };
      if (!disk.accepted) return [button('Terms', () => show(() => [label('title', 'Terms'), button('Accept', accept)]))];
      return [button('About', () => start('About')), button('New', () => start('Form')), button('Open', () => start('List'))];
    },
    About: ({ saved }) => [input('feedback', saved), button('Like', () => (saved.liked = true))],
    Form: ({ saved, disk, finish }) => [
      input('name', saved),
      button('Save', () => saved.name && (disk.item = saved.name) && finish()),
    ],
    List: ({ disk, start }) => (disk.item ? [button(disk.item, () => start('Item'), 'row')] : [label('empty', 'Nothing yet')]),
    Item: counter('memory', undefined, 'Item'),
  };
  const property = fc.asyncProperty(fc.nat(), async (seed) => {
    const [{ verdict, steps }] = await reproduceModel(app, [fieldFinding('Item.count', ['config-change'])], { seed });
    expect({ verdict, steps }).toEqual({
      verdict: 'confirmed',
      steps: [
        LAUNCH,
        'Tap "Terms"',
        'Tap "Accept"',
        'Tap "New"',
        'Type "Reenact" into the EditText (name)',
        'Tap "Save"',
        'Tap "Open"',
        'Tap "Reenact" (row)',
        'Tap "Plus" (plus)',
        ROTATE,
      ],
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test('reports what the scanner missed, once each, and nothing that is kept', async () => {
  const app = {
    Main: ({ memory, saved, statics, show, start }) => [
      input('kept', saved),
      input('draft', memory),
      button('Plain', () => show(() => [label('title', 'Plain dialog')])),
      button('Fragment', () => show(() => [label('title', 'Kept dialog')], saved)),
      button('Profile', () => {
        statics.user = 'Ada';
        start('Profile');
      }),
    ],
    Profile: ({ statics }) => [label('user', statics.user ?? crash('no user'))],
  };
  const results = await reproduceModel(app, [], { survey: true });
  expect(results.map(({ finding, state, severity, steps }) => ({ finding, state, severity, steps }))).toEqual(
    expect.arrayContaining([
      {
        finding: null,
        state: 'Main: text of EditText draft',
        severity: 'error',
        steps: [LAUNCH, 'Type "Reenact" into the EditText (draft)', ROTATE],
      },
      { finding: null, state: 'Main: dialog', severity: 'warning', steps: [LAUNCH, 'Tap "Plain"', ROTATE] },
      { finding: null, state: 'Profile: crash', severity: 'error', steps: [LAUNCH, 'Tap "Profile"', KILL] },
    ]),
  );
  expect(results).toHaveLength(3);
  expect(results.find(({ crash }) => crash)?.crash).toContain('IllegalStateException: no user');
});

test('a loss that a finding explains is not reported again', async () => {
  const results = await reproduceModel({ Main: counter('memory') }, [fieldFinding('Main.count', ['config-change'])], {
    survey: true,
  });
  expect(results).toMatchObject([{ finding: 'Main.count' }]);
});

test('findings that share a merged Compose lambda are each shown by their own widget', async () => {
  const Main = ({ memory, saved, run }) =>
    [
      ['Lost', memory],
      ['Kept', saved],
    ].flatMap(([name, holder]) => {
      const act = () => {
        run('Main.change');
        holder[name] = 'on';
      };
      return [button(name, act), label(undefined, holder[name] ?? 'off')];
    });
  const callback = { class: 'Main', method: 'change' };
  const findings = ['Kept', 'Lost'].map((text) =>
    fieldFinding('Main.state', ['config-change'], {
      state: { kind: 'compose', name: text, views: [{ text }] },
      triggers: [{ screen: 'Main', gestures: [{ kind: 'click', callback, widget: { text } }] }],
    }),
  );
  expect(await reproduceModel({ Main }, findings)).toMatchObject([
    { state: 'Kept', verdict: 'refuted' },
    { state: 'Lost', verdict: 'confirmed', steps: [LAUNCH, 'Tap "Lost"', ROTATE] },
  ]);
});

test('a change is seen on an activity that the survey has recreated', async () => {
  const Main = ({ memory, run }) => [
    button('Start', () => {
      run('Main.change');
      memory.count = 1;
    }),
  ];
  const results = await reproduceModel({ Main }, [fieldFinding('Main.count', ['config-change'])], { survey: true });
  expect(results).toMatchObject([{ verdict: 'confirmed', steps: [LAUNCH, 'Tap "Start"', ROTATE] }]);
});

test('a button that crashes the app is neither a loss nor the end of the search', async () => {
  const Main = (app) => [button('Add boom', () => crash('boom')), ...counter('memory')(app)];
  const results = await reproduceModel({ Main }, [fieldFinding('Main.count', ['config-change'])], { survey: true });
  expect(results).toMatchObject([{ verdict: 'confirmed', steps: [LAUNCH, 'Tap "Plus" (plus)', ROTATE] }]);
});
