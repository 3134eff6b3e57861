/** What a screen's resources bring to it: layouts, menus, preference screens, navigation graphs and strings. */
import type { MenuItem, View } from '../../app/model.ts';
import { NOTHING, numbersOf, objectsOf, type Step, stringsOf, Thing, type Things } from '../../flow/heap.ts';
import type { MethodRef, Type } from '../../flow/program.ts';
import type { Solver } from '../../flow/solver.ts';
import { isComponent, VIEW } from '../../platform/classes.ts';
import type { AppCode } from '../code.ts';
import type { GestureKind } from '../finding.ts';
import { Navigation } from '../jetpack/navigation.ts';
import type { Callbacks } from './callbacks.ts';
import type { ViewTree } from './view-tree.ts';

/** The parts of the framework that resources add to. */
interface Host {
  readonly solver: Solver;
  readonly activity: Thing;
  readonly callbacks: Callbacks;
  readonly views: ViewTree;
  addFragment(type: Type, origin: Step, byFramework: boolean): unknown;
  makeFragment(type: Type, origin: Step, byFramework: boolean): Thing | undefined;
}

const FIRST_RESOURCE_ID = 0x01000000;
const VIEW_CONSTRUCTOR = '<init>(Landroid/content/Context;Landroid/util/AttributeSet;)V';

export class ScreenResources {
  /** The titles of menu items, by id. */
  readonly menuTitles = new Map<number, string | undefined>();
  private readonly code: AppCode;
  private readonly host: Host;
  private readonly navigation = new Navigation();
  /** The one object of each of the app's own preference classes. */
  private readonly preferences = new Map<Type, Thing>();

  constructor(code: AppCode, host: Host) {
    this.code = code;
    this.host = host;
  }

  /** Inflates a layout whose id goes into a component's field, which is what R8 leaves of `Fragment(R.layout.page)`. */
  put(step: Step): void {
    if (!step.input(1).some(({ type }) => isComponent(type))) return;
    for (const id of numbersOf(step.input(0))) if (this.kindOf(id) === 'layout') this.inflate(step, id);
  }

  /** Notes the destinations that a call opens. */
  navigate(step: Step): void {
    for (const target of this.navigation.targetsOf(step)) this.host.addFragment(this.code.classNamed(target), step, true);
  }

  /** Acts on the resource ids that a call is given. Returns its result if they decide it. */
  call(step: Step, method: MethodRef): Things | undefined {
    const { app, program } = this.code;
    const { name, parameters, returns } = method;
    if (name === 'add' && parameters.length === 4 && method.owner.name.endsWith('Menu')) {
      for (const id of numbersOf(step.argument(1))) this.menuTitles.set(id, this.textOf(step.argument(3)));
    }
    if (name === 'castView') return step.argument(0);
    const findsView =
      /ViewById|^find\w*View/.test(name) || (parameters.at(-1) === 'int' && returns === VIEW && /^\w\w?$/.test(name));
    let result = findsView || (name === 'inflate' && returns === VIEW) ? NOTHING : undefined;
    for (const [index, type] of parameters.entries()) {
      if (type !== 'int') continue;
      for (const id of numbersOf(step.argument(index))) {
        const kind = this.kindOf(id);
        let things: Things | undefined;
        if (findsView)
          things = step.input(0).length > 0 || step.isStatic ? this.host.views.find(step, id, step.input(0)) : NOTHING;
        else if (kind === 'layout' && !/Adapter/.test(method.owner.name)) {
          const root = this.inflate(step, id);
          things = root && returns === VIEW ? [root] : undefined;
        } else if (kind === 'string' && /^get(String|Text)$/.test(name))
          things = this.host.solver.constant(app.resources.string(id) ?? id);
        else if (kind === 'menu') this.addMenu(app.menu(id), step);
        else if (kind === 'navigation') this.addDestinations(id, step);
        else if (kind === 'xml') this.addPreferences(id, step);
        if (things) result = this.host.solver.union(result ?? NOTHING, things);
      }
    }
    const isUnknown = result?.length === 0 && parameters.some((_, index) => step.argument(index) === this.host.solver.unknown);
    return isUnknown && returns === VIEW ? [this.host.solver.make(step, program.type(VIEW), true)] : result;
  }

  private kindOf(id: number): string | undefined {
    return id >= FIRST_RESOURCE_ID ? this.code.app.resources.name(id)?.type : undefined;
  }

  /** The text that a string or a string resource stands for. */
  textOf(things: Things): string | undefined {
    return stringsOf(things)[0] ?? numbersOf(things).map((id) => this.code.app.resources.string(id))[0];
  }

  /** Returns the layout's root. */
  private inflate(step: Step, layout: number): Thing | undefined {
    const hosts = objectsOf(step.inputs).filter(({ type }) => isComponent(type));
    const { views } = this.host.views.inflate(step, layout, hosts, (view, declaration) => this.addView(step, view, declaration));
    return views[0];
  }

  private addView(step: Step, view: Thing, { fragment, onClick, attributes }: View): void {
    const constructor = this.code.isAnalysed(view.type) ? view.type.methods.get(VIEW_CONSTRUCTOR) : undefined;
    if (constructor?.code) this.host.solver.invoke(step, constructor, view, [[this.host.activity]]);
    if (fragment) this.host.addFragment(this.code.classNamed(fragment), step, true);
    if (onClick) this.addNamedListener(`${onClick}(Landroid/view/View;)V`, 'click', step, [view]);
    const graph = attributes.get('app:navGraph');
    if (graph && typeof graph === 'object') this.addDestinations(graph.id, step);
  }

  private addPreferences(id: number, step: Step): void {
    for (const { tag, fragment } of this.code.app.preferences(id)) {
      if (fragment) this.host.addFragment(this.code.classNamed(fragment), step, true);
      const type = this.code.classNamed(tag);
      const constructor = this.code.isAnalysed(type) ? type.methods.get(VIEW_CONSTRUCTOR) : undefined;
      if (!constructor?.code) continue;
      if (!this.preferences.has(type)) this.preferences.set(type, new Thing(type, step, false));
      this.host.solver.invoke(step, constructor, this.preferences.get(type), [[this.host.activity]]);
      this.host.callbacks.addComponent(this.preferences.get(type)!, step);
    }
  }

  /** Only the first is there from the start. A menu or a link may lead to any other, so all are solved. */
  private addDestinations(id: number, step: Step): void {
    const graph = this.code.app.navigation(id);
    const first = this.navigation.add(graph);
    for (const { className } of graph) {
      const fragment = className && this.host.makeFragment(this.code.classNamed(className), step, true);
      if (fragment) this.host.callbacks.addComponent(fragment, className === first ? step : undefined);
    }
  }

  private addMenu(items: readonly MenuItem[], step: Step): void {
    for (const { id, title, onClick, submenu } of items) {
      if (id !== undefined) this.menuTitles.set(id, title);
      for (const returns of onClick ? 'VZ' : '')
        this.addNamedListener(`${onClick}(Landroid/view/MenuItem;)${returns}`, 'options-item', step, []);
      this.addMenu(submenu, step);
    }
  }

  /** A method of the activity that `android:onClick` names. */
  private addNamedListener(key: string, gesture: GestureKind, step: Step, sources: Things): void {
    const method = this.host.activity.type.findMethod(key);
    if (method?.code) this.host.callbacks.addListener(method, this.host.activity, gesture, step, sources);
  }
}
