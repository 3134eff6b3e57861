/**
 * Plans the way to a finding without running the app. The analysis has already walked back from each change point to
 * the gestures that reach it, and from each `startActivity` likewise. What is left is a shortest-path search over
 * activities, from the launcher, and turning gestures into steps that a person can follow.
 */
import type { App, Manifest } from '../app/model.ts';
import { simpleName } from '../flow/names.ts';
import { rotationRestarts } from '../platform/lifecycle.ts';
import type { Analysis, Finding, Gesture, Restart, Transition, Widget } from '../state/finding.ts';
import type { Interruption } from './device.ts';
import type { Action, Step, Target } from './steps.ts';

/** A gesture, and the activity on which to make it. */
export interface Waypoint {
  screen: string;
  gesture: Gesture;
}

/** The shortest known chain of transitions to each activity. */
export type ScreenPaths = ReadonlyMap<string, Transition[]>;

export const SAMPLE_TEXT = 'Reenact';
export const SLIDE_FRACTION = 0.9;

export function screenPaths(manifest: Manifest, transitions: Transition[]): ScreenPaths {
  const launchers = manifest.activities.filter((activity) => activity.launcher !== undefined);
  const paths = new Map<string, Transition[]>(launchers.slice(0, 1).map(({ name }) => [name, []]));
  const shortestFirst = transitions.toSorted((a, b) => a.gestures.length - b.gestures.length);
  // A map's iterator also yields the entries added meanwhile, which makes this a breadth-first search.
  for (const [screen, path] of paths) {
    for (const transition of shortestFirst) {
      if (transition.screen === screen && !paths.has(transition.target)) paths.set(transition.target, [...path, transition]);
    }
  }
  return paths;
}

/** Every gesture that is known to lead toward the finding's change point. */
export function waypointsTo(finding: Finding, paths: ScreenPaths): Waypoint[] {
  const screens = new Set([...finding.screens, ...finding.triggers.map(({ screen }) => screen)]);
  const legs = [...finding.triggers, ...[...screens].flatMap((screen) => paths.get(screen) ?? [])];
  return legs.flatMap(({ screen, gestures }) => gestures.map((gesture) => ({ screen, gesture })));
}

/** The configuration change that recreates an activity: a rotation, unless its manifest entry prevents that. */
export function configChangeFor(manifest: Manifest, screen: string | undefined): Interruption {
  const activity = manifest.activities.find(({ name }) => name === screen);
  return !activity || rotationRestarts(activity, manifest) || activity.configChanges.includes('uiMode') ? 'rotate' : 'dark-mode';
}

const MILDEST_FIRST: Restart[] = ['pause', 'stop', 'config-change', 'process-death'];

/** The restarts that test a finding. Back loses nearly everything, so it proves a finding only if nothing else is claimed. */
export function restartsFor(finding: Finding): Restart[] {
  const unasked = MILDEST_FIRST.filter((restart) => finding.lostOn.includes(restart));
  return unasked.length > 0 ? unasked : ['back'];
}

function targetFor(widget: Widget | undefined, fallbackType: string): Target {
  return {
    ...(widget?.idName !== undefined && { id: widget.idName }),
    ...(widget?.text ? { label: widget.text } : { type: simpleName(widget?.class ?? fallbackType) }),
  };
}

function actionsFor({ kind, widget }: Gesture): Action[] {
  const tap = (type: string): Action => ({ kind: 'tap', target: targetFor(widget, type) });
  const row: Target = { type: `first item of the ${widget?.idName === undefined ? 'list' : `list ${widget.idName}`}` };
  switch (kind) {
    case 'click':
    case 'touch':
    case 'check':
      return [tap('view')];
    case 'dialog-button':
    case 'dialog-item':
    case 'preference':
      return [tap(kind.replace('-', ' '))];
    case 'menu-item':
      return [tap('menu item')];
    case 'options-item':
      return [{ kind: 'open-menu' }, tap('menu item')];
    case 'context-item':
      return [{ kind: 'long-press', target: { type: 'item that has a context menu' } }, tap('menu item')];
    case 'long-click':
      return [{ kind: 'long-press', target: targetFor(widget, 'view') }];
    case 'item-click':
      return [{ kind: 'tap', target: row }];
    case 'item-long-click':
      return [{ kind: 'long-press', target: row }];
    case 'item-select':
    case 'pick':
      return [{ kind: 'select', target: targetFor(widget, 'picker') }];
    case 'text':
    case 'editor-action':
    case 'key':
      return [{ kind: 'type', target: targetFor(widget, 'text field'), text: SAMPLE_TEXT }];
    case 'slide':
      return [{ kind: 'slide', target: targetFor(widget, 'slider'), fraction: SLIDE_FRACTION }];
    case 'back':
      return [{ kind: 'back' }];
    case 'activity-result':
    case 'other':
      return [];
  }
}

/** The steps from the launcher to a finding's change, and then the restart. */
function planFinding(manifest: Manifest, finding: Finding, paths: ScreenPaths): Step[] {
  const trigger = finding.triggers.find(({ screen }) => paths.has(screen)) ?? finding.triggers[0];
  const screen = trigger?.screen ?? finding.screens[0];
  const path = paths.get(screen);
  const navigation: Step[] = (path ?? [{ gestures: [], target: screen }]).flatMap(({ gestures, target }): Step[] => {
    const actions = gestures.flatMap(actionsFor);
    return actions.length > 0 ? actions : [{ kind: 'reach', screen: target }];
  });
  const [restart] = restartsFor(finding);
  const ending: Step[] =
    restart === 'back'
      ? [{ kind: 'back' }, path?.length === 0 ? { kind: 'reopen' } : { kind: 'reach', screen }]
      : [{ kind: restart === 'config-change' ? configChangeFor(manifest, screen) : restart }];
  return [{ kind: 'launch' }, ...navigation, ...(trigger?.gestures ?? []).flatMap(actionsFor), ...ending];
}

/** The planned steps of each finding, by its id. */
export function planSteps({ manifest }: Pick<App, 'manifest'>, analysis: Analysis): Map<string, Step[]> {
  const paths = screenPaths(manifest, analysis.transitions);
  return new Map(analysis.findings.map((finding) => [finding.id, planFinding(manifest, finding, paths)]));
}
