/** Stands for Android and the libraries while one screen is solved: it makes components, and calls back. */
import { classesOf, NOTHING, objectsOf, type Step, Thing, type Things } from '../../flow/heap.ts';
import { OBJECT } from '../../flow/names.ts';
import type { Field, Method, MethodRef, Type } from '../../flow/program.ts';
import { type Model, Solver } from '../../flow/solver.ts';
import { ACTIVITY, CONTEXT, DIALOG, isComponent, isDialogOrBuilder, isFragment, VIEW } from '../../platform/classes.ts';
import { GESTURES } from '../../platform/events.ts';
import { isViewModel } from '../../platform/jetpack.ts';
import { propertyOf } from '../../platform/views.ts';
import type { AppCode } from '../code.ts';
import { Composition } from '../compose/composition.ts';
import type { GestureKind } from '../finding.ts';
import { copiedCoroutine, onlyResumes } from '../jetpack/coroutines.ts';
import { observableCall, observablePut } from '../jetpack/observables.ts';
import { receivesResult } from '../jetpack/results.ts';
import { providesState } from '../jetpack/saved-state.ts';
import { bindViews } from './butter-knife.ts';
import { Callbacks, overridesOf } from './callbacks.ts';
import { isPlainValue, readContents, resultOf, writeContents } from './library-calls.ts';
import { ScreenResources } from './resources.ts';
import { ViewTree } from './view-tree.ts';

/** With more classes than this behind an interface, a guess at the one in use is worth nothing. */
const MAX_IMPLEMENTATIONS = 2;
/** Calls that set off their receiver's own callbacks: those of a task, a thread, a timer or a handler. So does setting a delegate. */
const STARTS_RECEIVER = /^(execute|start$|send\w*Message|obtainMessage|get(Read|Writ)ableDatabase)/;
const SETS_LISTENER = /^(set|add)(On\w+|\w+(Click|Selected))Listener$/;

export class Framework implements Model {
  readonly solver: Solver;
  readonly activity: Thing;
  readonly callbacks: Callbacks;
  readonly views: ViewTree;
  readonly composition: Composition;
  readonly resources: ScreenResources;
  /** The steps that construct ViewModels, in factories or not. */
  readonly viewModelCreations: Step[] = [];
  private readonly code: AppCode;
  /** The one object of each fragment class, and of each class that unanalysed code supplies. */
  private readonly instances = new Map<Type, Thing>();

  constructor(code: AppCode, activity: Type) {
    this.code = code;
    this.solver = new Solver(code.program, this);
    this.views = new ViewTree(code, this.solver);
    this.callbacks = new Callbacks(code, this.solver, (type) => this.standIns(type));
    this.composition = new Composition(code, this.solver, this.callbacks);
    this.activity = new Thing(activity, undefined, false);
    this.resources = new ScreenResources(code, this);
    this.callbacks.construct(this.activity);
    this.callbacks.addComponent(this.activity, undefined);
  }

  /** The objects of the app's classes that unanalysed code made: view models, injected objects, the application. */
  get supplied(): Thing[] {
    return [...this.instances.values()].filter(({ opaque, type }) => opaque && this.code.isAnalysed(type));
  }

  analyses(method: Method): boolean {
    return this.code.analyses(method);
  }

  allocate(step: Step, type: Type): Thing | undefined {
    if (isViewModel(type) && this.code.isAnalysed(type)) {
      this.viewModelCreations.push(step);
      return this.instanceOf(type);
    }
    return copiedCoroutine(step, type) ?? this.addFragment(type, step);
  }

  /** R8 inlines a library's setters, so that a listener or a layout is only seen to go into a field. */
  put(step: Step, field: Field): void {
    if (this.code.isOwn(field.owner) || step.node.inputs.length === 1) return;
    this.resources.put(step);
    observablePut(this.solver, step, field);
    const things = objectsOf(step.input(0));
    this.composition.store(step, things);
    if (this.code.isAnalysed(field.owner) || !/(Listener|Callback)$/.test(field.type)) return;
    for (const thing of things) {
      for (const { method, of } of overridesOf(this.code, thing.type)) {
        const gesture = of.some(({ name }) => name === field.type) ? GESTURES.get(method.name) : undefined;
        if (gesture) this.callbacks.addListener(method, thing, gesture, step, NOTHING);
      }
    }
  }

