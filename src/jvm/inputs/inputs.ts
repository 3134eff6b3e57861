import { ACC } from '../../formats/classfile/class-file.ts';
import { readClasses } from '../classpath/application.ts';
import { requireCodeFiles } from '../classpath/locations.ts';
import { JdkClasses } from '../jdk/classes.ts';
import { findJdk } from '../jdk/jdk.ts';
import { classify, type Classification } from '../boundary/classify.ts';
import { methodName } from './names.ts';
import { programOf, refOf } from './program.ts';
import { findSites, type InputSite } from './sites.ts';
import { explain, type InputPath } from './why.ts';

export interface InputsOptions {
  /** An application's jars and class folders. */
  paths?: string[];
  /** The default is the JDK of JAVA_HOME, or else of the PATH. */
  jdk?: string;
  /** A method of the JDK or of the application, such as `java.util.Scanner.next`. */
  why?: string;
}

export interface BoundaryMethod extends Classification {
  module: string;
  method: string;
  /** False for the few inputs that are recorded in Java code. */
  native: boolean;
}

/** Holds `paths` if `why` was given, or else `sites` if an application was, or else `methods`. */
export interface InputsResult {
  schemaVersion: 1;
  jdk: string;
  methods?: BoundaryMethod[];
  sites?: InputSite[];
  paths?: InputPath[];
  /** The files that hold a class which could not be analysed. */
  incomplete: string[];
}

function boundaryOf(jdk: JdkClasses): BoundaryMethod[] {
  const classes = jdk.all().sort((one, other) => (one.name < other.name ? -1 : 1));
  return classes.flatMap((owner) =>
    owner.methods.flatMap((member) => {
      const found = classify(owner, member);
      if (!found) return [];
      const method = methodName(refOf({ owner, member }));
      return { module: jdk.moduleOf(owner.name) ?? '', method, native: member.is(ACC.native), ...found };
    }),
  );
}

/** Classifies a JDK's native methods, finds an application's calls that can bring in input, or explains one method. */
export async function inputs(options: InputsOptions = {}): Promise<InputsResult> {
  const application = options.paths?.length ? requireCodeFiles(options.paths).flatMap(readClasses) : [];
  const jdk = new JdkClasses(await findJdk(options.jdk));
  const result: InputsResult = { schemaVersion: 1, jdk: jdk.jdk.build, incomplete: [] };
  try {
    if (options.why !== undefined) return { ...result, paths: explain(programOf(jdk, application, application), options.why) };
    if (!options.paths?.length) return { ...result, methods: boundaryOf(jdk) };
    // An override in the application needs no following, since its own calls are listed.
    const { sites, unreadable } = findSites(programOf(jdk, application, []), application);
    return { ...result, sites, incomplete: unreadable };
  } finally {
    jdk.close();
  }
}
