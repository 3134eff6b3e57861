// What recording costs with the order of threads. The limit is 15%, and the goal 7.5%.
import type { Bench } from './harness/bench.ts';
import { freePort, sendRequests } from './jvm/load.ts';
import { compareRecording, H2 } from './jvm/workload.ts';

const CLIENTS = 8;
const REQUESTS = 200_000;

export default async function threads(bench: Bench): Promise<void> {
  const port = await freePort();
  await compareRecording(bench, {
    title: `Jetty with ${CLIENTS} clients`,
    sources: ['Shop'],
    libraries: ['org.eclipse.jetty:jetty-servlet:11.0.20'],
    setUp: () => ['Shop', `${port}`, `${REQUESTS}`],
    drive: () => sendRequests(port, CLIENTS, REQUESTS),
    requests: REQUESTS,
    withJfr: true,
    replay: {},
  });
  await compareRecording(bench, {
    title: 'H2 on four threads',
    sources: ['Bank', 'Workers'],
    libraries: [H2],
    setUp: () => ['Bank', 'jdbc:h2:./bank', '4'],
    // H2's store reads plain fields without locks. With those ordered too, some of its runs replay.
    replay: { orderFields: ['org.h2.mvstore'] },
  });
  await compareRecording(bench, {
    title: 'Lucene indexing on four threads',
    sources: ['Indexing', 'Workers'],
    libraries: ['org.apache.lucene:lucene-core:9.8.0'],
    setUp: () => ['Indexing', 'index'],
    replay: {},
  });
}