  settle(): void {
    this.composition.settle();
    this.views.settle();
  }

  standIns(type: Type): Things {
    if (isPlainValue(type.name)) return this.solver.unknown;
    if (type.is(CONTEXT) && this.activity.type.is(type.name)) return [this.activity];
    if (!this.code.isAnalysed(type)) return [new Thing(type, undefined, true)];
    const present = [...this.callbacks.components.keys()].filter((component) => component.type.is(type.name));
    if (present.length > 0) return present;
    const classes = this.code.implementationsOf(type).filter((other) => !other.is(ACTIVITY) && !isFragment(other));
    if (classes.length > MAX_IMPLEMENTATIONS) return NOTHING;
    return classes.map((other) => {
      const instance = this.instanceOf(other);
      if (isViewModel(other)) this.callbacks.constructInjected(instance);
      return instance;
    });
  }

  private instanceOf(type: Type): Thing {
    if (!this.instances.has(type)) this.instances.set(type, new Thing(type, undefined, true));
    return this.instances.get(type)!;
  }

  call(step: Step, method: MethodRef): Things {
    const { solver } = this;
    const modelled = this.composition.call(step, method) ?? observableCall(solver, step, method);
    if (modelled) return modelled;
    const receivers = objectsOf(step.receivers);
    this.noteComponents(step, method, receivers);
    const resource = this.resources.call(step, method);
    if (resource) return resource;
    const contents = readContents(solver, step, method);
    const returned = this.callBack(step, method, receivers, contents);
    this.resources.navigate(step);
    const property = this.accessProperty(step, method, receivers);
    if (property) return property;
    writeContents(solver, step, method, contents);
    if (method.returns === 'void') return NOTHING;
    const type = this.code.program.type(method.returns);
    if (type.is(CONTEXT) && !/Application/.test(method.name))
      return this.standIns(type).filter((thing) => thing === this.activity);
    if (isFragment(type)) return [...this.instances.values()].filter((thing) => thing.type.is(type.name));
    return resultOf(solver, step, method, solver.union(contents, returned));
  }

  addFragment(type: Type, origin: Step, byFramework: boolean = false): Thing | undefined {
    const fragment = this.makeFragment(type, origin, byFramework);
    if (fragment) this.callbacks.addComponent(fragment, origin);
    return fragment;
  }

  makeFragment(type: Type, origin: Step, byFramework: boolean): Thing | undefined {
    if (!isFragment(type) || type.isAbstract || !this.code.isAnalysed(type)) return undefined;
    if (!this.instances.has(type)) this.instances.set(type, new Thing(type, origin, false));
    const fragment = this.instances.get(type)!;
    if (byFramework) this.callbacks.construct(fragment);
    return fragment;
  }

  /** Notices custom views and dialogs as they are constructed, and fragments and managed dialogs as they are asked for. */
  private noteComponents(step: Step, { name, owner, parameters }: MethodRef, receivers: Things): void {
    if (name === '<init>') {
      for (const thing of receivers) {
        const isCustom = this.code.isAnalysed(thing.type) && (thing.type.is(VIEW) || thing.type.is(DIALOG));
        if (isCustom) this.callbacks.addComponent(thing, thing.origin);
      }
    } else if (name === 'showDialog' && owner.is(ACTIVITY)) {
      for (const { method } of overridesOf(this.code, this.activity.type)) {
        if (!/^on(Create|Prepare)Dialog$/.test(method.name)) continue;
        const dialogs = step.callees.flatMap(({ result }) => objectsOf(result));
        this.solver.invoke(step, method, this.activity, [step.argument(0), dialogs]);
      }
    } else if (owner.name === 'butterknife.ButterKnife' && /^(bind|inject)$/.test(name)) bindViews(this.solver, step);
    if (owner.name !== 'java.lang.Class' ? parameters.includes('java.lang.Class') : /^(getName|newInstance)$/.test(name)) {
      for (const type of classesOf(step.inputs)) this.addFragment(type, step, true);
    }
  }

