/** Finds the words on the screen that go with a state, which may be all that tells a developer which state it is. */
import { guardsOf } from '../../flow/control.ts';
import { CONTENTS, type Frame, objectsOf, type Step, stringsOf, type Thing } from '../../flow/heap.ts';
import type { Node } from '../../flow/ir.ts';
import { pathTo } from '../../flow/order.ts';
import { isComposable } from '../../platform/jetpack.ts';
import type { Occurrence } from '../screen/screen.ts';
import type { Composition } from './composition.ts';
import { isComposing } from './lambdas.ts';

const WORDS = /\p{L}/u;
const SOURCE_MARKER = /\.kt\b|^C{1,2}[(\d]/;
/** The buttons of any dialog, which come before its title. */
const STOCK_WORDS = /^(ok|cancel|save|close|done|yes|no|dismiss|confirm|back)$/i;
const MAX_LENGTH = 60;
/** `Text` has many more, even after R8, and `Icon` and `Image`, whose words are not shown, have fewer. */
const MIN_TEXT_PARAMETERS = 9;

const isComposableCall = (node: Node): boolean =>
  node.kind === 'call' && isComposable(node.operand.method) && node.operand.method.returns === 'void';

/** The nodes that use a value, as it is or cast, merged or unboxed. */
function usersOf(value: Node): Node[] {
  const isSame = (node: Node): boolean =>
    node.kind === 'cast' || node.kind === 'merge' || (node.kind === 'call' && node.operand.method.name.endsWith('Value'));
  const users = new Set(value.uses);
  for (const user of users) if (isSame(user)) for (const use of user.uses) users.add(use);
  return [...users];
}

class Labels {
  private readonly composition: Composition;
  private readonly withIcons: boolean;

  /** `withIcons` also takes the descriptions of icons, and stock words. */
  constructor(composition: Composition, withIcons: boolean) {
    this.composition = composition;
    this.withIcons = withIcons;
  }

  /** The label of the component that a handler is passed to, or else the last words that come before it. */
  ofHandler(lambda: Thing | undefined): string | undefined {
    if (!lambda?.origin || !isComposing(lambda.origin.frame)) return undefined;
    const { frame, node } = lambda.origin;
    const call = usersOf(node).find(isComposableCall);
    // A composable of the app's that takes several handlers gives each to a component of its own.
    const inner = call && frame.step(call).callees.length > 0 ? this.composition.entries.get(lambda)?.origins : undefined;
    const passedOn = [...(inner ?? [])].map((origin) => this.ofCall(origin, new Set())).find(Boolean);
    if (passedOn) return passedOn;
    const later = frame.body.nodes.filter((other) => other.id > node.id && isComposableCall(other));
    const earlier = frame.body.nodes.filter((other) => other.id < node.id && isComposableCall(other));
    return this.firstOf(frame, [call ?? later[0] ?? node, ...earlier.toReversed()], new Set([frame]));
  }

  /** The first words of what is shown only for some values of a state, or of the component that is told its value. */
  shownBy(reads: readonly Step[]): string | undefined {
    for (const read of reads) {
      // A delegated variable is read through an accessor, unless R8 has inlined it.
      const isAccessor = usersOf(read.node).some(({ kind }) => kind === 'return');
      for (const { frame, node } of isAccessor ? read.frame.callers : [read]) {
        const users = usersOf(node);
        const isGuarded = (call: Node): boolean => guardsOf(frame.body, call.block).some(({ test }) => users.includes(test));
        const calls = frame.body.nodes.filter((call) => isComposableCall(call) && (users.includes(call) || isGuarded(call)));
        const text = this.firstOf(frame, calls, new Set([frame]));
        if (text) return text;
      }
    }
    return undefined;
  }

  /** The first words of a composable. */
  ofFrame(frame: Frame, seen: Set<Frame> = new Set()): string | undefined {
    return seen.has(frame) ? undefined : this.firstOf(frame, frame.body.nodes.filter(leadsToContent), seen.add(frame));
  }

  private firstOf(frame: Frame, calls: readonly Node[], seen: Set<Frame>): string | undefined {
    for (const call of calls) {
      const text = frame.live[call.block.id] ? this.ofCall(frame.step(call), seen) : undefined;
      if (text) return text;
    }
    return undefined;
  }

  ofCall(call: Step, seen: Set<Frame>): string | undefined {
    const inputs = call.node.inputs.map((_, index) => call.input(index));
    const literals = inputs.flatMap((things, index) =>
      things.length === 1 || call.node.inputs[index].kind === 'merge' ? stringsOf(things) : [],
    );
    const literal = literals.find(
      (text) => WORDS.test(text) && !SOURCE_MARKER.test(text) && (this.withIcons || !STOCK_WORDS.test(text)),
    );
    const isShown =
      this.withIcons || !call.external || call.external.name === 'Text' || call.node.inputs.length >= MIN_TEXT_PARAMETERS;
    if (literal && isShown) return literal.length > MAX_LENGTH ? `${literal.slice(0, MAX_LENGTH)}…` : literal;
    const wrapped = objectsOf(inputs.flat()).flatMap((wrapper) => wrapper.cells.get(CONTENTS)?.things ?? []);
    const slots = wrapped
      .flatMap((lambda) => this.composition.entries.get(lambda) ?? [])
      .filter(({ phase }) => phase === 'create');
    for (const frame of [...slots.map((slot) => slot.frame), ...call.callees]) {
      const text = this.ofFrame(frame, seen);
      if (text) return text;
    }
    return undefined;
  }
}

/** The words that name what a handler changes. For a tap, an icon's description is as good as any. */
export function labelOfHandler(composition: Composition, { entry, step }: Occurrence): string | undefined {
  const lambdas = [...new Set(pathTo(entry.frame, step).map(({ frame }) => frame.receiver))];
  const find = (withIcons: boolean): string | undefined => {
    const labels = new Labels(composition, withIcons);
    if (!entry.frame.receiver) return labels.ofCall([...entry.origins][0], new Set());
    return lambdas.reduce<string | undefined>((found, lambda) => found ?? labels.ofHandler(lambda), undefined);
  };
  return entry.gesture === 'click' ? find(true) : (find(false) ?? find(true));
}

/** The first words that a state brings up. */
export function labelShownBy(composition: Composition, state: Thing): string | undefined {
  return new Labels(composition, false).shownBy(state.cell(CONTENTS).reads);
}

export function labelOfComposable(composition: Composition, frame: Frame): string | undefined {
  return new Labels(composition, false).ofFrame(frame);
}

/** A lambda's `invoke` hands over to a method that takes the Composer, and may return Unit. */
const leadsToContent = (node: Node): boolean =>
  node.kind === 'call' && isComposable(node.operand.method) && node.operand.method.returns !== 'java.lang.String';
