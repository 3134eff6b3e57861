export const OBJECT = 'java.lang.Object';

const PRIMITIVES: Record<string, string> = {
  V: 'void',
  Z: 'boolean',
  B: 'byte',
  C: 'char',
  S: 'short',
  I: 'int',
  J: 'long',
  F: 'float',
  D: 'double',
};
const PRIMITIVE_NAMES = new Set(Object.values(PRIMITIVES));

/** `[Ljava/lang/String;` gives `java.lang.String[]`. */
export function javaName(descriptor: string): string {
  const depth = descriptor.lastIndexOf('[') + 1;
  return (PRIMITIVES[descriptor[depth]] ?? descriptor.slice(depth + 1, -1).replaceAll('/', '.')) + '[]'.repeat(depth);
}

export function descriptorOf(className: string): string {
  return `L${className.replaceAll('.', '/')};`;
}

export function isPrimitive(type: string): boolean {
  return PRIMITIVE_NAMES.has(type);
}

/** `com.app.Outer$Inner` gives `Outer$Inner`. */
export function simpleName(className: string): string {
  return className.slice(className.lastIndexOf('.') + 1);
}

export function packageName(className: string): string {
  return className.slice(0, Math.max(0, className.lastIndexOf('.')));
}

/** The named class that holds an anonymous class or a lambda: `Outer$Inner$1` and `Outer$Inner$run$1` give `Outer$Inner`. */
export function outerName(className: string): string {
  // Early versions of D8 named a lambda's class `-$$Lambda$Outer$hash`.
  return className.replace(/-\$\$Lambda\$(.*)\$[^$]+$/, '$1').replace(/(?<=[^.$])\$[^A-Z].*/, '');
}

/** Whether a method's name in the DEX file looks like one that a minifier gave, whatever a mapping calls it. */
export function isRenamed({ key }: { key: string }): boolean {
  return key.indexOf('(') <= 2;
}

/** The method that a lambda is written in: Kotlin's `show$lambda$2$0` and Java's `lambda$show$2` give `show`. */
export function writtenName(methodName: string): string {
  return methodName.replace(/^lambda\$(\w+)\$\d.*|^([^$]+)\$lambda[$-]\d.*/, '$1$2');
}

/** Kotlin and Java name a captured local or a delegate's field after the variable in the source. */
export function sourceName(field: string): string {
  return field.replace(/^(val)?\$|\$delegate$/g, '');
}