  /** Sets the listeners among a call's arguments, and runs its other callbacks. Returns what those return. */
  private callBack(step: Step, call: MethodRef, receivers: Things, contents: Things): Things {
    let returned = NOTHING;
    const run = (method: Method, thing: Thing): void => {
      const given = this.solver.union(contents, returned);
      const args = method.parameters.map((type) => this.callbackArgument(step, type, given));
      returned = this.solver.union(returned, this.solver.invoke(step, method, thing, args));
    };
    for (const [index, name] of call.parameters.entries()) {
      if (name === OBJECT && call.name === 'put') this.addProviders(step.argument(index));
      if (isPlainValue(name) || name === OBJECT) continue;
      const expected = this.code.program.type(name);
      for (const thing of objectsOf(step.argument(index))) {
        if ((!expected.isInterface && isComponent(thing.type)) || this.composition.runs(thing)) continue;
        for (const { method, of } of overridesOf(this.code, thing.type)) {
          if (!of.some((type) => expected.is(type.name) || (type.is(name) && !isComponent(type)))) continue;
          if (onlyResumes(step, thing, method)) continue;
          const gesture = receivesResult(this.solver, step, thing, method)
            ? 'activity-result'
            : this.gestureOf(call, method, receivers);
          if (gesture) this.callbacks.addListener(method, thing, gesture, step, receivers);
          else if (call.parameters.includes('java.lang.String') && providesState(method))
            this.callbacks.enter(method, thing, 'save', undefined);
          else if (!isComponent(thing.type) || of.every((type) => type.isInterface)) run(method, thing);
        }
      }
    }
    if (STARTS_RECEIVER.test(call.name) || (call.name === 'setValue' && call.owner.name.startsWith('kotlin.properties.'))) {
      for (const thing of receivers) {
        if (!isComponent(thing.type)) for (const { method } of overridesOf(this.code, thing.type)) run(method, thing);
      }
    }
    return returned;
  }

  /** R8 inlines the registration of a saved-state provider, which leaves it going into a map. */
  private addProviders(things: Things): void {
    for (const thing of objectsOf(things)) {
      for (const { method } of overridesOf(this.code, thing.type)) {
        if (providesState(method) && !isComponent(thing.type)) this.callbacks.enter(method, thing, 'save', undefined);
      }
    }
  }

  private callbackArgument(step: Step, type: string, given: Things): Things {
    if (isPlainValue(type)) return this.solver.unknown;
    if (type === OBJECT) return given;
    const fitting = objectsOf(given).filter((thing) => thing.type.is(type));
    if (fitting.length > 0 || type === VIEW) return fitting;
    return type.endsWith('[]') ? step.argument(step.node.inputs.length - 2) : this.sharedStandIns(type);
  }

  private sharedStandIns(name: string): Things {
    const type = this.code.program.type(name);
    if (this.code.isAnalysed(type) || isComponent(type) || type.is(CONTEXT)) return NOTHING;
    return [this.instanceOf(type)];
  }

  private gestureOf(call: MethodRef, callback: Method, receivers: Things): GestureKind | undefined {
    const gesture = GESTURES.get(callback.name);
    if (gesture === 'click' && isDialogOrBuilder(call.owner))
      return /Items$|Adapter$|Cursor$/.test(call.name) ? 'dialog-item' : 'dialog-button';
    const isWidgetListener =
      SETS_LISTENER.test(call.name) && !/Scroll|Layout|Inset|Attach|Prepared|Complet|Error|Page/.test(call.name);
    return gesture ?? (isWidgetListener && receivers.some(({ type }) => type.is(VIEW)) ? 'other' : undefined);
  }

  /** Keeps each property of a view in a cell of its own. Returns nothing for any other call. */
  private accessProperty(step: Step, { name, owner, returns }: MethodRef, receivers: Things): Things | undefined {
    const property = owner.is(VIEW) || name === 'getListView' || name === 'getView' ? propertyOf(name) : undefined;
    if (!property || property.name === 'context') return undefined;
    let result = isPlainValue(returns) ? this.solver.unknown : NOTHING;
    for (const view of receivers) {
      const cell = view.cell(property.name);
      if (property.writes) this.solver.write(step, cell, objectsOf(step.argument(0)));
      else {
        const type = this.code.program.type(returns);
        const isPart = !isPlainValue(returns) && returns !== OBJECT && cell.things.length === 0;
        if (isPart && property.name !== 'adapter') this.solver.store(cell, [new Thing(type, undefined, true)]);
        result = this.solver.union(result, this.solver.read(step, cell));
      }
    }
    return result;
  }
}
