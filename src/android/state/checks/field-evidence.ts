/** What the rules for a field are given, and what they hand back. */
import { type Step } from '../../flow/heap.ts';
import type { KrType, Restart, RuleId, TracePoint } from '../finding.ts';
import { type Occurrence, type Screen } from '../screen/screen.ts';
import { keysOf, type Transfer } from '../survival.ts';
import type { Variable } from '../variables.ts';

export interface Fate {
  rule: RuleId;
  krType: KrType | null;
  lostOn: Restart[];
  reason: string;
  /** The save, restore and exit points. */
  points: TracePoint[];
  /** The changes that are lost. */
  changes: Occurrence[];
  save?: Transfer;
  restore?: Transfer;
  /** The step of the app's own that loses it. */
  exit?: Step;
  /** Set if the app may well mean it. */
  isUncertain?: boolean;
}

export interface Evidence {
  screen: Screen;
  variable: Variable;
  changes: Occurrence[];
  saves: Transfer[];
  restores: Transfer[];
}

/** Nothing, if the rule finds no fault. */
export type Verdict = Omit<Fate, 'changes'> | undefined;

export const callbackOf = ({ entry }: Transfer): string => entry.frame.body.method.name;
export const quoted = (step: Step): string => keysOf(step).map((key) => `"${key}"`)[0] ?? 'its key';
