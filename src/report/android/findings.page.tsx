// The page of `scan` and `reproduce`: a list by screen, and the open item beside it. The address names that item.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { plural } from '../../base/text.ts';
import { mountPage } from '../html/mount.ts';
import { simpleName, type Notice } from '../scan/wording.ts';
import type { AppReport, Category, Item, ReportData } from './data.ts';
import { Detail } from './detail.tsx';

function addressOf(appIndex: number, item?: Item): string {
  return `#${appIndex}/${encodeURIComponent(item?.key ?? '')}`;
}

function useAddress(): string {
  const [address, setAddress] = useState(location.hash);
  useEffect(() => {
    addEventListener('hashchange', () => setAddress(location.hash));
    setAddress(location.hash);
  }, []);
  return address;
}

/** An item that can happen on several screens is listed once, under the first. */
function groupByScreen(items: Item[]): [screen: string, items: Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const screen = item.screens[0] ?? 'Any screen';
    groups.set(screen, [...(groups.get(screen) ?? []), item]);
  }
  return [...groups];
}

/** Drops the package of "com.app.Editor.draft". Compose state is named by a phrase, which stays whole. */
function shortName(state: string): string {
  return state.includes(' ') ? state : state.split('.').slice(-2).join('.');
}

function matches({ title, state, screens, key, finding }: Item, query: string): boolean {
  return [title, state, key, finding?.rule, ...screens].join(' ').toLowerCase().includes(query.trim().toLowerCase());
}

function countIn(app: AppReport, category: Category): number {
  return app.items.filter((item) => item.category === category.name).length;
}

function describeCount(app: AppReport, category: Category): string {
  return plural(countIn(app, category), category.name, category.plural);
}

function Notices({ notices }: { notices: Notice[] }): JSX.Element[] {
  return notices.map(({ heading, lines }) => (
    <details class="notice" open={lines.length <= 3}>
      <summary>{heading}</summary>
      <pre>{lines.join('\n')}</pre>
    </details>
  ));
}

function Entry({ item, href, tone, isOpen }: { item: Item; href: string; tone?: string; isOpen: boolean }): JSX.Element {
  const others = item.screens.length - 1;
  return (
    <a class={`entry ${tone}`} href={href} aria-current={isOpen}>
      <span class="dot" role="img" aria-label={item.category} />
      <b>{shortName(item.state)}</b>
      <span class="muted">{item.title}</span>
      {others > 0 && <small class="muted">and on {plural(others, 'other screen')}</small>}
    </a>
  );
}

function AppView({ data, appIndex, address }: { data: ReportData; appIndex: number; address: string }): JSX.Element {
  const app = data.apps[appIndex];
  const linked = app.items.find((item) => addressOf(appIndex, item) === address);
  const present = data.categories.filter((category) => countIn(app, category) > 0);
  const minor = present.filter(({ name, hiddenAtFirst }) => hiddenAtFirst && name !== linked?.category);
  const [hidden, setHidden] = useState(minor.length < present.length ? minor.map(({ name }) => name) : []);
  const [query, setQuery] = useState('');
  const toggle = (name: string): void => setHidden(hidden.includes(name) ? hidden.filter((n) => n !== name) : [...hidden, name]);
  const toneOf = (item: Item): Category['tone'] | undefined => present.find(({ name }) => name === item.category)?.tone;

  const shown = app.items.filter((item) => !hidden.includes(item.category) && matches(item, query));
  const worst = shown.find(({ category }) => category === present[0].name) ?? shown[0];
  const open: Item | undefined = linked && shown.includes(linked) ? linked : worst;
  const empty = data.command === 'scan' ? 'No lost state was found.' : 'No finding was tried.';
  return (
    <div class="split">
      {app.items.length > 0 && (
        <nav aria-label="Findings by screen">
          <div class="filters">
            {present.map((category) => (
              <button
                class={`badge ${category.tone}`}
                aria-pressed={!hidden.includes(category.name)}
                onClick={() => toggle(category.name)}
              >
                {describeCount(app, category)}
              </button>
            ))}
            <input
              type="search"
              placeholder="Filter"
              aria-label="Filter"
              onInput={(event) => setQuery(event.currentTarget.value)}
            />
          </div>
          {groupByScreen(shown).map(([screen, items]) => (
            <section>
              <h3 title={screen}>{simpleName(screen)}</h3>
              {items.map((item) => (
                <Entry item={item} href={addressOf(appIndex, item)} tone={toneOf(item)} isOpen={item === open} />
              ))}
            </section>
          ))}
        </nav>
      )}
      <main key={open?.key}>
        <Notices notices={[...data.notices, ...app.notices]} />
        {open ? (
          <Detail item={open} tone={toneOf(open)} targetSdk={app.targetSdk} />
        ) : (
          <p class="empty muted">{app.items.length > 0 ? 'Nothing matches the filters.' : empty}</p>
        )}
      </main>
    </div>
  );
}

function Report({ data }: { data: ReportData }): JSX.Element {
  const address = useAddress();
  const wanted = parseInt(address.slice(1), 10);
  const appIndex = wanted in data.apps ? wanted : 0;
  const { name, details } = data.apps[appIndex];
  return (
    <>
      <header class="masthead">
        <span class="brand">reenact {data.command}</span>
        {data.apps.length === 1 ? (
          <h1>{name}</h1>
        ) : (
          <select
            aria-label="App"
            value={appIndex}
            onChange={(event) => (location.hash = addressOf(event.currentTarget.selectedIndex))}
          >
            {data.apps.map((app, index) => (
              <option value={index}>
                {app.name} ({describeCount(app, data.categories[0])})
              </option>
            ))}
          </select>
        )}
        <span class="muted">{details}</span>
      </header>
      <AppView key={appIndex} data={data} appIndex={appIndex} address={address} />
    </>
  );
}

mountPage(Report);
